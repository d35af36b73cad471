#pragma once

#include "render/strokes/sight.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// Joins short strokes end to end, taking the straightest way at each branch, and smooths all but the corners.
std::vector<Stroke> chained(const Sight& sight, std::vector<Stroke> pieces);

}  // namespace ramptoon
