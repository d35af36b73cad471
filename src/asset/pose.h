#pragma once

#include "asset/node_tree.h"

namespace ramptoon {

/// Where a tree's nodes are at one moment. Each array has one entry a node.
struct Pose {
    mat4 root{1};
    std::vector<Transform> local;
    std::vector<mat4> world;
    std::vector<std::vector<float>> weights;
    std::vector<bool> ik_is_off{};

    [[nodiscard]] vec3 position(int node) const { return world[node][3]; }
    [[nodiscard]] const mat4& parent_world(const NodeTree& tree, int node) const {
        return tree.nodes[node].parent == NONE ? root : world[tree.nodes[node].parent];
    }
};

Pose rest_pose(const NodeTree& tree, const mat4& root);

/// As the file shows itself, which for most is at rest.
Pose saved_pose(const NodeTree& tree, const mat4& root);

/// Sets `world` from `local`.
void update_world(const NodeTree& tree, Pose& pose);

/// Likewise for one node and those under it.
void update_subtree(const NodeTree& tree, Pose& pose, int node);

/// Turns a node about its own position by a rotation given in world space. Leaves `world` stale.
void turn_in_world(const NodeTree& tree, Pose& pose, int node, quat rotation);

inline quat rotation_of(const mat4& matrix) { return Transform::from(matrix).rotation; }

}  // namespace ramptoon
