#pragma once

#include <span>
#include <vector>

#include "frame/records.h"

namespace ramptoon {

/// The bounding volume hierarchy that rays walk. It is split once, and refitted to each
/// pose, which keeps it good enough for a figure whose triangles stay near their neighbours.
class Bvh {
public:
    Bvh() = default;
    Bvh(std::span<const vec3> positions, std::span<const ivec3> triangles);

    /// The triangles in a pose, in the order of the leaves.
    [[nodiscard]] std::vector<BvhTriangle> posed_triangles(std::span<const Float4> positions,
                                                           std::span<const ivec3> triangles) const;
    /// The nodes, with their boxes around those.
    [[nodiscard]] std::vector<BvhNode> refitted(std::span<const BvhTriangle> triangles) const;

private:
    std::vector<BvhNode> nodes_;  // without their boxes
    std::vector<int> order_;      // of the triangles in the leaves
};

}  // namespace ramptoon
