#include "render/strokes/sight.h"

#include "core/fail.h"
#include "core/parallel.h"

namespace ramptoon {
namespace {

constexpr size_t ITEMS_A_TASK = 2048;
// Triangles that are tried. Only a file made to hang a renderer uses these up.
constexpr int64_t SPARE_TRIES = 500'000'000, SPARE_TRIES_A_TRIANGLE = 1000;

// All in units.
constexpr float OVERLAP = 0.003f;       // of neighbouring triangles, so that no line shows between them
constexpr float EDGE_ON_WIDTH = 0.05f;  // a triangle that is thinner, and seen from the side, counts as turned away

constexpr float EDGE_ON_COSINE = 1e-3f;

constexpr float GRID_UNITS = 3;         // a cell's side
constexpr float FARTHEST_CELL = 20000;  // past which floats are too coarse for the grid
constexpr double CELLS_A_TRY = 4;
constexpr int BANDS = 12;

/// The line from one point on screen to another, as Seen::scaled, moved out a little. Floats would be too coarse.
vec3 side_through(dvec3 from, dvec3 to, float overlap) {
    const dvec3 side = glm::cross(from, to);
    return vec3(side * (1 / (std::abs(side.x) + std::abs(side.y) + 1e-100))) + vec3(0, 0, overlap);
}

}  // namespace

Sight::Sight(const Frame& frame, std::stop_token stop)
    : frame(frame),
      data(bind(frame, [&](const Block& block) { return held_.emplace_back(block).memory.get(); })),
      kernels(*usable_kernels().front()),
      look_pixel(static_cast<float>(data.size.y) / LOOK_HEIGHT_PIXELS),
      unit(std::max(look_pixel, 0.4f)),
      stop_(std::move(stop)),
      bounds_(screen_bounds()),
      grid_(ivec2(to_grid(bounds_.high)) + 2,
            (data.camera.orthographic != 0 ? vec2(0, 1) : vec2(1, 0)) * (GRID_UNITS * unit / data.camera.focal)),
      vertices_(data.vertex_count),
      grid_points_(data.vertex_count),
      sides_(data.triangle_count),
      allowance_(SPARE_TRIES + SPARE_TRIES_A_TRIANGLE * data.triangle_count) {
    parallel_ranges(vertices_.size(), ITEMS_A_TASK, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Seen seen = vertices_[i] = see(data.positions[i].v);
            const vec2 cell = to_grid(seen.pixel());
            const bool fits = seen.depth > data.camera.near && std::abs(cell.x) + std::abs(cell.y) < FARTHEST_CELL;
            grid_points_[i] = {fits ? cell : vec2(HUGE_FLOAT),
                               data.camera.orthographic != 0 ? -seen.depth : 1 / seen.depth, data.positions[i].v.w};
        }
    });
    draw_grid();
    facets_ = parallel_collect<Facet>(sides_.size(), ITEMS_A_TASK, [&](size_t begin, size_t end, auto& facets) {
        facets.reserve((end - begin) / 2);
        for (auto number = static_cast<int>(begin); number < static_cast<int>(end); ++number) {
            if (!is_drawn(number)) continue;
            const DepthGrid::Verdict verdict =
                is_on_grid(number) ? grid_.test(on_grid(number)) : DepthGrid::Verdict{true, true, false};
            if (!verdict.may_show && material(number).through_hair <= 0) continue;
            if (is_on_grid(number) || !is_out_of_view(number)) facets.push_back(facet_of(number, verdict));
        }
    });
    std::vector<Rect> rects(facets_.size());
    std::ranges::transform(facets_, rects.begin(), &Facet::rect);
    tree_ = BoxTree(rects, data.size);
}

