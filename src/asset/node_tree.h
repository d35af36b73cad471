#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/math.h"

namespace ramptoon {

struct Node {
    std::string name;
    int parent = NONE;
    std::vector<int> children;
    Transform rest;
    std::optional<Transform> saved{};  // if the file was saved in another pose than its skin was bound in
    bool shown = true;                 // whether its mesh, light and camera count
    bool is_joint = false;             // of any skin
    int mesh = NONE;
    int skin = NONE;
    std::vector<float> weights;   // one for each morph target of the mesh
    std::vector<mat4> instances;  // copies of the mesh within the node; empty for one
};

/// The nodes of a figure's bones, by VRM 1.0's names, such as "hips" and "leftUpperArm".
struct Humanoid {
    std::map<std::string, int, std::less<>> bones;

    /// NONE if the figure lacks it.
    [[nodiscard]] int node(std::string_view bone) const {
        auto found = bones.find(bone);
        return found == bones.end() ? NONE : found->second;
    }
};

/// Turns its links until `effector` reaches the node that has it.
struct IkChain {
    struct Link {
        int node;
        std::optional<Box> limits;  // of its angles about X, Y and Z
    };
    int effector;
    std::vector<Link> links;  // from the effector up
    int rounds;
    float greatest_step;  // in radians, for the first link
};

/// What an MMD bone does by itself once a clip has posed it.
struct BoneDriver {
    int node;
    bool after_physics = false;
    int source = NONE;  // from which it inherits these shares of how that has turned and moved
    float turn_share = 0;
    float move_share = 0;
    std::optional<IkChain> ik{};
};

/// The nodes of a model, or those that a clip was made on.
struct NodeTree {
    std::string name;  // for messages
    std::vector<Node> nodes;
    std::vector<int> order;  // all nodes, parents first
    mat4 root{1};            // above all nodes; turns a VRM 0.x to face +Z, and brings a far model to the origin
    Humanoid humanoid;       // only if the file states it
    bool is_mmd = false;     // its bones take MMD's motions as they are, and its arms do not rest in a T
    std::vector<BoneDriver> drivers;  // in the order in which they act
};

/// Sets each node's parent and the tree's order from the lists of children. Throws unless they make trees, within the
/// limits.
void link_nodes(NodeTree& tree);

/// With no parent if that is NONE. Returns its index.
int add_node(NodeTree& tree, std::string name, int parent, const Transform& rest = {});

bool is_within(const NodeTree& tree, int node, int ancestor);

/// NONE if they have none.
int common_ancestor(const NodeTree& tree, int a, int b);

/// For each node, whether it is one of `roots` or under one.
std::vector<bool> subtrees(const NodeTree& tree, std::initializer_list<int> roots);

/// For each node, the name by which a clip addresses it. That is its own, unless it is empty or an earlier node has
/// it, as files allow; then it has "#" and the node's index added.
std::vector<std::string> unique_names(const NodeTree& tree);

/// The node's copies of its mesh, of which there is at least one.
std::span<const mat4> instances_of(const Node& node);

}  // namespace ramptoon
