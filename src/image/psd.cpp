// Photoshop files. After their layers comes the merged picture, channel by channel and row by row.
#include "image/psd.h"

#include <algorithm>

#include "core/byte_reader.h"
#include "image/pixels.h"

namespace ramptoon {
namespace {

/// Without "maximize compatibility", Photoshop saves a blank in its place, and says so in its version resource.
bool has_merged_picture(ByteSpan resources) {
    constexpr size_t FLAG = 16;
    const size_t start = as_text(resources).find(std::string_view("8BIM\x04\x21\0\0", 8));
    return start == std::string_view::npos || start + FLAG >= resources.size() || resources[start + FLAG] != 0;
}

/// Whether alpha is the layers' own transparency. If not, it is a mask that was saved beside opaque colours.
bool has_merged_transparency(ByteSpan layers, int depth) {
    if (depth == 16) return as_text(layers).find("8BIMMt16") != std::string_view::npos;
    if (layers.size() < 6) return false;
    ByteReader file(layers, std::endian::big);
    return file.get<uint32_t>() > 0 && file.get<int16_t>() < 0;  // by the sign of their count
}

/// Each run starts with a count: of bytes to copy or, if it is negative, of times to repeat one.
void unpack_bits(ByteSpan packed, Bytes& row) {
    ByteReader file(packed);
    file.enter("pixels");
    for (auto to = row.begin(); to != row.end();) {
        const auto code = file.get<int8_t>();
        if (code == INT8_MIN) continue;
        const int count = std::abs(code) + 1;
        if (count > row.end() - to) fail("damaged PSD: a row is too long");
        to = code < 0 ? std::fill_n(to, count, file.get<uint8_t>()) : std::ranges::copy(file.take(count), to).out;
    }
}

/// Photoshop saves what is partly clear as it would look over white.
void remove_white_matte(Rgba& texel) {
    if (texel.a == 0 || texel.a == 255) return;
    const int alpha = texel.a;
    const ivec3 from_white = ((255 - ivec3(texel)) * 255 + alpha / 2) / alpha;
    texel = Rgba(glm::max(255 - from_white, 0), alpha);
}

}  // namespace

void decode_psd(ByteSpan bytes, const AllocatePixels& allocate) {
    constexpr int GREY = 1;
    constexpr int RGB = 3;
    constexpr uint64_t MOST_PIXELS_A_BYTE = 64;  // in a run
    ByteReader file(bytes, std::endian::big);
    file.take(4);
    const int version = file.get<uint16_t>();
    file.take(6);
    const int channels = file.get<uint16_t>();
    const auto height = file.get<uint32_t>();
    const ivec2 size = checked_size(file.get<uint32_t>(), height);
    const int depth = file.get<uint16_t>();
    const int mode = file.get<uint16_t>();
    if (version != 1 || (mode != GREY && mode != RGB) || (depth != 8 && depth != 16))
        fail(ErrorKind::Unsupported, "only a PSD in RGB or grey, of 8 or 16 bits, is read; save it as PNG");
    const int colors = mode == RGB ? 3 : 1;
    if (channels < colors) fail("damaged PSD: it has too few channels");

    file.take(file.list("palette", 1));
    if (!has_merged_picture(file.take(file.list("resources", 1))))
        fail(ErrorKind::Unsupported, "a PSD with only its layers; save it as PNG, or with \"maximize compatibility\"");
    const ByteSpan layers = file.take(file.list("layers", 1));
    file.enter("pixels");
    const int packing = file.get<uint16_t>();
    if (packing > 1) fail(ErrorKind::Unsupported, "a PSD that is packed in an unusual way; save it as PNG");
    ByteReader row_lengths(file.take(uint64_t{2} * packing * channels * height), std::endian::big);
    const size_t count = size_t{1} * size.x * size.y;
    if (count > MOST_PIXELS_A_BYTE * file.left()) fail("truncated PSD");
    const std::span texels(reinterpret_cast<Rgba*>(allocate(size)), count);
    std::ranges::fill(texels, Rgba(255));

    const size_t sample_bytes = depth / 8;
    Bytes row(sample_bytes * size.x);
    for (int channel = 0; channel < std::min(channels, colors + 1); ++channel) {
        const int slot = channel == colors ? 3 : channel;
        for (auto texel = texels.begin(); texel != texels.end();) {
            if (packing == 1) {
                unpack_bits(file.take(row_lengths.get<uint16_t>()), row);
            } else {
                std::ranges::copy(file.take(row.size()), row.begin());
            }
            for (size_t at = 0; at < row.size(); at += sample_bytes) (*texel++)[slot] = row[at];
        }
    }
    const bool is_matted = has_merged_transparency(layers, depth);
    for (Rgba& texel : texels) {
        if (mode == GREY) texel.g = texel.b = texel.r;
        if (is_matted) remove_white_matte(texel);
    }
}

}  // namespace ramptoon