/// It starts at a whole cell, so that the samples stay where they are as the model moves.
Rect Sight::screen_bounds() const {
    const Rect followed{vec2(-PAST_FRAME * unit), vec2(data.size) + PAST_FRAME * unit};
    Box box;
    for (int corner = 0; corner < 8 && data.bvh_node_count > 0; ++corner) {
        const Seen seen = see(
            glm::mix(data.bvh_nodes[0].low, data.bvh_nodes[0].high, glm::bvec3(corner & 1, corner & 2, corner & 4)));
        if (!(seen.depth > data.camera.near && std::isfinite(glm::length(seen.pixel())))) return followed;
        box.add(vec3(seen.pixel(), 0));
    }
    const float cell = GRID_UNITS * unit;
    const vec2 low = glm::clamp((glm::floor(vec2(box.low) / cell) - 1.0f) * cell, followed.low, followed.high);
    return {low, glm::clamp(vec2(box.high) + cell, low, followed.high)};
}

vec2 Sight::to_grid(vec2 pixel) const { return (pixel - bounds_.low) * (1 / (GRID_UNITS * unit)); }

DepthGrid::Corners Sight::on_grid(int number) const {
    const ivec3 t = triangle(number).corners;
    return {grid_points_[t.x], grid_points_[t.y], grid_points_[t.z]};
}

uint8_t Sight::sides_of(int number) const {
    const auto [a, b, c] = on_grid(number);
    const bool fits = std::max({a.x, b.x, c.x}) < HUGE_FLOAT;
    const float area = fits ? cross_2d(b - a, c - a) : 0;
    const vec2 extent = glm::abs(b - a) + glm::abs(c - a);
    bool is_front = area < 0;
    bool is_edge_on = false;
    if (!fits || std::abs(area) * GRID_UNITS <= EDGE_ON_WIDTH * (extent.x + extent.y)) {
        const float cosine = glm::dot(normal(number), towards_eye(position(triangle(number).corners.x)));
        is_edge_on = std::abs(cosine) <= (fits ? EDGE_ON_COSINE : 0);
        is_front = cosine > 0 && !is_edge_on;
    }
    const Material& its = material(number);
    const bool is_drawn =
        (is_front | (its.double_sided != 0 && !is_edge_on)) & (cover(number) != COVER_NONE && its.is_ground == 0);
    return (is_front ? FRONT : 0) | (is_drawn ? DRAWN : 0) | (fits ? ON_GRID : 0);
}

bool Sight::is_out_of_view(int number) const {
    const ivec3 t = triangle(number).corners;
    const std::array corners{vertices_[t.x], vertices_[t.y], vertices_[t.z]};
    auto leaves_out = [&](vec3 side) {
        return std::ranges::all_of(corners, [&](const Seen& seen) { return glm::dot(side, seen.scaled) < 0; });
    };
    return std::ranges::max(corners, {}, &Seen::depth).depth <= data.camera.near ||
           std::ranges::any_of(view_sides(), leaves_out);
}

std::array<vec3, 4> Sight::view_sides() const {
    const float margin = PAST_FRAME * unit;
    const vec2 far_corner = vec2(data.size) + margin;
    return {{{1, 0, margin}, {0, 1, margin}, {-1, 0, far_corner.x}, {0, -1, far_corner.y}}};
}

void Sight::draw_grid() {
    const int band_rows = grid_.rows() / BANDS + 1;
    using ByBand = std::array<std::vector<int>, BANDS>;
    std::vector<ByBand> solids((sides_.size() + ITEMS_A_TASK - 1) / ITEMS_A_TASK);
    parallel_ranges(sides_.size(), ITEMS_A_TASK, [&](size_t begin, size_t end) {
        const vec2 last_cell = to_grid(bounds_.high);
        double cells = 0;
        for (auto number = static_cast<int>(begin); number < static_cast<int>(end); ++number) {
            sides_[number] = sides_of(number);
            if (!is_drawn(number) || !is_on_grid(number)) continue;
            const auto [a, b, c] = on_grid(number);
            const vec2 low = glm::max(vec2(glm::min(glm::min(a, b), c)), 0.0f),
                       high = glm::min(vec2(glm::max(glm::max(a, b), c)), last_cell);
            cells += std::max(high.x - low.x, 0.0f) * std::max(high.y - low.y, 0.0f);
            if (cover(number) != COVER_SOLID) continue;
            const int first = ceiling_of(low.y);
            const int end_row = ceiling_of(high.y);
            for (int band = first / band_rows; first < end_row && band * band_rows < end_row; ++band)
                solids[begin / ITEMS_A_TASK][band].push_back(number);
        }
        spend(static_cast<int64_t>(cells / CELLS_A_TRY));
    });
    parallel_for(BANDS, [&](size_t band) {
        const ivec2 rows = glm::min(ivec2(band, band + 1) * band_rows, grid_.rows());
        for (const ByBand& lists : solids) {
            for (int number : lists[band]) grid_.draw(on_grid(number), number, rows);
        }
    });
    grid_.find_crossings([&](int number) { return on_grid(number); });
}

