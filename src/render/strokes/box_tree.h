#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/math.h"

namespace ramptoon {

/// On screen.
struct Rect {
    vec2 low;
    vec2 high;

    static Rect around(vec2 a, vec2 b, float margin) { return {glm::min(a, b) - margin, glm::max(a, b) + margin}; }
};

/// Finds which of many rectangles touch another. It is an R-tree packed in Morton order (Kamel and Faloutsos, "On
/// Packing R-trees", 1993), which takes linear time to build and suits any spread of sizes.
class BoxTree {
public:
    BoxTree() = default;
    /// Those that are far outside a picture of this size are found with less precision.
    BoxTree(std::span<const Rect> rects, vec2 picture);

    /// The indices of at least those that touch. They are kept in `room`.
    std::span<const int> find(const Rect& rect, std::vector<int>& room) const;

private:
    static constexpr int WIDTH = 8;

    using Row = int16_t __attribute__((vector_size(2 * WIDTH)));

    struct Node {
        Row left, top, right, bottom;
        std::array<int, WIDTH> children;
    };

    [[nodiscard]] glm::i16vec4 cells_of(const Rect& rect) const;

    float scale_ = 1;
    int leaves_ = 0;
    std::vector<Node> nodes_;  // the leaves first, and the root last
};

}  // namespace ramptoon
