#pragma once

#include "image/decode.h"

namespace ramptoon {

/// Decodes a TGA, BMP or PSD. Throws if it is none of them.
void decode_with_stb(ByteSpan file, const AllocatePixels& allocate);

}  // namespace ramptoon
