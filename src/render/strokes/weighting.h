#pragma once

#include "render/strokes/sight.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// Evens out widths and colours along each stroke, thins those that crowd, and tapers the ends that meet nothing.
void weigh_strokes(const Sight& sight, std::vector<Stroke>& strokes);

}  // namespace ramptoon
