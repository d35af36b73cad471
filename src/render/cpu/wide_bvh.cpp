#include "render/cpu/wide_bvh.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace ramptoon {
namespace {

bool is_leaf(const BvhNode& node) { return leaf_count(node) > 0; }

/// A node of the frame's BVH and the triangles under it, which lie together.
struct Subtree {
    int count;
    int root;
    int first;

    auto operator<=>(const Subtree&) const = default;
};

Subtree subtree_at(std::span<const BvhNode> bvh_nodes, int root) {
    int first_leaf = root;
    while (!is_leaf(bvh_nodes[first_leaf])) ++first_leaf;
    const int first = leaf_first(bvh_nodes[first_leaf]);
    const BvhNode& last_leaf = bvh_nodes[bvh_nodes[root].after - 1];
    return {leaf_first(last_leaf) + leaf_count(last_leaf) - first, root, first};
}

/// Halves the largest subtree until there are enough to fill a node. They are returned from the smallest up.
std::vector<Subtree> split_up(std::span<const BvhNode> bvh_nodes, int root) {
    std::vector<Subtree> subtrees{subtree_at(bvh_nodes, root)};
    while (std::ssize(subtrees) < WIDE && subtrees.back().count > WIDE) {
        const int left = subtrees.back().root + 1;
        subtrees.back() = subtree_at(bvh_nodes, left);
        subtrees.push_back(subtree_at(bvh_nodes, bvh_nodes[left].after));
        std::ranges::sort(subtrees);
    }
    return subtrees;
}

bool is_sought_by(int kind, const Material& material) {
    return material.is_faint == 0 && (kind == SEEKS_SURFACES || material.cast_shadows != 0);
}

}  // namespace

int WideBvh::add_node(std::span<const BvhNode> bvh_nodes, int root) {
    const auto index = static_cast<int>(nodes_.size());
    nodes_.emplace_back();
    roots_.push_back(root);
    auto add_child = [&](int child) { nodes_[index].children[nodes_[index].count++] = child; };

    // A subtree's triangles go in the node itself if that leaves a place for each subtree that waits.
    const std::vector<Subtree> subtrees = split_up(bvh_nodes, root);
    for (auto waiting = std::ssize(subtrees); const Subtree& subtree : subtrees) {
        --waiting;
        if (nodes_[index].count + subtree.count + waiting > WIDE) {
            add_child(add_node(bvh_nodes, subtree.root));
            continue;
        }
        for (int i = 0; i < subtree.count; ++i) add_child(triangle_as_child(subtree.first + i));
    }
    assert(nodes_[index].count <= WIDE);
    return index;
}

void WideBvh::note_kinds(const Frame& frame) {
    auto is_sought = [&](int child, int kind) {
        if (!is_triangle(child)) return nodes_[child].sought[kind] != 0;
        const Triangle& triangle = (*frame.triangles)[(*frame.shape.bvh_triangles)[triangle_of_child(child)].triangle];
        return is_sought_by(kind, (*frame.material_table.materials)[material_index(triangle)]);
    };
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {  // children come after their parents
        std::ranges::fill(node->sought, 0);
        for (int i = 0; i < node->count; ++i) {
            for (int kind = SEEKS_SURFACES; kind <= SEEKS_SHADOWS; ++kind) {
                if (is_sought(node->children[i], kind)) node->sought[kind] |= 1U << i;
            }
        }
    }
}

void WideBvh::refit(const Shape& shape) {
    auto box_of_child = [&](int child) {
        if (is_triangle(child)) return box_of((*shape.bvh_triangles)[triangle_of_child(child)]);
        const BvhNode& root = (*shape.bvh_nodes)[roots_[child]];
        return Box{root.low, root.high};
    };
    parallel_ranges(nodes_.size(), 512, [&](size_t begin, size_t end) {
        for (WideNode& node : std::span(nodes_).subspan(begin, end - begin)) {
            for (int i = 0; i < node.count; ++i) {
                const Box box = box_of_child(node.children[i]);
                for (int axis = 0; axis < 3; ++axis) {
                    node.low[axis][i] = box.low[axis];
                    node.high[axis][i] = box.high[axis];
                }
            }
        }
    });
}

const WideNode* WideBvh::update(const Frame& frame) {
    if (std::exchange(mesh_, frame.colors) != frame.colors) {
        nodes_.clear();
        roots_.clear();
        if (frame.shape.bvh_nodes->empty()) {
            nodes_.emplace_back();  // a root with no children
        } else {
            add_node(*frame.shape.bvh_nodes, 0);
        }
        materials_ = nullptr;
    }
    if (std::exchange(materials_, frame.material_table.materials) != frame.material_table.materials) note_kinds(frame);
    if (std::exchange(bvh_nodes_, frame.shape.bvh_nodes) != frame.shape.bvh_nodes) refit(frame.shape);
    return nodes_.data();
}

}  // namespace ramptoon
