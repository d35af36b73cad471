// VPD poses: text, with a block such as `Bone0{name x,y,z; x,y,z,w; }` for each bone and `Morph0{name weight; }`.
#include "core/text.h"
#include "core/words.h"
#include "formats/mmd/mmd.h"
#include "formats/mmd/motion.h"

namespace ramptoon {
namespace {

template <int N>
glm::vec<N, float> read_pose_numbers(Words& words) {
    glm::vec<N, float> numbers;
    for (int i = 0; i < N; ++i) numbers[i] = static_cast<float>(words.number("a number"));
    return numbers;
}

std::string without_comments(const std::string& text) {
    std::string kept;
    for (const std::string& line :
         split(text.find('\n') == std::string::npos ? replace_all(text, "\r", "\n") : text, '\n'))
        kept += line.substr(0, line.find("//")) + "\n";
    return kept;
}

}  // namespace

Asset read_vpd(ModelSource& source) {
    source.spend(uint64_t{32} * source.bytes.size());
    const std::string text = without_comments(text_in(source.bytes));
    if (!lower_case(trimmed(text.substr(0, 100))).starts_with("vocaloid pose data"))
        fail("damaged: it does not start as a VPD does");
    Words words(text, " \t\r\n,;");
    words.until(";");  // that line, and the name of the model that it was made on
    const double bones = words.number("a count of bones");

    Asset asset = mmd::motion_asset(source, "VPD");
    std::vector<Track>& tracks = asset.clips.front().tracks;
    auto add = [&](const std::string& name, Track::Property property, size_t width) -> Track& {
        return tracks.emplace_back(Track{name, property, Track::Mode::Linear, width, {}, {}});
    };
    int found = 0;
    auto next_label = [&] { return trimmed(replace_all(std::string(words.until("{")), ";", "")); };
    for (std::string label = next_label(); words.left() > 0; label = next_label()) {
        const std::string name = trimmed(words.until("\r\n").substr(1));
        if (lower_case(label).starts_with("bone")) {
            add(name, Track::Property::Offset, 3).add_key(0, mmd::in_metres(read_pose_numbers<3>(words)));
            add(name, Track::Property::Rotation, 4).add_key(0, mmd::rotation_from(read_pose_numbers<4>(words)));
            ++found;
        } else if (lower_case(label).starts_with("morph")) {
            add(name, Track::Property::Expression, 1).add_key(0, std::array{read_pose_numbers<1>(words).x});
        } else {
            words.reject(label + "{", "Bone or Morph");
        }
        if (const std::string_view end = words.next(); end != "}") words.reject(end, "a closing brace");
    }
    if (found < bones) fail("truncated: it has {} of its {} bones", found, bones);
    return asset;
}

}  // namespace ramptoon
