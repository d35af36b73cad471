// Where two pieces pass through each other.
#include <optional>

#include "render/strokes/marks.h"

namespace ramptoon {
namespace {

// Surfaces that meet at a graze cross along a ragged line that no one would draw. So it thins away as the cosine
// between their normals goes from the first of these (41 degrees) to the second (18 degrees).
constexpr float CLEAR_CROSSING = 0.75f, GRAZING_CROSSING = 0.95f;

/// Two points of a triangle, as weights of its corners.
using Cut = std::array<vec3, 2>;

std::optional<Cut> cut_by(const mat3& corners, vec4 plane) {
    const vec3 heights = vec3(plane) * corners + plane.w;
    const glm::bvec3 above = glm::greaterThan(heights, vec3(0));
    if (above.x == above.y && above.y == above.z) return std::nullopt;
    const int lone = above.x == above.y ? 2 : above.x == above.z ? 1 : 0;
    auto towards = [&](int other) {
        return glm::mix(mat3(1)[lone], mat3(1)[other], heights[lone] / (heights[lone] - heights[other]));
    };
    return Cut{towards((lone + 1) % 3), towards((lone + 2) % 3)};
}

bool inks_crossing(const Sight& sight, const Facet& own, const Facet& other) {
    return asks_for(sight.material(own.triangle), LINE_INTERSECTIONS) && other.is_solid &&
           sight.material(other.triangle).inner_line_width > 0;
}

void add_crossing(const Sight& sight, const Facet& own, const Facet& other, std::vector<Mark>& marks) {
    const float cosine = std::abs(glm::dot(vec3(own.plane), vec3(other.plane)));
    if (cosine >= GRAZING_CROSSING) return;
    const mat3 own_corners = sight.corners(own.triangle), other_corners = sight.corners(other.triangle);
    const std::optional<Cut> on_own = cut_by(own_corners, other.plane);
    const std::optional<Cut> on_other = on_own ? cut_by(other_corners, own.plane) : std::nullopt;
    if (!on_own || !on_other) return;
    // Both cuts lie on one line, and the crossing is where they overlap.
    const auto [from, to] = *on_own;
    const vec3 start = own_corners * from;
    const vec3 run = own_corners * to - start;
    auto share_of = [&](vec3 weights) {
        return std::clamp(glm::dot(other_corners * weights - start, run) / std::max(glm::dot(run, run), 1e-30f), 0.0f,
                          1.0f);
    };
    const vec2 shares(share_of((*on_other)[0]), share_of((*on_other)[1]));
    if (shares.x == shares.y) return;
    marks.push_back({Mark::Kind::OnSurface, own.triangle, glm::mix(from, to, shares.x), glm::mix(from, to, shares.y),
                     true, NONE, 1 - glm::smoothstep(CLEAR_CROSSING, GRAZING_CROSSING, cosine)});
}

}  // namespace

void add_crossing_marks(const Sight& sight, const Facet& facet, Search& search, std::vector<Mark>& marks) {
    if (!facet.may_cross || sight.material(facet.triangle).inner_line_width <= 0) return;
    const std::span<const int> near = sight.facets_near(facet.rect, search);
    // Most fail one test or another, so they are sifted without branches.
    thread_local std::vector<const Facet*> others;
    others.resize(std::max(others.size(), near.size() + 1));
    size_t count = 0;
    for (int index : near) {
        const Facet& other = *(others[count] = &sight.facets()[index]);
        const bool is_mine = other.may_cross ? other.triangle < facet.triangle : !facet.is_sampled;
        count += int{is_mine} & int{other.piece != facet.piece} & int{other.nearest <= facet.farthest} &
                 int{other.farthest >= facet.nearest};
    }
    for (const Facet* each : std::span(others).first(count)) {
        const Facet& other = *each;
        const bool is_later = facet.triangle > other.triangle;
        const Facet &later = is_later ? facet : other, &earlier = is_later ? other : facet;
        if (inks_crossing(sight, later, earlier)) {
            add_crossing(sight, later, earlier, marks);
        } else if (inks_crossing(sight, earlier, later)) {
            add_crossing(sight, earlier, later, marks);
        }
    }
}

}  // namespace ramptoon
