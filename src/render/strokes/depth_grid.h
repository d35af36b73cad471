#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/math.h"

namespace ramptoon {

/// The nearest solid surface at every few pixels. Most of a model is hidden, and this sets that part aside before any
/// exact work is done. It errs only where something shows through a slit that is narrower than a cell.
class DepthGrid {
public:
    /// x and y in cells; z grows towards the eye and is linear on screen; w is the piece's tag.
    using Corners = std::array<vec4, 3>;

    struct Verdict {
        bool may_show;
        bool may_cross;   // two pieces seem to pass through each other there
        bool is_sampled;  // else it is long but lies between the samples, so that is not known
    };

    /// Depths are level within `z * slack.x + slack.y`.
    DepthGrid(ivec2 size, vec2 slack);

    [[nodiscard]] int rows() const { return size_.y; }

    /// Only into the rows from `rows.x` up to `rows.y`, so that threads can share the work.
    void draw(const Corners& corners, int triangle, ivec2 rows);
    /// Once all are drawn, and before any is tested.
    void find_crossings(const std::function<Corners(int)>& corners_of);
    [[nodiscard]] Verdict test(const Corners& corners) const;
    /// Whether there is a surface at all four samples round a point.
    [[nodiscard]] bool covers(vec2 point) const;

private:
    ivec2 size_;
    size_t stride_;
    vec2 slack_;
    std::vector<float> depths_;
    std::vector<float> pieces_;
    std::vector<int> triangles_;
    std::vector<float> crossings_;  // the depth again, only where there is a crossing between it and the next
};

/// Rounds up a number that fits an int, without the library call that std::ceil is on a plain x86-64.
inline int ceiling_of(float x) {
    const auto whole = static_cast<int>(x);
    return whole + (static_cast<float>(whole) < x ? 1 : 0);
}

}  // namespace ramptoon
