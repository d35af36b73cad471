#include "scene/scene.h"

#include <algorithm>

namespace ramptoon {

void link_nodes(Scene& scene) {
    int count = static_cast<int>(scene.nodes.size());
    for (Node& node : scene.nodes) node.parent = NONE;
    for (int i = 0; i < count; ++i) {
        for (int child : scene.nodes[i].children) {
            if (scene.nodes[child].parent != NONE) fail("node {} has two parents", child);
            scene.nodes[child].parent = i;
        }
    }
    scene.order.clear();
    for (int i = 0; i < count; ++i) {
        if (scene.nodes[i].parent == NONE) scene.order.push_back(i);
    }
    for (size_t next = 0; next < scene.order.size(); ++next) {
        const std::vector<int>& children = scene.nodes[scene.order[next]].children;
        scene.order.insert(scene.order.end(), children.begin(), children.end());
    }
    if (scene.order.size() != scene.nodes.size()) fail("its nodes are each other's children, in a loop");
}

Node& add_object(Scene& scene, const std::string& name, Primitive primitive, Settings surface) {
    primitive.material = static_cast<int>(scene.materials.size());
    surface["vertex_colors"] = primitive.colors.empty() ? 0 : 1;
    scene.materials.push_back({name, std::move(surface), {}});
    scene.order.push_back(static_cast<int>(scene.nodes.size()));
    Node& node = scene.nodes.emplace_back();
    node.name = name;
    node.mesh = static_cast<int>(scene.meshes.size());
    scene.meshes.push_back({name, {std::move(primitive)}, {}, {}});
    return node;
}

std::vector<bool> subtrees(const Scene& scene, std::initializer_list<int> roots) {
    std::vector<bool> within(scene.nodes.size());
    for (int node : scene.order) {
        int parent = scene.nodes[node].parent;
        within[node] = std::ranges::count(roots, node) > 0 || (parent != NONE && within[parent]);
    }
    return within;
}

std::span<const mat4> instances_of(const Node& node) {
    static const mat4 ONE(1);
    return node.instances.empty() ? std::span(&ONE, 1) : std::span(node.instances);
}

bool is_within(const Scene& scene, int node, int ancestor) {
    while (node != NONE && node != ancestor) node = scene.nodes[node].parent;
    return node != NONE;
}

}  // namespace ramptoon
