#pragma once

#include "cpu/kernel.h"
#include "frame/frame.h"

namespace ramptoon {

/// A frame's tree of casters with several levels to a node, so that one instruction tests all of a node's children.
/// A walk down the frame's own tree spends most of its time on mispredicted branches.
class WideTree {
public:
    /// Does only as much as has changed since the last frame.
    const WideNode* update(const Frame& frame);

private:
    int add_node(std::span<const Branch> branches, int root);
    void note_pieces(std::span<const Caster> casters);
    void note_kinds(const Frame& frame);

    Shared<Quad> mesh_;  // stands for the geometry, which decides the tree's shape
    Shared<Branch> branches_;
    Shared<Material> materials_;
    std::vector<WideNode> nodes_;
    std::vector<int> roots_;  // the branch that each node stands for
};

}  // namespace ramptoon
