#pragma once

#include <array>

#include "core/bytes.h"
#include "core/math.h"

namespace ramptoon {

/// 4x4 texels in rows, each from 0 to 255.
using TexelBlock = std::array<ivec4, 16>;

/// From its 16 bytes.
TexelBlock decode_bc7(ByteSpan block);

}  // namespace ramptoon
