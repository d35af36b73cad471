#pragma once

#include "image/decode.h"

namespace ramptoon {

/// Decodes the first and largest image of a DDS file.
void decode_dds(ByteSpan file, const AllocatePixels& allocate);

}  // namespace ramptoon
