#pragma once

#include "render/strokes/sight.h"

namespace ramptoon {

/// How far a line strays from a straight edge of the mesh, in pixels: the control points of a cubic Bezier curve.
struct Bend {
    std::array<vec2, 4> offsets{};

    [[nodiscard]] vec2 at(float share) const {
        const float rest = 1 - share;
        return rest * rest * (rest * offsets[0] + 3 * share * offsets[1]) +
               share * share * (3 * rest * offsets[2] + share * offsets[3]);
    }
};

/// The curve that a half-edge stands for. It depends only on the triangles round the edge's two ends, so it holds
/// still however the edges are chained. Both ends must be in front of the camera.
Bend bend_of(const Sight& sight, int edge, bool is_contour);

}  // namespace ramptoon
