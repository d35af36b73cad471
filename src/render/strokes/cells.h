#pragma once

#include "frame/records.h"
#include "render/strokes/box_tree.h"

namespace ramptoon {

/// As FrameData::ink_cells, for a picture of this size. Each list keeps the rectangles in their order.
std::vector<Word> list_by_cell(std::span<const Rect> rects, ivec2 size);

/// Such lists for the host's own searches. Short pieces of line are spread evenly enough for a grid, which is far
/// quicker than a tree.
class CellLists {
public:
    static constexpr int MOST = 256;

    /// `unit` is Sight's.
    CellLists(std::vector<Rect> rects, vec2 picture, float unit);

    /// The indices of the rectangles that may hold a point. In a dense tangle, only MOST of them.
    [[nodiscard]] std::span<const Word> at(vec2 point) const;

private:
    float scale_;
    ivec2 grid_;
    std::vector<Word> words_;
};

}  // namespace ramptoon
