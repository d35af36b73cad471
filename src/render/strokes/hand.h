#pragma once

#include "render/strokes/sight.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// Adds what a hand does to a true line: pressure, wobble, overshoot, and a flick at each sharp tip.
void draw_by_hand(const Sight& sight, std::vector<Stroke>& strokes);

/// One of the SOURCE_ constants.
int brush_of(const FrameData& data, const Material& material);

/// Differs from one drawing to the next, where a material's lines boil. It is from 0 to 100.
float seed_of(const Frame& frame, const Material& material);

}  // namespace ramptoon
