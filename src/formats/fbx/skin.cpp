// Skins, and the pose in which they were bound.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "asset/pose.h"
#include "formats/fbx/parts.h"

namespace ramptoon::fbx {
namespace {

constexpr size_t MOST_JOINTS_A_VERTEX = 16;

std::optional<mat4> read_matrix(const Record& record, ModelSource& source) {
    const std::vector<float> numbers = record.numbers<float>(source);
    return numbers.size() == 16 ? std::optional(glm::make_mat4(numbers.data())) : std::nullopt;
}

struct Weight {
    int point;
    float weight;
    int joint;
};

void set_influences(std::vector<Weight> weights, Triangulated& triangulated) {
    std::ranges::stable_sort(weights, {}, [](const Weight& w) { return std::pair(w.point, -w.weight); });
    const size_t count = triangulated.points.size();
    std::vector<Influences>& sets = triangulated.vertices.influences;
    for (size_t vertex = 0; vertex < count; ++vertex) {
        const auto all = std::ranges::equal_range(weights, triangulated.points[vertex], {}, &Weight::point);
        const auto own = std::span(all).first(std::min(all.size(), MOST_JOINTS_A_VERTEX));
        float total = 0;
        for (const Weight& weight : own) total += weight.weight;
        for (int i = 0; i < std::ssize(own); ++i) {
            if (i / 4 == std::ssize(sets)) sets.push_back({std::vector(count, ivec4(0)), std::vector(count, vec4(0))});
            sets[i / 4].joints[vertex][i % 4] = own[i].joint;
            sets[i / 4].weights[vertex][i % 4] = own[i].weight / total;
        }
    }
}

/// A skin is all linear or all by dual quaternions, or says for each point how far it is the second.
std::vector<Blending> blendings_of(const Object& deformer, std::span<const int> points, ModelSource& source) {
    const std::string_view type = deformer["SkinningType"].text();
    if (type != "DualQuaternion" && type != "Blend") return {};
    const std::vector<int> listed = deformer["Indexes"].numbers<int>(source);
    const std::vector<float> shares = deformer["BlendWeights"].numbers<float>(source);
    std::map<int, float> by_point;
    for (size_t i = 0; i < std::min(listed.size(), shares.size()); ++i)
        by_point[listed[i]] = std::clamp(shares[i], 0.0f, 1.0f);
    std::vector<Blending> blendings;
    for (int point : points) blendings.push_back({type == "Blend" ? by_point[point] : 1});
    return blendings;
}

/// For each node, its matrix in the file's world when it was bound. A cluster knows better than a listed pose.
std::map<int, mat4> bind_matrices(const Scene& scene, const Hierarchy& hierarchy) {
    std::map<int, mat4> matrices;
    auto add = [&](const Object* model, const Record& record) {
        const std::optional<mat4> matrix = read_matrix(record, scene.source());
        if (matrix && glm::determinant(*matrix) != 0 && hierarchy.node_of(model) != NONE)
            matrices.emplace(hierarchy.node_of(model), *matrix);
    };
    for (const Object* deformer : scene.all("Deformer")) {
        if (deformer->kind == "Cluster") add(deformer->first_source("Model"), (*deformer)["TransformLink"]);
    }
    for (const Object* pose : scene.all("Pose")) {
        for (const Record& entry : pose->record->children) {
            if (pose->kind == "BindPose" && entry.name == "PoseNode")
                add(scene.find(entry["Node"].integer()), entry["Matrix"]);
        }
    }
    return matrices;
}

bool is_bone(const Object& model) { return model.kind == "LimbNode" || model.kind == "Limb"; }

/// Unless that is the same pose but for rounding.
void rest_at(Node& node, const Transform& bound) {
    constexpr float ROUNDING = 1e-3f;
    const Transform& saved = node.rest;
    const float size = glm::length(saved.translation) + glm::length(bound.translation);
    const mat3 change = mat3(saved.matrix()) - mat3(bound.matrix());
    const bool differs =
        glm::distance(saved.translation, bound.translation) > ROUNDING * (size + 1e-2f) ||
        glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) > ROUNDING * glm::length(saved.scale);
    if (differs) node.saved = std::exchange(node.rest, bound);
}

/// A file with only a motion has no bind pose. But where its joints have Maya's orientations, they rest unturned.
void rest_unturned(const Hierarchy& hierarchy, Asset& asset) {
    std::vector<std::pair<const Object*, int>> bones;
    hierarchy.for_each([&](const Object& model, int node) {
        if (is_bone(model)) bones.emplace_back(&model, node);
    });
    auto is_oriented = [](const auto& bone) { return bone.first->properties.vector("PreRotation") != dvec3(0); };
    if (2 * std::ranges::count_if(bones, is_oriented) < std::ssize(bones)) return;
    const Take none;
    for (const auto& [model, node] : bones) {
        Transform rest = asset.nodes[node].rest;
        rest.rotation = Placement(*model, none).unturned().rotation;
        rest_at(asset.nodes[node], rest);
    }
}

}  // namespace

Skin read_skin(const Object& geometry, const Hierarchy& hierarchy, ModelSource& source, Triangulated& triangulated) {
    Skin skin;
    const Object* deformer = geometry.first_source("Deformer", "Skin");
    if (!deformer) return skin;
    source.spend(uint64_t{256} * deformer->sources.size() + uint64_t{128} * triangulated.points.size());
    std::vector<Weight> weights;
    for (const Object* cluster : deformer->sources_that_are("Deformer", "Cluster")) {
        const int node = hierarchy.node_of(cluster->first_source("Model"));
        const std::optional<mat4> joint_from_mesh = read_matrix((*cluster)["Transform"], source);
        if (node == NONE || !joint_from_mesh) continue;
        const std::vector<int> points = (*cluster)["Indexes"].numbers<int>(source);
        const std::vector<float> values = (*cluster)["Weights"].numbers<float>(source);
        for (size_t i = 0; i < std::min(points.size(), values.size()); ++i) {
            if (values[i] > 0) weights.push_back({points[i], values[i], static_cast<int>(skin.joints.size())});
        }
        skin.joints.push_back(node);
        skin.joint_from_mesh.push_back(*joint_from_mesh);
    }
    set_influences(std::move(weights), triangulated);
    triangulated.vertices.blendings = blendings_of(*deformer, triangulated.points, source);
    skin.is_linear = triangulated.vertices.blendings.empty();
    return skin;
}

void rest_in_bind_pose(const Scene& scene, const Hierarchy& hierarchy, Asset& asset) {
    const std::map<int, mat4> bound = bind_matrices(scene, hierarchy);
    if (bound.empty()) return rest_unturned(hierarchy, asset);
    std::vector<bool> may_move(asset.nodes.size());
    hierarchy.for_each([&](const Object& model, int node) { may_move[node] = is_bone(model); });
    for (const Skin& skin : asset.skins) {
        for (int joint : skin.joints) may_move[joint] = true;
    }
    // Each bone goes to where it was within its parent. What holds the skeleton stays where it is now.
    std::vector<mat4> world(asset.nodes.size(), mat4(1));
    for (int index : asset.order) {
        Node& node = asset.nodes[index];
        if (node.parent == NONE) continue;
        auto found = bound.find(index);
        if (found != bound.end() && may_move[index] && glm::determinant(world[node.parent]) != 0)
            rest_at(node, Transform::from(glm::inverse(world[node.parent]) * found->second));
        world[index] = found != bound.end() ? found->second : world[node.parent] * node.rest.matrix();
    }
}

}  // namespace ramptoon::fbx
