#include "cpu/wide_tree.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"

namespace ramptoon {
namespace {

bool is_leaf(const Branch& branch) { return (branch.casters & 7) != 0; }

/// A subtree's casters lie together.
ivec2 casters_under(std::span<const Branch> branches, int root) {
    int first = root;
    while (!is_leaf(branches[first])) ++first;
    const Branch& last = branches[branches[root].after - 1];
    return {branches[first].casters >> 3, (last.casters >> 3) + (last.casters & 7)};
}

}  // namespace

int WideTree::add_node(std::span<const Branch> branches, int root) {
    std::vector<std::pair<int, int>> open;  // how many casters each has, and the branch
    auto add = [&](int branch) {
        ivec2 casters = casters_under(branches, branch);
        open.emplace_back(casters.y - casters.x, branch);
    };
    add(root);
    while (std::ssize(open) < WIDE && std::ranges::max(open).first > WIDE) {
        std::ranges::sort(open);
        int largest = open.back().second;
        open.pop_back();
        add(largest + 1);
        add(branches[largest + 1].after);
    }
    auto index = static_cast<int>(nodes_.size());
    nodes_.emplace_back();
    roots_.push_back(root);
    // From the smallest up, a subtree's casters go in the node itself while there is room.
    std::ranges::sort(open);
    for (int waiting = static_cast<int>(open.size()); auto [count, branch] : open) {
        bool fits = nodes_[index].count + count + --waiting <= WIDE;
        int first = casters_under(branches, branch).x;
        for (int i = 0; i < (fits ? count : 1); ++i) {
            int child = fits ? ~(first + i) : add_node(branches, branch);
            nodes_[index].children[nodes_[index].count++] = child;
        }
    }
    return index;
}

void WideTree::note_pieces(std::span<const Caster> casters) {
    constexpr float MIXED = 0.5f;
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {  // children come after their parents
        for (int i = 0; i < node->count; ++i) {
            int child = node->children[i];
            if (child < 0) {
                node->pieces[i] = casters[~child].edges == 0 ? casters[~child].piece : MIXED;
                continue;
            }
            auto [least, greatest] = std::ranges::minmax(std::span(nodes_[child].pieces, nodes_[child].count));
            node->pieces[i] = least == greatest ? least : MIXED;
        }
    }
}

void WideTree::note_kinds(const Frame& frame) {
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        std::ranges::fill(node->sought, 0);
        for (int i = 0; i < node->count; ++i) {
            int child = node->children[i];
            int last_kind = SEEKS_ALL;
            if (child < 0) {
                int triangle = (*frame.shape.casters)[~child].triangle;
                const Material& material = (*frame.palette.materials)[(*frame.triangles)[triangle].tag >> 2];
                last_kind = material.is_faint != 0       ? SEEKS_ALL
                            : material.cast_shadows == 0 ? SEEKS_SURFACES
                                                         : SEEKS_SHADOWS;
            }
            for (int kind = SEEKS_ALL; kind <= SEEKS_SHADOWS; ++kind) {
                if (child < 0 ? kind <= last_kind : nodes_[child].sought[kind] != 0) node->sought[kind] |= 1U << i;
            }
        }
    }
}

const WideNode* WideTree::update(const Frame& frame) {
    std::span<const Branch> branches = *frame.shape.branches;
    if (std::exchange(mesh_, frame.colors) != frame.colors) {
        nodes_.clear();
        roots_.clear();
        branches.empty() ? static_cast<void>(nodes_.emplace_back()) : static_cast<void>(add_node(branches, 0));
        note_pieces(*frame.shape.casters);
        materials_ = nullptr;
    }
    if (std::exchange(materials_, frame.palette.materials) != frame.palette.materials) note_kinds(frame);
    if (std::exchange(branches_, frame.shape.branches) == frame.shape.branches) return nodes_.data();
    parallel_ranges(nodes_.size(), 512, [&](size_t begin, size_t end) {
        for (WideNode& node : std::span(nodes_).subspan(begin, end - begin)) {
            for (int i = 0; i < node.count; ++i) {
                int child = node.children[i];
                Box box = child < 0 ? box_of((*frame.shape.casters)[~child])
                                    : Box{branches[roots_[child]].low, branches[roots_[child]].high};
                for (int axis = 0; axis < 3; ++axis)
                    std::tie(node.low[axis][i], node.high[axis][i]) = std::pair(box.low[axis], box.high[axis]);
            }
        }
    });
    return nodes_.data();
}

}  // namespace ramptoon
