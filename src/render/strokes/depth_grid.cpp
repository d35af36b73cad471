#include "render/strokes/depth_grid.h"

#include <bit>

#include "core/parallel.h"
#include "render/strokes/four.h"

namespace ramptoon {
namespace {

constexpr float NOTHING = -HUGE_FLOAT;
constexpr float LONG_CELLS = 4, THIN_CELLS = 1.2f;
constexpr Four STEPS{0, 1, 2, 3};

/// A triangle's three edges, positive inside, and then its depth: as linear functions of the cell.
struct GridPlanes {
    Four at_origin, across, down;
};

GridPlanes planes_from(const DepthGrid::Corners& corners, ivec2 origin) {
    const auto& [a, b, c] = corners;
    const Four x = Four{b.x, c.x, a.x, 0} - static_cast<float>(origin.x),
               next_x = Four{c.x, a.x, b.x, 0} - static_cast<float>(origin.x);
    const Four y = Four{b.y, c.y, a.y, 0} - static_cast<float>(origin.y),
               next_y = Four{c.y, a.y, b.y, 0} - static_cast<float>(origin.y);
    const float area = cross_2d(b - a, c - a);
    const float scale = 1 / (std::abs(area) > 1e-12f ? area : 1e-12f);
    GridPlanes planes{(x * next_y - y * next_x) * scale, (y - next_y) * scale, (next_x - x) * scale};
    for (Four* terms : {&planes.at_origin, &planes.across, &planes.down})
        (*terms)[3] = (*terms)[1] * (b.z - a.z) + (*terms)[2] * (c.z - a.z);
    planes.at_origin[3] += a.z;
    return planes;
}

/// Calls `visit(index of the first cell, which are inside, their depths)` for each run of four in a block of cells.
template <typename Visit>
void scan(const GridPlanes& planes, ivec2 first, ivec2 end, size_t stride, Visit visit) {
    for (int x = first.x; x < end.x; x += 4) {
        const Four columns = STEPS + static_cast<float>(x - first.x);
        const FourFlags in_block = columns < static_cast<float>(end.x - first.x);
        std::array<Four, 4> values;
        for (int i = 0; i < 4; ++i) values[i] = planes.at_origin[i] + columns * planes.across[i];
        for (int y = first.y; y < end.y; ++y) {
            visit(y * stride + x, in_block & (values[0] >= 0) & (values[1] >= 0) & (values[2] >= 0), values[3]);
            for (int i = 0; i < 4; ++i) values[i] += planes.down[i];
        }
    }
}

}  // namespace

DepthGrid::DepthGrid(ivec2 size, vec2 slack)
    : size_(size),
      stride_(size.x + 4),
      slack_(slack),
      depths_(stride_ * size.y, NOTHING),
      pieces_(depths_.size()),
      triangles_(depths_.size()),
      crossings_(depths_.size(), NOTHING) {}

void DepthGrid::draw(const Corners& corners, int triangle, ivec2 rows) {
    const vec4 low = glm::min(glm::min(corners[0], corners[1]), corners[2]);
    const vec4 high = glm::max(glm::max(corners[0], corners[1]), corners[2]);
    const ivec2 first(std::max(ceiling_of(low.x), 0), std::max(ceiling_of(low.y), rows.x));
    const ivec2 end(std::min(ceiling_of(high.x), size_.x), std::min(ceiling_of(high.y), rows.y));
    if (first.x >= end.x || first.y >= end.y) return;
    scan(planes_from(corners, first), first, end, stride_,
         [&, depths = depths_.data(), pieces = pieces_.data(), triangles = triangles_.data()](
             size_t cell, FourFlags inside, Four depth) {
             depth = least_of(depth, Four{} + high.z);
             const Four old = load_four(depths + cell);
             const FourFlags wins = inside & (depth > old);
             store_four(depths + cell, wins ? depth : old);
             store_four(pieces + cell, wins ? low.w : load_four(pieces + cell));
             store_four(triangles + cell, wins ? triangle : load_four(triangles + cell));
         });
}

/// Where one surface passes in front of another, its plane stays in front. Where two cross, their planes change places.
void DepthGrid::find_crossings(const std::function<Corners(int)>& corners_of) {
    auto compare = [&](ivec2 here, ivec2 there) {
        const size_t first = here.y * stride_ + here.x, second = there.y * stride_ + there.x;
        const Corners mine = corners_of(triangles_[first]), theirs = corners_of(triangles_[second]);
        const float slack = (depths_[first] * slack_.x + slack_.y) / 4;
        if (planes_from(mine, there).at_origin[3] > depths_[second] + slack ||
            planes_from(theirs, here).at_origin[3] > depths_[first] + slack)
            return;
        crossings_[first] = depths_[first];
    };
    parallel_ranges(size_.y - 1, 16, [&](size_t begin, size_t end) {
        for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
            for (int x = 0; x < size_.x; x += 4) {
                const size_t cell = y * stride_ + x;
                for (ivec2 step : {ivec2(1, 0), ivec2(0, 1)}) {
                    const size_t next = cell + step.x + step.y * stride_;
                    const FourFlags differ = (load_four(&pieces_[cell]) != load_four(&pieces_[next])) &
                                             (least_of(load_four(&depths_[cell]), load_four(&depths_[next])) > NOTHING);
                    for (unsigned bits = bits_of(differ); bits != 0; bits &= bits - 1) {
                        const ivec2 here(x + std::countr_zero(bits), y);
                        compare(here, here + step);
                    }
                }
            }
        }
    });
}

DepthGrid::Verdict DepthGrid::test(const Corners& corners) const {
    const vec4 low = glm::min(glm::min(corners[0], corners[1]), corners[2]);
    const vec4 high = glm::max(glm::max(corners[0], corners[1]), corners[2]);
    const ivec2 first(std::max(ceiling_of(low.x) - 1, 0), std::max(ceiling_of(low.y) - 1, 0));
    const ivec2 end(std::min(ceiling_of(high.x) + 1, size_.x), std::min(ceiling_of(high.y) + 1, size_.y));
    // The edges move out to take in the samples all round it.
    GridPlanes planes = planes_from(corners, first);
    Four margin = (planes.across < 0 ? -planes.across : planes.across) + (planes.down < 0 ? -planes.down : planes.down);
    const float slack = high.z * slack_.x + slack_.y;
    const float level = std::min(margin[3], high.z - low.z) + slack;
    margin[3] = 0;
    planes.at_origin += margin;
    FourFlags shows{}, crosses{};
    scan(planes, first, end, stride_, [&](size_t cell, FourFlags inside, Four depth) {
        depth = greatest_of(least_of(depth, Four{} + high.z), Four{} + low.z);
        shows |= inside & (depth + slack > load_four(&depths_[cell]));
        const Four lead = depth - load_four(&crossings_[cell]);
        crosses |= inside & (lead < level) & (lead > -level);
    });
    const float length = std::max(high.x - low.x, high.y - low.y);
    const bool is_sampled = length < LONG_CELLS ||
                            std::abs(cross_2d(corners[1] - corners[0], corners[2] - corners[0])) > THIN_CELLS * length;
    return {bits_of(shows) != 0, bits_of(crosses) != 0, is_sampled};
}

bool DepthGrid::covers(vec2 point) const {
    const ivec2 first = glm::clamp(point, vec2(0), vec2(size_ - 2));
    const float* cell = &depths_[first.y * stride_ + first.x];
    return std::min({cell[0], cell[1], cell[stride_], cell[stride_ + 1]}) > NOTHING;
}

}  // namespace ramptoon