Facet Sight::facet_of(int number, DepthGrid::Verdict verdict) const {
    const ivec3 t = triangle(number).corners;
    const bool is_front = shows_front(number);
    const Seen &a = vertices_[t.x], &b = vertices_[is_front ? t.z : t.y], &c = vertices_[is_front ? t.y : t.z];
    const float nearest = std::min({a.depth, b.depth, c.depth});
    const vec3 corner = position(t.x);
    const vec3 towards = normal(number) * (is_front ? 1.0f : -1.0f);
    const vec3 size = glm::abs(corner) + glm::abs(position(t.y) - corner) + glm::abs(position(t.z) - corner);
    Rect rect = bounds_;
    if (nearest > data.camera.near)
        rect = {glm::min(glm::min(a.pixel(), b.pixel()), c.pixel()) - OVERLAP,
                glm::max(glm::max(a.pixel(), b.pixel()), c.pixel()) + OVERLAP};
    // A facet that is not solid hides nothing by itself.
    const bool is_solid = cover(number) == COVER_SOLID;
    const float skin = is_solid ? glm::dot(size, vec3(PLANE_ROUNDING)) : HUGE_FLOAT;
    auto side = [&](const Seen& from, const Seen& to) {
        return vec4(side_through(from.scaled, to.scaled, OVERLAP * unit), skin);
    };
    return {vec4(towards, -glm::dot(towards, corner)),
            {side(a, b), side(b, c), side(c, a)},
            rect,
            nearest,
            std::max({a.depth, b.depth, c.depth}),
            piece(number),
            number,
            is_solid,
            verdict.may_cross || !verdict.is_sampled,
            verdict.is_sampled};
}

mat3 Sight::corners(int number) const {
    const ivec3 t = triangle(number).corners;
    return {position(t.x), position(t.y), position(t.z)};
}

vec3 Sight::normal(int number) const {
    const ivec3 t = triangle(number).corners;
    return unit_or(glm::cross(position(t.y) - position(t.x), position(t.z) - position(t.x)), vec3(0));
}

float Sight::opacity(int number, vec3 weights) const {
    float alpha = 1;
    if (cover(number) != COVER_SOLID) kernels.alphas(data, number, &weights, 1, &alpha);
    if (cover(number) == COVER_CUT) return alpha >= material(number).alpha_cutoff ? 1 : 0;
    return std::clamp(alpha, 0.0f, 1.0f);
}

float Sight::opacity(const Layer& layer) const {
    if (layer.facet->is_solid) return 1;
    const ivec3 t = triangle(layer.facet->triangle).corners;
    const vec3 a = position(t.x) - layer.position, b = position(t.y) - layer.position,
               c = position(t.z) - layer.position;
    const vec3 areas =
        glm::abs(vec3(layer.facet->plane) * mat3(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b))) + 1e-30f;
    return opacity(layer.facet->triangle, areas / (areas.x + areas.y + areas.z));
}

vec3 Sight::towards_eye(vec3 position) const {
    return data.camera.orthographic != 0 ? data.camera.back : unit_or(data.camera.eye - position, data.camera.back);
}

void Sight::spend(int64_t work) const {
    stop_if_asked(stop_);
    allowance_ -= work;
    if (allowance_ < 0)
        fail(ErrorKind::OverLimit,
             "thousands of surfaces lie over one another, which passes the limit on work for lines");
}

}  // namespace ramptoon
