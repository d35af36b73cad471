#pragma once

#include "image/decode.h"

namespace ramptoon {

/// Decodes the merged picture of a Photoshop file in RGB or grey. The channel after the colours, if any, is its alpha.
void decode_psd(ByteSpan file, const AllocatePixels& allocate);

}  // namespace ramptoon
