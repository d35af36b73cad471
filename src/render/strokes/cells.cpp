#include "render/strokes/cells.h"

#include <numeric>

#include "core/fail.h"

namespace ramptoon {

std::vector<Word> list_by_cell(std::span<const Rect> rects, ivec2 size) {
    constexpr int64_t MOST_LISTED = 200'000'000;
    const ivec2 grid = (size + INK_CELL - 1) / INK_CELL;
    auto for_each_entry = [&](auto visit) {
        for (int index = 0; index < std::ssize(rects); ++index) {
            const ivec2 first = glm::clamp(rects[index].low / float{INK_CELL}, vec2(0), vec2(grid));
            const ivec2 end = glm::clamp(rects[index].high / float{INK_CELL} + 1.0f, vec2(0), vec2(grid));
            for (int y = first.y; y < end.y; ++y) {
                for (int x = first.x; x < end.x; ++x) visit(y * grid.x + x, index);
            }
        }
    };
    std::vector<int> starts(size_t{1} * grid.x * grid.y + 1);
    starts[0] = static_cast<int>(starts.size());
    int64_t listed = 0;
    for_each_entry([&](int cell, int) {
        ++starts[cell + 1];
        if (++listed > MOST_LISTED)
            fail(ErrorKind::OverLimit, "the lines are so many and so wide that they pass the limit on work for lines");
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Word> words(starts.back());
    std::ranges::transform(starts, words.begin(), [](int start) { return Word{start}; });
    for_each_entry([&](int cell, int index) { words[starts[cell]++].v = index; });
    return words;
}

CellLists::CellLists(std::vector<Rect> rects, vec2 picture, float unit)
    : scale_(2 / unit), grid_(picture * scale_ / float{INK_CELL} + 1.0f) {
    for (Rect& rect : rects) rect = {rect.low * scale_, rect.high * scale_};
    words_ = list_by_cell(rects, grid_ * INK_CELL);
}

std::span<const Word> CellLists::at(vec2 point) const {
    const ivec2 cell = glm::clamp(point * (scale_ / INK_CELL), vec2(0), vec2(grid_ - 1));
    const Word* start = &words_[cell.y * grid_.x + cell.x];
    return std::span(words_).subspan(start[0].v, std::min(start[1].v - start[0].v, MOST));
}

}  // namespace ramptoon
