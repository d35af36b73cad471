#pragma once

#include "image/decode.h"

namespace ramptoon {

/// Decodes a TGA or BMP. Throws if it is neither.
void decode_with_stb(ByteSpan file, const AllocatePixels& allocate);

}  // namespace ramptoon
