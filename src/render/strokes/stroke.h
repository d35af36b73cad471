#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace ramptoon {

/// Places and widths are in pixels.
struct StrokePoint {
    vec2 at;
    vec2 on_mesh;  // before the line was curved
    vec2 inward;   // the unit direction towards its triangle
    float depth;   // metres
    float width;
    float full_width;  // that its material asks for
    float opacity;
    vec3 color;
    vec3 place;  // on the model at rest
    int triangle;
    int edge;         // the half-edge that it came along, if a fin may stand on that; else NONE
    bool is_exposed;  // on the silhouette, with nothing behind it
};

using Stroke = std::vector<StrokePoint>;

inline bool is_blank(const Stroke& stroke) {
    return std::ranges::all_of(stroke, [](const StrokePoint& point) { return point.width <= 0; });
}

/// Whether there is anything to see between two neighbouring points.
inline bool is_inked(const StrokePoint& a, const StrokePoint& b) {
    constexpr float FAINTEST_WIDTH = 0.02f;
    return std::max(a.width, b.width) > FAINTEST_WIDTH && std::isfinite(glm::distance(a.at, b.at) + a.width + b.width);
}

/// How far along it each point is.
inline std::vector<float> distances_along(const Stroke& stroke) {
    std::vector<float> distances(stroke.size());
    for (size_t i = 1; i < stroke.size(); ++i)
        distances[i] = distances[i - 1] + glm::distance(stroke[i - 1].at, stroke[i].at);
    return distances;
}

/// The cosine of its turn at a point, which is 1 at its ends.
inline float straightness(std::span<const StrokePoint> stroke, size_t i) {
    if (i == 0 || i + 1 == stroke.size()) return 1;
    return glm::dot(unit_2d(stroke[i].at - stroke[i - 1].at), unit_2d(stroke[i + 1].at - stroke[i].at));
}

inline vec2 direction_at(const Stroke& stroke, size_t i) {
    return unit_2d(stroke[std::min(i + 1, stroke.size() - 1)].at - stroke[i == 0 ? 0 : i - 1].at);
}

}  // namespace ramptoon
