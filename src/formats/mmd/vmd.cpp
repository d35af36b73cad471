// VMD motions: keys for bones, morphs, the camera, the light and IK switches. A file may end after any of those lists.
#include "formats/mmd/mmd.h"
#include "formats/mmd/motion.h"

namespace ramptoon::mmd {
namespace {

using Property = Track::Property;

/// By the bytes of their name, so that it is decoded once.
template <typename Key>
using KeysByName = std::map<std::string_view, std::vector<Key>>;

Track track_for(std::string_view raw_name, size_t room, Property property, size_t width) {
    return {.target = utf8_from(Encoding::ShiftJis, raw_name),
            .property = property,
            .mode = property == Property::IkSwitch ? Track::Mode::Step : Track::Mode::Linear,
            .width = width,
            .times = {},
            .values = {},
            .is_prefix = raw_name.size() == room};
}

constexpr size_t SHORT_NAME = 15, LONG_NAME = 20;

void read_bone_keys(ByteReader& file, std::vector<Track>& tracks) {
    struct BoneKey {
        float time;
        vec3 move;
        quat turn;
        ByteSpan curves;  // a row of 16 bytes for each of X, Y, Z and the turn
    };
    KeysByName<BoneKey> bones;
    for (size_t left = file.list("bone keys", 111); left > 0; --left) {
        std::vector<BoneKey>& keys = bones[read_raw_name(file, SHORT_NAME)];
        keys.push_back(
            {read_time(file), in_metres(file.numbers<3>()), rotation_from(file.numbers<4>()), file.take(64)});
    }
    for (auto& [name, keys] : bones) {
        put_in_order(keys);
        Track moves = track_for(name, SHORT_NAME, Property::Offset, 3);
        Track turns = track_for(name, SHORT_NAME, Property::Rotation, 4);
        for (const auto& [time, move, turn, curves] : keys) {
            moves.add_key(time, move);
            turns.add_key(time, turn);
            for (size_t row = 0; row < 64; row += 16)
                (row < 48 ? moves : turns)
                    .easings.push_back(easing_from(curves[row], curves[row + 4], curves[row + 8], curves[row + 12]));
        }
        if (!moves.is_constant() || keys.front().move != vec3(0)) tracks.push_back(std::move(moves));
        tracks.push_back(std::move(turns));
    }
}

struct WeightKey {
    float time;
    float weight;
};

void add_weight_tracks(KeysByName<WeightKey>& lists, size_t room, Property property, std::vector<Track>& tracks) {
    for (auto& [name, keys] : lists) {
        put_in_order(keys);
        Track& track = tracks.emplace_back(track_for(name, room, property, 1));
        for (const auto& [time, weight] : keys) track.add_key(time, std::array{weight});
    }
}

void read_morph_keys(ByteReader& file, std::vector<Track>& tracks) {
    KeysByName<WeightKey> morphs;
    for (size_t left = file.list("morph keys", 23); left > 0; --left) {
        std::vector<WeightKey>& keys = morphs[read_raw_name(file, SHORT_NAME)];
        keys.push_back({read_time(file), file.number()});
    }
    add_weight_tracks(morphs, SHORT_NAME, Property::Expression, tracks);
}

void read_ik_switches(ByteReader& file, std::vector<Track>& tracks) {
    KeysByName<WeightKey> switches;
    for (size_t left = file.list("IK switches", 9); left > 0; --left) {
        const float time = read_time(file);
        file.take(1);  // whether the model shows
        for (size_t bones = file.list("IK switches", 21); bones > 0; --bones) {
            std::vector<WeightKey>& keys = switches[read_raw_name(file, LONG_NAME)];
            keys.push_back({time, file.get<uint8_t>() != 0 ? 1.0f : 0.0f});
        }
    }
    add_weight_tracks(switches, LONG_NAME, Property::IkSwitch, tracks);
}

}  // namespace

Asset motion_asset(const ModelSource& source, std::string format) {
    Asset asset;
    asset.format = std::move(format);
    add_standard_skeleton(asset);
    asset.materials.push_back({"default", {}, {}});
    asset.clips.push_back({source.name.stem().string(), {}});
    return asset;
}

float read_time(ByteReader& file) {
    const float time = static_cast<float>(file.get<uint32_t>()) / FRAMES_A_SECOND;
    if (time > limits::CLIP_SECONDS)
        fail(ErrorKind::OverLimit, "one of its {} is past the limit of {} seconds", file.section(),
             limits::CLIP_SECONDS);
    return time;
}

}  // namespace ramptoon::mmd

namespace ramptoon {

Asset read_vmd(ModelSource& source) {
    using namespace mmd;
    ByteReader file(source.bytes);
    const std::string_view mark = as_text(file.take(30));
    if (!mark.starts_with("Vocaloid Motion Data")) fail("damaged: it does not start as a VMD does");
    file.take(mark.starts_with("Vocaloid Motion Data file") ? 10 : LONG_NAME);  // the model's name
    source.spend(uint64_t{8} * file.left());

    Asset asset = motion_asset(source, "VMD");
    Clip& clip = asset.clips.front();
    read_bone_keys(file, clip.tracks);
    if (file.left() > 0) read_morph_keys(file, clip.tracks);
    if (file.left() > 0) read_camera_keys(file, asset);
    if (file.left() > 0) read_light_keys(file, asset);
    if (file.left() > 0) file.take(9 * file.list("shadow keys", 9));
    if (file.left() > 0) read_ik_switches(file, clip.tracks);
    link_nodes(asset);
    for (const Track& track : clip.tracks) clip.duration = std::max(clip.duration, track.times.back());
    return asset;
}

}  // namespace ramptoon
