#include "look/ramp_files.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/fail.h"
#include "core/text.h"
#include "files/file_kinds.h"
#include "image/decode.h"

namespace ramptoon {
namespace {

const std::set<std::string> IMAGE_EXTENSIONS{".png", ".jpg", ".jpeg", ".webp", ".exr"};
const std::set<std::string> TEXT_EXTENSIONS{".csv", ".tsv", ".json", ".tres", ".tscn"};

std::vector<Ramp> read_rows(ByteSpan file, bool undo_srgb, std::optional<Interpolation> interpolation) {
    constexpr size_t MOST_TEXELS = size_t{1} << 20;
    FloatImage image = decode_float_image(file, MOST_TEXELS);
    for (vec4& texel : image.pixels) texel = undo_srgb ? vec4(srgb_from_linear(vec3(texel)), texel.a) : texel;
    std::vector<Ramp> ramps;
    for (size_t first = 0; first < image.pixels.size(); first += image.size.x) {
        ramps.push_back(ramp_from_texels(std::span(image.pixels).subspan(first, image.size.x), interpolation));
    }
    return ramps;
}

}  // namespace

std::optional<float> number_in(std::string_view text) {
    std::string digits = trimmed(text);
    if (digits.starts_with('+')) digits.erase(0, 1);
    double value = 0;
    auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return error == std::errc() && end == digits.data() + digits.size() && std::abs(value) <= 1e6
               ? std::optional<float>(value)
               : std::nullopt;
}

bool is_ramp_file(const Path& file) {
    return IMAGE_EXTENSIONS.contains(extension_of(file)) || TEXT_EXTENSIONS.contains(extension_of(file));
}

std::vector<Ramp> read_ramp_file(const Path& file, bool as_data, std::optional<Interpolation> interpolation) {
    std::string extension = extension_of(file);
    if (!is_ramp_file(file))
        fail("{}: not a kind of ramp file; those are .csv, .json, .tres, .tscn, .png, .jpg, .webp and .exr",
             file.string());
    Bytes bytes = read_file(file, IMAGE_EXTENSIONS.contains(extension) ? limits::FILE_BYTES : limits::LOOK_BYTES);
    return concerning(file.string(), [&] {
        if (IMAGE_EXTENSIONS.contains(extension))
            return read_rows(bytes, as_data && extension != ".exr", interpolation);
        refuse_wrong_kind(bytes, FileUse::Other);
        const std::string_view text = without_bom(as_text(bytes));
        if (text.find('\0') != std::string_view::npos) fail("not UTF-8 text; if it is UTF-16, save it as UTF-8");
        return extension == ".json"        ? read_unreal_json(text)
               : extension.ends_with("sv") ? read_unreal_csv(text)
                                           : read_godot_gradients(text, as_data);
    });
}

std::vector<Ramp> import_ramps(const Path& file, bool as_data) {
    constexpr size_t FEW_KEYS = 64;
    std::vector<Ramp> ramps = read_ramp_file(file, as_data);
    if (!IMAGE_EXTENSIONS.contains(extension_of(file))) return ramps;
    // A gradient that was painted as a band is one ramp.
    if (std::ranges::count(ramps, ramps[0]) == std::ssize(ramps)) ramps.resize(1);
    for (Ramp& ramp : ramps) ramp = ramp.curves[0].size() > FEW_KEYS ? straightened(ramp) : ramp;
    return ramps;
}

}  // namespace ramptoon
