#pragma once

#include "frame/frame.h"
#include "render/cpu/kernel.h"

namespace ramptoon {

/// A frame's BVH with several levels to a node, so that one instruction tests all of a node's children.
/// A walk down the frame's own tree spends most of its time on mispredicted branches. See Wald, Benthin and
/// Boulos, "Getting Rid of Packets: Efficient SIMD Single-Ray Traversal using Multi-branching BVHs", 2008.
class WideBvh {
public:
    /// Does only as much as has changed since the last frame.
    const WideNode* update(const Frame& frame);

private:
    int add_node(std::span<const BvhNode> bvh_nodes, int root);
    void note_kinds(const Frame& frame);
    void refit(const Shape& shape);

    Shared<Float4> mesh_;  // stands for the geometry, which decides the tree's shape
    Shared<BvhNode> bvh_nodes_;
    Shared<Material> materials_;
    std::vector<WideNode> nodes_;
    std::vector<int> roots_;  // for each wide node, the frame's node that it stands for
};

}  // namespace ramptoon
