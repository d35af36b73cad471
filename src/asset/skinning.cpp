#include "asset/skinning.h"

namespace ramptoon {
namespace {

int strongest_bone(const Asset& asset, int node, const Submesh& submesh, size_t vertex) {
    int skin = asset.nodes[node].skin;
    if (skin == NONE || submesh.influences.empty()) return node;
    const Influences& set = submesh.influences.front();
    int bone = node;
    float strongest = 0;
    for (int i = 0; i < 4; ++i) {
        if (set.weights[vertex][i] <= strongest) continue;
        strongest = set.weights[vertex][i];
        bone = asset.skins[skin].joints[set.joints[vertex][i]];
    }
    return bone;
}

}  // namespace

Deformer::Deformer(const Asset& asset, const Pose& pose, int node, const mat4& instance)
    : rigid_(pose.world[node] * instance), weights_(pose.weights[node]) {
    if (asset.nodes[node].skin == NONE) return;
    const Skin& skin = asset.skins[asset.nodes[node].skin];
    for (size_t i = 0; i < skin.joints.size(); ++i)
        joints_.push_back(pose.world[skin.joints[i]] * skin.joint_from_mesh[i]);
    if (skin.is_linear) return;
    for (const mat4& joint : joints_) {
        const quat turn = rotation_of(joint);
        split_joints_.push_back(
            {glm::mat3_cast(glm::conjugate(turn)) * mat3(joint), turn, quat(0, vec3(joint[3])) * turn * 0.5f});
    }
}

mat4 Deformer::world_from_mesh(const Submesh& submesh, size_t vertex) const {
    if (joints_.empty()) return rigid_;
    if (split_joints_.empty() || submesh.blendings.empty()) return blend_linearly(submesh, vertex);
    const Blending& blending = submesh.blendings[vertex];
    if (blending.is_spherical) return blend_spherically(submesh, vertex);
    const float share = blending.dual_quaternion;
    if (share <= 0) return blend_linearly(submesh, vertex);
    if (share >= 1) return blend_dual_quaternions(submesh, vertex);
    return blend_linearly(submesh, vertex) * (1 - share) + blend_dual_quaternions(submesh, vertex) * share;
}

/// As in Kavan and others, "Geometric Skinning with Approximate Dual Quaternion Blending" (2008).
mat4 Deformer::blend_dual_quaternions(const Submesh& submesh, size_t vertex) const {
    SplitJoint sum{mat3(0), quat(0, 0, 0, 0), quat(0, 0, 0, 0)};
    std::optional<quat> first;
    float total = 0;
    for (const Influences& set : submesh.influences) {
        for (int i = 0; i < 4; ++i) {
            const float weight = set.weights[vertex][i];
            if (weight <= 0) continue;
            const SplitJoint& joint = split_joints_[set.joints[vertex][i]];
            if (!first) first = joint.turn;
            const float the_short_way = std::copysign(weight, glm::dot(*first, joint.turn));
            sum.stretch += joint.stretch * weight;
            sum.turn += joint.turn * the_short_way;
            sum.dual += joint.dual * the_short_way;
            total += weight;
        }
    }
    const float length = glm::length(sum.turn);
    if (!(length > 0)) return rigid_;
    const quat move = sum.dual * glm::conjugate(sum.turn) * (2 / (length * length));
    mat4 matrix(glm::mat3_cast(sum.turn / length) * sum.stretch * (1 / total));
    matrix[3] = {move.x, move.y, move.z, 1};
    return matrix;
}

mat4 Deformer::blend_spherically(const Submesh& submesh, size_t vertex) const {
    const Blending& blending = submesh.blendings[vertex];
    const ivec4 joints = submesh.influences.front().joints[vertex];
    const float share = submesh.influences.front().weights[vertex].y;
    const SplitJoint& first = split_joints_[joints.x];
    const SplitJoint& second = split_joints_[joints.y];
    const mat3 turn = glm::mat3_cast(glm::normalize(glm::slerp(first.turn, second.turn, share))) *
                      (first.stretch * (1 - share) + second.stretch * share);
    const vec3 centre = glm::mix(transform_point(joints_[joints.x], blending.pivots[0]),
                                 transform_point(joints_[joints.y], blending.pivots[1]), share);
    mat4 matrix(turn);
    matrix[3] = {centre - turn * blending.centre, 1};
    return matrix;
}

mat4 Deformer::blend_linearly(const Submesh& submesh, size_t vertex) const {
    mat4 sum(0);
    float total = 0;
    for (const Influences& set : submesh.influences) {
        for (int i = 0; i < 4; ++i) {
            float weight = set.weights[vertex][i];
            if (weight <= 0) continue;
            sum += joints_[set.joints[vertex][i]] * weight;
            total += weight;
        }
    }
    return total > 0 ? sum * (1 / total) : rigid_;
}

void Deformer::morph(const Submesh& submesh, std::span<vec3> positions, std::span<vec3> normals) const {
    for (size_t target = 0; target < std::min(weights_.size(), submesh.targets.size()); ++target) {
        if (weights_[target] == 0) continue;
        for (const MorphDelta& delta : submesh.targets[target]) {
            positions[delta.vertex] += delta.position * weights_[target];
            normals[delta.vertex] += delta.normal * weights_[target];
        }
    }
}

void for_each_vertex(const Asset& asset, const Pose& pose, const std::function<void(const PlacedVertex&)>& visit) {
    for_each_submesh(asset,
                     [&](int node, const Submesh& submesh) { for_each_vertex(asset, pose, node, submesh, visit); });
}

void for_each_vertex(const Asset& asset, const Pose& pose, int node, const Submesh& submesh,
                     const std::function<void(const PlacedVertex&)>& visit) {
    Deformer deformer(asset, pose, node, instances_of(asset.nodes[node]).front());
    for (size_t i = 0; i < submesh.positions.size(); ++i) {
        mat4 matrix = deformer.world_from_mesh(submesh, i);
        vec3 position = transform_point(matrix, submesh.positions[i]);
        if (is_collapsed(matrix) || !std::isfinite(glm::length(position))) continue;
        visit({position, node, submesh.material, strongest_bone(asset, node, submesh, i), i});
    }
}

}  // namespace ramptoon
