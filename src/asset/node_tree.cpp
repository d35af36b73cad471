#include "asset/node_tree.h"

#include <algorithm>
#include <set>

#include "core/fail.h"
#include "core/limits.h"

namespace ramptoon {

void link_nodes(NodeTree& tree) {
    int count = static_cast<int>(tree.nodes.size());
    if (tree.nodes.size() > limits::NODES) fail(ErrorKind::OverLimit, "more than the limit of {} nodes", limits::NODES);
    for (Node& node : tree.nodes) node.parent = NONE;
    for (int i = 0; i < count; ++i) {
        for (int child : tree.nodes[i].children) {
            if (tree.nodes[child].parent != NONE) fail("node {} has two parents", child);
            tree.nodes[child].parent = i;
        }
    }
    tree.order.clear();
    for (int i = 0; i < count; ++i) {
        if (tree.nodes[i].parent == NONE) tree.order.push_back(i);
    }
    for (size_t next = 0; next < tree.order.size(); ++next) {
        const std::vector<int>& children = tree.nodes[tree.order[next]].children;
        tree.order.insert(tree.order.end(), children.begin(), children.end());
    }
    if (tree.order.size() != tree.nodes.size()) fail("its nodes are each other's children, in a loop");
    std::vector<int> depths(count);
    for (int node : tree.order) {
        if (tree.nodes[node].parent != NONE) depths[node] = depths[tree.nodes[node].parent] + 1;
        if (depths[node] > limits::NODE_DEPTH)
            fail(ErrorKind::OverLimit, "its nodes are nested past the limit of {}", limits::NODE_DEPTH);
    }
}

int add_node(NodeTree& tree, std::string name, int parent, const Transform& rest) {
    const int index = static_cast<int>(tree.nodes.size());
    Node& node = tree.nodes.emplace_back();
    node.name = std::move(name);
    node.parent = parent;
    node.rest = rest;
    if (parent != NONE) tree.nodes[parent].children.push_back(index);
    return index;
}

std::vector<bool> subtrees(const NodeTree& tree, std::initializer_list<int> roots) {
    std::vector<bool> within(tree.nodes.size());
    for (int node : tree.order) {
        int parent = tree.nodes[node].parent;
        within[node] = std::ranges::count(roots, node) > 0 || (parent != NONE && within[parent]);
    }
    return within;
}

std::span<const mat4> instances_of(const Node& node) {
    static const mat4 ONE(1);
    return node.instances.empty() ? std::span(&ONE, 1) : std::span(node.instances);
}

bool is_within(const NodeTree& tree, int node, int ancestor) {
    while (node != NONE && node != ancestor) node = tree.nodes[node].parent;
    return node != NONE;
}

int common_ancestor(const NodeTree& tree, int a, int b) {
    while (a != NONE && !is_within(tree, b, a)) a = tree.nodes[a].parent;
    return a;
}

std::vector<std::string> unique_names(const NodeTree& tree) {
    std::vector<std::string> names;
    std::set<std::string> taken{""};
    for (const Node& node : tree.nodes) {
        std::string name = node.name;
        while (!taken.insert(name).second) name += fmt::format("#{}", names.size());
        names.push_back(std::move(name));
    }
    return names;
}

}  // namespace ramptoon
