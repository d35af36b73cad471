#include "asset/pose.h"

namespace ramptoon {

Pose rest_pose(const NodeTree& tree, const mat4& root) {
    Pose pose;
    pose.root = root;
    for (const Node& node : tree.nodes) {
        pose.local.push_back(node.rest);
        pose.weights.push_back(node.weights);
    }
    pose.ik_is_off.resize(tree.nodes.size());
    update_world(tree, pose);
    return pose;
}

Pose saved_pose(const NodeTree& tree, const mat4& root) {
    Pose pose = rest_pose(tree, root);
    for (int node : tree.order) pose.local[node] = tree.nodes[node].saved.value_or(pose.local[node]);
    update_world(tree, pose);
    return pose;
}

void update_world(const NodeTree& tree, Pose& pose) {
    pose.world.resize(tree.nodes.size());
    for (int node : tree.order) pose.world[node] = pose.parent_world(tree, node) * pose.local[node].matrix();
}

void update_subtree(const NodeTree& tree, Pose& pose, int node) {
    std::vector<int> waiting{node};
    while (!waiting.empty()) {
        node = waiting.back();
        waiting.pop_back();
        pose.world[node] = pose.parent_world(tree, node) * pose.local[node].matrix();
        waiting.insert(waiting.end(), tree.nodes[node].children.begin(), tree.nodes[node].children.end());
    }
}

void turn_in_world(const NodeTree& tree, Pose& pose, int node, quat rotation) {
    mat3 parent = pose.parent_world(tree, node);
    // An axis is not a vector: a mirror reverses the turn about it.
    vec3 given(rotation.x, rotation.y, rotation.z);
    vec3 axis = unit_or(glm::transpose(parent) * given, AXIS_Y) * (glm::determinant(parent) < 0 ? -1.0f : 1.0f);
    pose.local[node].rotation = glm::normalize(quat(rotation.w, axis * glm::length(given)) * pose.local[node].rotation);
}

}  // namespace ramptoon
