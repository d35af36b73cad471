// Splits are chosen by the surface area heuristic over a few bins, as in Wald, "On fast Construction of SAH-based
// Bounding Volume Hierarchies" (2007).
#include "frame/bvh.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "frame/frame.h"

namespace ramptoon {
namespace {

constexpr size_t LEAF_TRIANGLES = 3;
constexpr int BINS = 12;
constexpr int DEEPEST_CHOICE = 48;           // below this, nodes are just halved, which bounds the stack of a walk
constexpr size_t PARALLEL_TRIANGLES = 8192;  // fewer are not worth a task
static_assert(LEAF_TRIANGLES < 1 << LEAF_COUNT_BITS);

struct Item {
    Box box;
    int triangle;
};

struct Bin {
    Box box;
    int count = 0;

    void add(const Bin& other) {
        box.add(other.box);
        count += other.count;
    }

    /// The chance that a ray meets a box goes with its area, and the work then with what it holds.
    [[nodiscard]] float cost() const {
        vec3 size = box.size();
        return (size.x * size.y + size.y * size.z + size.z * size.x) * static_cast<float>(count);
    }
};

struct Split {
    float cost = HUGE_FLOAT;
    int axis = NONE;
    int last_bin = 0;  // of the first side
};

void consider_splits(const std::array<Bin, BINS>& bins, int axis, Split& best) {
    std::array<Bin, BINS> above;  // all from each bin on
    above.back() = bins.back();
    for (int bin = BINS - 2; bin > 0; --bin) {
        above[bin] = above[bin + 1];
        above[bin].add(bins[bin]);
    }
    Bin below;
    for (int bin = 0; bin + 1 < BINS; ++bin) {
        below.add(bins[bin]);
        float cost = below.cost() + above[bin + 1].cost();
        if (below.count > 0 && above[bin + 1].count > 0 && cost < best.cost) best = {cost, axis, bin};
    }
}

/// Reorders the items into two groups, and returns the size of the first.
size_t partition(std::span<Item> items, int depth) {
    auto doubled_centre = [](const Item& item) { return item.box.low + item.box.high; };
    Box centres;
    for (const Item& item : items) centres.add(doubled_centre(item));
    vec3 scale = (BINS - 0.01f) / glm::max(centres.size(), 1e-20f);  // the farthest stays inside the last bin
    auto bins_of = [&](const Item& item) { return ivec3((doubled_centre(item) - centres.low) * scale); };

    std::array<std::array<Bin, BINS>, 3> bins;
    for (const Item& item : items) {
        ivec3 places = bins_of(item);
        for (int axis = 0; axis < 3; ++axis) bins[axis][places[axis]].add({item.box, 1});
    }
    Split best;
    for (int axis = 0; axis < 3; ++axis) consider_splits(bins[axis], axis, best);
    if (best.axis == NONE || depth > DEEPEST_CHOICE) return items.size() / 2;
    auto is_first = [&](const Item& item) { return bins_of(item)[best.axis] <= best.last_bin; };
    return std::partition(items.begin(), items.end(), is_first) - items.begin();
}

/// Appends a subtree, in which `after` counts from each node, so that subtrees can be built apart and joined.
void build(std::span<Item> items, size_t first, int depth, std::vector<BvhNode>& nodes) {
    size_t self = nodes.size();
    nodes.emplace_back();
    if (items.size() <= LEAF_TRIANGLES) {
        nodes[self].leaf = leaf_tag(static_cast<int>(first), static_cast<int>(items.size()));
    } else {
        size_t middle = partition(items, depth);
        auto left = [&] { build(items.first(middle), first, depth + 1, nodes); };
        auto right = [&](std::vector<BvhNode>& into) { build(items.subspan(middle), first + middle, depth + 1, into); };
        if (items.size() < PARALLEL_TRIANGLES) {
            left();
            right(nodes);
        } else {
            std::vector<BvhNode> second;
            parallel_pair(left, [&] { right(second); });
            nodes.insert(nodes.end(), second.begin(), second.end());
        }
    }
    nodes[self].after = static_cast<int>(nodes.size() - self);
}

}  // namespace

Bvh::Bvh(std::span<const vec3> positions, std::span<const ivec3> triangles) {
    if (triangles.empty()) return;
    std::vector<Item> items(triangles.size());
    for (int i = 0; i < std::ssize(items); ++i) {
        items[i].triangle = i;
        for (int corner = 0; corner < 3; ++corner) items[i].box.add(positions[triangles[i][corner]]);
    }
    build(items, 0, 0, nodes_);
    for (int i = 0; i < std::ssize(nodes_); ++i) nodes_[i].after += i;
    assert(nodes_.front().after == std::ssize(nodes_));
    order_.reserve(items.size());
    for (const Item& item : items) order_.push_back(item.triangle);
}

std::vector<BvhTriangle> Bvh::posed_triangles(std::span<const Float4> positions,
                                              std::span<const ivec3> triangles) const {
    assert(triangles.size() == order_.size());
    std::vector<BvhTriangle> posed;
    posed.reserve(order_.size());
    for (int triangle : order_) {
        ivec3 t = triangles[triangle];
        vec3 a = positions[t.x].v;
        float piece = positions[t.x].v.w;
        vec3 ab = vec3(positions[t.y].v) - a;
        vec3 ac = vec3(positions[t.z].v) - a;
        vec3 normal = glm::cross(ab, ac);
        float rounding =
            glm::dot(glm::abs(a) + glm::abs(ab) + glm::abs(ac), vec3(PLANE_ROUNDING)) * glm::length(normal);
        posed.push_back({a, triangle, ab, piece, ac, 0, normal, rounding});
    }
    return posed;
}

std::vector<BvhNode> Bvh::refitted(std::span<const BvhTriangle> triangles) const {
    std::vector<BvhNode> nodes = nodes_;
    for (size_t i = nodes.size(); i-- > 0;) {  // children come after their parents
        BvhNode& node = nodes[i];
        Box box;
        if (leaf_count(node) > 0) {
            for (const BvhTriangle& triangle : triangles.subspan(leaf_first(node), leaf_count(node)))
                box.add(box_of(triangle));
        } else {
            const BvhNode& left = nodes[i + 1];
            const BvhNode& right = nodes[left.after];
            box = {left.low, left.high};
            box.add(Box{right.low, right.high});
        }
        node.low = box.low;
        node.high = box.high;
    }
    return nodes;
}

}  // namespace ramptoon
