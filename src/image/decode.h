#pragma once

#include <functional>

#include "core/math.h"
#include "files/files.h"

namespace ramptoon {

/// The size that a header states. Throws if it is empty or past a limit.
ivec2 checked_size(int64_t width, int64_t height, uint64_t most_pixels = UINT64_MAX);

/// Gives the memory for an image of that size.
using AllocatePixels = std::function<uint32_t*(ivec2)>;

/// Decodes a PNG, JPEG, WebP, TGA, BMP, DDS or PSD to 8-bit RGBA rows.
/// A JPEG that is cut short or corrupt in part is an error, unless there is a `damage` to say so in.
void decode_image(ByteSpan file, const AllocatePixels& allocate, std::string* damage = nullptr);

/// From its header alone; 0 if that is damaged. Throws if a side is past the limit.
size_t pixel_count(ByteSpan file);

struct FloatImage {
    ivec2 size{0};
    std::vector<vec4> pixels;  // linear, straight alpha
};

/// Reads the formats above as sRGB, and EXR as it is.
FloatImage decode_float_image(ByteSpan file, size_t most_pixels = size_t{1} << 26);

}  // namespace ramptoon
