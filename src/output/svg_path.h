// Outlines as the data of an SVG path, in as few cubic curves as will do.
#pragma once

#include <span>
#include <string>

#include "render/strokes/stroke.h"

namespace ramptoon {

/// Round the ink of some points of a stroke, with round ends.
std::string stroke_path(std::span<const StrokePoint> points);

/// Round wherever the coverage is over a half.
std::string coverage_path(std::span<const uint8_t> coverage, ivec2 size, ivec2 corner);

}  // namespace ramptoon
