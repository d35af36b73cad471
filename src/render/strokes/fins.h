// A fin fills the space between an edge of the mesh and the curve that a stroke takes past it, so that the colour
// follows the line.
#pragma once

#include "render/strokes/sight.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// Visibility was found against the straight edges, and the fins hide a little more.
void trim_behind_fins(const Sight& sight, std::vector<Stroke>& strokes);

void set_fins(const Sight& sight, std::span<const Stroke> strokes, Ink& ink);

}  // namespace ramptoon
