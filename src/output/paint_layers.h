// A frame as the layers that a painter would have made it in.
#pragma once

#include "core/bytes.h"
#include "frame/passes.h"

namespace ramptoon {

constexpr std::array PSD_PASSES{Pass::Picture,
                                Pass::Ink,
                                Pass::Flats,
                                own_pass(PASS_SHADED),
                                own_pass(PASS_HIGHLIT),
                                own_pass(PASS_RIMLIT),
                                own_pass(PASS_PRINTED),
                                own_pass(PASS_FEATURES)};

/// Takes an 8-bit picture for each of PSD_PASSES. To save memory, it writes over all but the first.
Bytes encode_paint_layers(std::span<const Picture> pictures, const Output& finish);

}  // namespace ramptoon
