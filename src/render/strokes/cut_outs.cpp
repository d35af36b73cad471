// Marching triangles, over a grid that is as fine as the picture needs. Bisection then puts each point on the true
// edge, so that a change of grid does not move the line.
#include "render/strokes/marks.h"

namespace ramptoon {
namespace {

constexpr float CELL_UNITS = 5;
constexpr unsigned MOST_CELLS = 512;  // along a side
constexpr int BISECTIONS = 5;
// A blend has an edge only where its alpha changes by about this much in a cell. A soft shadow or a blush has none.
constexpr float SOFT_STEP = 0.25f, HARD_STEP = 0.6f;

/// Weights in rows that fan out from the corner opposite the shortest side, which suits a long, thin triangle too.
struct Fan {
    ivec2 cells{0};
    std::vector<vec3> points;
};

Fan fan_over(const Sight& sight, int triangle) {
    const ivec3 t = sight.triangle(triangle).corners;
    const std::array seen{sight.vertex(t.x), sight.vertex(t.y), sight.vertex(t.z)};
    vec3 sides(HUGE_FLOAT);  // opposite each corner
    if (std::min({seen[0].depth, seen[1].depth, seen[2].depth}) > sight.data.camera.near) {
        for (int i = 0; i < 3; ++i) sides[i] = glm::distance(seen[(i + 1) % 3].pixel(), seen[(i + 2) % 3].pixel());
    }
    const int apex = sides.x <= std::min(sides.y, sides.z) ? 0 : sides.y <= sides.z ? 1 : 2;
    auto cells_along = [&](float pixels) {
        return std::bit_ceil(
            static_cast<unsigned>(std::min(float{MOST_CELLS}, std::ceil(pixels / (CELL_UNITS * sight.unit)))));
    };
    Fan fan{{cells_along(sides[apex]), cells_along(std::max({sides.x, sides.y, sides.z}))}, {}};
    fan.points.reserve(size_t{1} * (fan.cells.x + 1) * (fan.cells.y + 1));
    for (int row = 0; row <= fan.cells.y; ++row) {
        for (int column = 0; column <= fan.cells.x; ++column) {
            const vec2 at = vec2(column, row) / vec2(fan.cells);
            vec3& weights = fan.points.emplace_back();
            weights[apex] = 1 - at.y;
            weights[(apex + 1) % 3] = at.y * (1 - at.x);
            weights[(apex + 2) % 3] = at.y * at.x;
        }
    }
    return fan;
}

std::vector<float> alphas_at(const Sight& sight, int triangle, std::span<const vec3> points) {
    std::vector<float> alphas(points.size());
    sight.kernels.alphas(sight.data, triangle, points.data(), static_cast<int>(points.size()), alphas.data());
    return alphas;
}

/// Moves each solid point up to the edge between it and its clear one.
void bisect(const Sight& sight, int triangle, std::vector<vec3>& solid, std::vector<vec3>& clear) {
    std::vector<vec3> middles(solid.size());
    for (int round = 0; round <= BISECTIONS; ++round) {
        for (size_t i = 0; i < solid.size(); ++i) middles[i] = (solid[i] + clear[i]) / 2.0f;
        if (round == BISECTIONS) break;
        for (size_t i = 0; float alpha : alphas_at(sight, triangle, middles)) {
            (alpha >= sight.material(triangle).alpha_cutoff ? solid : clear)[i] = middles[i];
            ++i;
        }
    }
    solid = std::move(middles);
}

}  // namespace

void add_cut_out_marks(const Sight& sight, int triangle, std::vector<Mark>& marks) {
    const Material& material = sight.material(triangle);
    if (sight.cover(triangle) == COVER_SOLID || material.is_faint != 0 || !asks_for(material, LINE_CUTOUTS)) return;
    const Fan fan = fan_over(sight, triangle);
    const std::vector<float> alphas = alphas_at(sight, triangle, fan.points);
    sight.spend(std::ssize(alphas));

    // Two entries in these for each mark.
    std::vector<vec3> solid, clear;
    std::vector<float> steps;
    auto is_solid = [&](int point) { return alphas[point] >= material.alpha_cutoff; };
    auto march = [&](ivec3 cell) {
        for (bool leaving : {true, false}) {
            for (int i = 0; i < 3; ++i) {
                const int from = cell[i], to = cell[(i + 1) % 3];
                if (is_solid(from) != leaving || is_solid(to) == leaving) continue;
                solid.push_back(fan.points[leaving ? from : to]);
                clear.push_back(fan.points[leaving ? to : from]);
                steps.push_back(std::abs(alphas[from] - alphas[to]));
            }
        }
    };
    for (int row = 0; row < fan.cells.y; ++row) {
        for (int column = 0; column < fan.cells.x; ++column) {
            const int above = row * (fan.cells.x + 1) + column;
            const int below = above + fan.cells.x + 1;
            march({above, below, below + 1});
            if (row > 0) march({above, below + 1, above + 1});
        }
    }
    if (solid.empty()) return;
    bisect(sight, triangle, solid, clear);
    for (size_t i = 0; i < solid.size(); i += 2) {
        const float strength = sight.cover(triangle) == COVER_CUT
                                   ? 1
                                   : glm::smoothstep(SOFT_STEP, HARD_STEP, std::max(steps[i], steps[i + 1]));
        if (strength > 0) marks.push_back({Mark::Kind::CutOut, triangle, solid[i], solid[i + 1], true, NONE, strength});
    }
}

}  // namespace ramptoon
