#pragma once

#include <span>
#include <vector>

#include "shading/dialect.h"

namespace ramptoon {

/// A bounding volume hierarchy that is split once, by binned surface area, and refitted to each pose.
class ShadowTree {
public:
    ShadowTree() = default;
    ShadowTree(std::span<const Quad> positions, std::span<const ivec3> triangles);

    [[nodiscard]] std::vector<Caster> casters(std::span<const Quad> positions, std::span<const ivec3> triangles,
                                              std::span<const int> edge_marks) const;
    [[nodiscard]] std::vector<Branch> fitted(std::span<const Caster> casters) const;

private:
    std::vector<Branch> branches_;  // without their boxes
    std::vector<int> order_;        // the triangle of each caster
};

}  // namespace ramptoon
