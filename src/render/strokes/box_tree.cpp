#include "render/strokes/box_tree.h"

#include <bit>
#include <glm/gtc/bitfield.hpp>
#include <numeric>

#include "render/strokes/four.h"

namespace ramptoon {
namespace {

constexpr float SPAN = 16384;  // cells across the picture
constexpr int KEY_BITS = 24;

using CellRect = glm::i16vec4;

struct TreeItem {
    CellRect cells;
    int index;
    uint32_t key;
};

/// Large rectangles are kept apart from small ones, whose boxes they would spoil.
uint32_t packing_key(ivec4 cells) {
    const int side = std::max(cells.z - cells.x, cells.w - cells.y);
    const uint32_t size_class = (side > 192 ? 1 : 0) + (side > 768 ? 1 : 0) + (side > 3072 ? 1 : 0);
    const glm::u16vec2 centre = (ivec2(cells) + ivec2(cells.z, cells.w)) >> 5;
    return size_class << (KEY_BITS - 2) | glm::bitfieldInterleave(centre.x, centre.y);
}

/// A radix sort, which is several times as fast as std::sort here.
void sort_by_key(std::vector<TreeItem>& items) {
    std::vector<TreeItem> sorted(items.size());
    for (int shift = 0; shift < KEY_BITS; shift += 8) {
        std::array<int, 257> starts{};
        for (const TreeItem& item : items) ++starts[(item.key >> shift & 255) + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const TreeItem& item : items) sorted[starts[item.key >> shift & 255]++] = item;
        items.swap(sorted);
    }
}

}  // namespace

CellRect BoxTree::cells_of(const Rect& rect) const {
    const Four cells = Four{rect.low.x, rect.low.y, rect.high.x, rect.high.y} * scale_ + SPAN / 4;
    const auto whole = __builtin_convertvector(least_of(greatest_of(cells, Four{}), Four{} + 1.5f * SPAN), FourFlags);
    return {whole[0], whole[1], whole[2], whole[3]};
}

/// It goes breadth first. Every child is written to the queue, whose end moves on only past those that touch.
std::span<const int> BoxTree::find(const Rect& rect, std::vector<int>& room) const {
    if (nodes_.empty()) return {};
    const CellRect wanted = cells_of(rect);
    const Row left = Row{} + wanted.x, top = Row{} + wanted.y, right = Row{} + wanted.z, bottom = Row{} + wanted.w;
    if (room.empty()) room.resize(256);
    room[0] = static_cast<int>(nodes_.size()) - 1;
    size_t first = 0;
    size_t end = 1;
    for (bool are_items = false; !are_items && first < end;) {
        are_items = room[first] < leaves_;
        const size_t level_end = end;
        if (room.size() < end + (end - first) * WIDTH) room.resize(2 * (end + (end - first) * WIDTH));
        int* queue = room.data();
        for (size_t next = first; next < level_end; ++next) {
            const Node& node = nodes_[queue[next]];
            const Row misses = (node.left > right) | (node.top > bottom) | (left > node.right) | (top > node.bottom);
            const auto steps = std::bit_cast<std::array<uint16_t, WIDTH>>(misses + 1);
            for (int i = 0; i < WIDTH; ++i) {
                queue[end] = node.children[i];
                end += steps[i];
            }
        }
        first = level_end;
    }
    return std::span(room).subspan(first, end - first);
}

BoxTree::BoxTree(std::span<const Rect> rects, vec2 picture) : scale_(SPAN / std::max(picture.x, picture.y)) {
    std::vector<TreeItem> items;
    items.reserve(rects.size());
    for (int i = 0; i < std::ssize(rects); ++i) {
        const CellRect cells = cells_of(rects[i]);
        items.push_back({cells, i, packing_key(cells)});
    }
    sort_by_key(items);
    leaves_ = static_cast<int>((items.size() + WIDTH - 1) / WIDTH);

    const CellRect nothing(INT16_MAX, INT16_MAX, -1, -1);
    nodes_.reserve(leaves_ + leaves_ / (WIDTH - 1) + WIDTH);
    while (items.size() > (nodes_.empty() ? 0 : 1)) {
        size_t parents = 0;
        for (size_t first = 0; first < items.size(); first += WIDTH) {
            Node& node = nodes_.emplace_back();
            CellRect all = nothing;
            for (int i = 0; i < WIDTH; ++i) {
                const auto [cells, index, key] =
                    first + i < items.size() ? items[first + i] : TreeItem{nothing, NONE, 0};
                node.left[i] = cells.x;
                node.top[i] = cells.y;
                node.right[i] = cells.z;
                node.bottom[i] = cells.w;
                node.children[i] = index;
                all = {std::min(all.x, cells.x), std::min(all.y, cells.y), std::max(all.z, cells.z),
                       std::max(all.w, cells.w)};
            }
            items[parents++] = {all, static_cast<int>(nodes_.size()) - 1, 0};
        }
        items.resize(parents);
    }
}

}  // namespace ramptoon
