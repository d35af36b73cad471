// From strokes to the arrays that a back end draws.
#pragma once

#include "render/strokes/sight.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// And the cells that list them.
void set_segments(const Sight& sight, std::span<const Stroke> strokes, Ink& ink);

}  // namespace ramptoon
