#pragma once

#include <span>
#include <string>

#include "frame/frame.h"

namespace ramptoon {

/// A frame's ink, grouped by model and part. `features` is its PASS_FEATURES, and gives the dpi. There is a name for
/// each model.
std::string encode_svg(const Frame& frame, const Picture& features, std::span<const std::string> names);

}  // namespace ramptoon
