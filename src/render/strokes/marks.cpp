#include "render/strokes/marks.h"

namespace ramptoon {
namespace {

/// Of a triangle's half-edge and its twin, at which the surface folds over.
bool is_nearer_side(const Sight& sight, int edge, int twin) {
    const bool is_front = sight.shows_front(edge / 3);
    const int front = is_front ? edge : twin;
    const int back = is_front ? twin : edge;
    auto corner = [&](int of, int step) { return sight.position(sight.triangle(of / 3).corners[(of + step) % 3]); };
    const vec3 beyond = corner(back, 2) - corner(front, 0);
    constexpr float BACK_TO_BACK = 1e-3f;  // two such are taken for a ridge
    const bool is_ridge = glm::dot(sight.normal(front / 3), beyond) <= BACK_TO_BACK * glm::length(beyond);
    return is_ridge == is_front;
}

bool asks_for_seam(const Material& material, const Material& other, int crease_degrees) {
    return (asks_for(material, LINE_CREASES) && static_cast<float>(crease_degrees) >= material.crease_angle) ||
           (asks_for(material, LINE_BORDERS) && other.inner_line_width > 0 && other.line_id != material.line_id);
}

}  // namespace

void add_edge_marks(const Sight& sight, int triangle, std::vector<Mark>& marks) {
    const MeshEdges& edges = *sight.frame.edges;
    const Material& material = sight.material(triangle);
    for (int corner = 0; corner < 3; ++corner) {
        const int edge = 3 * triangle + corner;
        const int twin = edges.twins[edge];
        auto add = [&](Mark::Kind kind, bool is_inner) {
            marks.push_back({kind, triangle, mat3(1)[corner], mat3(1)[(corner + 1) % 3], is_inner, edge});
        };
        if (twin == MeshEdges::COLLAPSED) continue;
        if (twin == NONE || sight.cover(twin / 3) == COVER_NONE) {
            const bool is_inner = asks_for(material, twin == NONE ? LINE_EDGES : LINE_CUTOUTS);
            if (is_inner || has_stroked_outline(sight, material)) add(Mark::Kind::OpenEdge, is_inner);
            continue;
        }
        const int other = twin / 3;
        const bool goes_on = sight.is_drawn(other) && sight.shows_front(other) == sight.shows_front(triangle);
        if (goes_on && edges.creases[edge] == 0 && &sight.material(other) == &material) continue;
        const bool is_inner = asks_for_seam(material, sight.material(other), edges.creases[edge]);
        if (goes_on) {
            if (is_inner && (edge < twin || !asks_for_seam(sight.material(other), material, edges.creases[edge])))
                add(Mark::Kind::OnSurface, true);
        } else if ((is_inner || has_stroked_outline(sight, material)) &&
                   (!sight.is_drawn(other) || is_nearer_side(sight, edge, twin))) {
            add(Mark::Kind::Contour, is_inner);
        }
    }
}

}  // namespace ramptoon
