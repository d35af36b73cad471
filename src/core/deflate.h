// Deflate and its checksums. deflate_isal.cpp is several times as fast as deflate_zlib.cpp, which builds anywhere.
#pragma once

#include <string>

#include "core/bytes.h"

namespace ramptoon {

/// No stream inflates to more than this many times its size, whatever its header claims.
constexpr uint64_t BEST_DEFLATE_RATIO = 1032;

/// CRC-32, as in PNG and gzip.
uint32_t checksum_of(ByteSpan bytes, uint32_t so_far = 0);

uint32_t adler32_of(ByteSpan bytes);

/// A part of a raw deflate stream that needs nothing before it, so that parts can be made in parallel and joined.
std::string deflate_part(ByteSpan bytes, bool is_last);

}  // namespace ramptoon
