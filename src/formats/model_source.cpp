#include "formats/model_source.h"

#include <algorithm>

#include "core/text.h"
#include "image/decode.h"

namespace ramptoon {

void ModelSource::spend(uint64_t count) {
    stop_if_asked(stop_);
    spent_ += std::min(count, limits::FILE_BYTES + 1);
    if (spent_ > limits::FILE_BYTES)
        fail(ErrorKind::OverLimit, "its data decodes to more than the limit of {} MB", limits::FILE_BYTES >> 20);
}

SharedImage ModelSource::embedded_image(const std::string& image_name, Bytes file, Bytes mask) {
    spend(file.size() + mask.size());
    texels_ += concerning(image_name, [&] { return std::max(pixel_count(file), pixel_count(mask)); });
    if (texels_ > limits::TEXELS)
        fail(ErrorKind::OverLimit, "its textures decode to more than the limit of {} million pixels",
             limits::TEXELS / 1'000'000);
    return std::make_shared<const Image>(image_name, std::move(file), std::move(mask));
}

SharedImage ModelSource::named_image(const std::vector<std::string>& spellings) {
    const std::string& first = spellings.front();
    auto [entry, is_new] = named_.try_emplace(first);
    if (!is_new) return entry->second;
    spend(COST_OF_A_SEARCH);
    std::optional<Bytes> file;
    std::string cause =
        "cannot find " +
        in_quotes(Path(first).is_relative() && first.find(':') == std::string::npos ? resolver.place_of(first) : first);
    for (const std::string& spelling : spellings) {
        try {
            if (!file) file = resolver.find_texture(spelling, warnings);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::OverLimit || error.kind() == ErrorKind::Cancelled) throw;
            cause = fmt::format("cannot find {}: {}", in_quotes(split(replace_all(first, "\\", "/"), '/').back()),
                                error.what());
        }
    }
    if (file) return entry->second = embedded_image(first, std::move(*file));
    if (has_shift_jis && std::ranges::any_of(first, [](uint8_t byte) { return byte > 127; }))
        cause += " (names that are not UTF-8 were read as Shift JIS; if they are not, save or unpack them as UTF-8)";
    warnings.push_back("missing texture: " + cause);
    return nullptr;
}

SharedImage ModelSource::masked_image(const SharedImage& colors, const SharedImage& mask) {
    if (!mask || (colors && colors->file() == mask->file())) return colors;
    SharedImage& image = masked_[{colors, mask}];
    if (!image)
        image = embedded_image((colors ? colors : mask)->name(), colors ? colors->file() : Bytes(), mask->file());
    return image;
}

}  // namespace ramptoon
