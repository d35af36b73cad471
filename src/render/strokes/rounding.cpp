// A contour on a rounded surface is moved out to that surface's own profile, and runs square to its normal. Any other
// edge curves into the one that carries it on. The shape alone decides both, since authors bend normals for the
// shading.
#include "render/strokes/rounding.h"

namespace ramptoon {
namespace {

// Cosines of the angle by which an edge or a triangle misses the smooth shape: an octagon is a circle, and a pentagon
// has corners.
constexpr float ROUND_COSINE = 0.89f, CORNER_COSINE = 0.8f;
// An edge curves only if what follows it is not much shorter, or a box would swell to meet its bevels.
constexpr float BEVEL_SHARE = 0.08f, EQUAL_SHARE = 0.35f;
constexpr int MOST_SPOKES = 32;

constexpr float HOP_SINE = 0.07f;  // 4 degrees
constexpr float LEAST_HOP_UNITS = 30, MOST_JUMP_UNITS = 2.5f;

/// The edges at a vertex, in order round it, as far as the shading is smooth.
struct Spokes {
    std::array<vec3, MOST_SPOKES> vectors;
    int count = 0;
    bool is_closed = false;
    std::array<int, 2> ends{};  // the half-edges at which an open fan stops

    [[nodiscard]] std::span<const vec3> all() const { return std::span(vectors).first(count); }
};

int next_edge(int edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
int previous_edge(int edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

class Rounder {
public:
    explicit Rounder(const Sight& sight) : sight_(sight), edges_(*sight.frame.edges) {}

    [[nodiscard]] vec3 start_of(int edge) const { return sight_.position(sight_.triangle(edge / 3).corners[edge % 3]); }
    [[nodiscard]] bool is_hard(int edge) const { return edges_.twins[edge] < 0 || edges_.creases[edge] > 0; }

    /// Round the start of a half-edge.
    [[nodiscard]] Spokes spokes_at(int edge) const {
        int first = edge;
        for (int i = 0; i < MOST_SPOKES && !is_hard(first); ++i) {
            first = next_edge(edges_.twins[first]);
            if (first == edge) break;
        }
        const vec3 hub = start_of(edge);
        Spokes spokes;
        spokes.ends = {first, NONE};
        for (int leaving = first; spokes.count + 1 < MOST_SPOKES && !spokes.is_closed;) {
            spokes.vectors[spokes.count++] = start_of(next_edge(leaving)) - hub;
            const int arriving = previous_edge(leaving);
            if (is_hard(arriving)) {
                spokes.vectors[spokes.count++] = start_of(arriving) - hub;
                spokes.ends[1] = arriving;
                break;
            }
            leaving = edges_.twins[arriving];
            spokes.is_closed = leaving == first;
        }
        return spokes;
    }

    /// What carries on a hard edge at one end: the only other one there, if there is just one.
    [[nodiscard]] vec3 hard_sequel(const Spokes& spokes, int edge) const {
        if (spokes.ends[1] == NONE) return vec3(0);
        const bool is_first = spokes.ends[0] == edge;
        const int twin = edges_.twins[edge];
        const int other_twin = edges_.twins[spokes.ends[is_first ? 1 : 0]];
        const bool are_alone = twin < 0
                                   ? other_twin < 0
                                   : spokes_at(is_first ? next_edge(twin) : twin).ends[is_first ? 0 : 1] == other_twin;
        return are_alone ? spokes.vectors[is_first ? spokes.count - 1 : 0] : vec3(0);
    }

private:
    const Sight& sight_;
    const MeshEdges& edges_;
};

vec3 straightest_sequel(const Spokes& spokes, vec3 chord) {
    return std::ranges::min(spokes.all(), {}, [&](vec3 spoke) { return glm::dot(unit_or(spoke, vec3(0)), chord); });
}

/// The direction in which a curve leaves along `chord`, having come in along `sequel`, with the chord's length.
vec3 tangent_between(vec3 chord, vec3 sequel) {
    const float length = glm::length(chord);
    const vec3 tangent = unit_or(unit_or(chord, vec3(0)) - unit_or(sequel, vec3(0)), vec3(0)) * length;
    const float share = glm::smoothstep(CORNER_COSINE, ROUND_COSINE, glm::dot(tangent, chord) / (length * length)) *
                        glm::smoothstep(BEVEL_SHARE, EQUAL_SHARE, glm::length(sequel) / length);
    return glm::mix(chord, tangent, share);
}

/// The surface's normal, and how round the surface is there, from 0 to 1. The weights are exact on a ball: Max,
/// "Weights for Computing Vertex Normals from Facet Normals" (1999).
vec4 fit_normal(const Spokes& spokes) {
    const int triangles = spokes.count - (spokes.is_closed ? 0 : 1);
    std::array<vec3, MOST_SPOKES> normals;
    vec3 sum(0);
    for (int i = 0; i < triangles; ++i) {
        const vec3 a = spokes.vectors[i], b = spokes.vectors[(i + 1) % spokes.count];
        normals[i] = glm::cross(a, b);
        sum += normals[i] / std::max(glm::dot(a, a) * glm::dot(b, b), 1e-30f);
    }
    const vec3 normal = unit_or(sum / std::max(std::abs(sum.x) + std::abs(sum.y) + std::abs(sum.z), 1e-30f), vec3(0));
    float least = 1;
    for (int i = 0; i < triangles; ++i) least = std::min(least, glm::dot(normal, unit_or(normals[i], normal)));
    return {normal, glm::smoothstep(CORNER_COSINE, ROUND_COSINE, least)};
}

float reach_along(const Spokes& spokes, vec3 direction) {
    float reach = 0;
    for (vec3 spoke : spokes.all()) reach = std::max(reach, glm::dot(spoke, direction));
    return reach;
}

/// How far the surface rises past a vertex before it turns out of sight, taking it for an arc along the view.
float rise_to_profile(const Spokes& spokes, vec3 normal, vec3 view) {
    const float tilt = glm::dot(normal, view);
    const vec3 onwards = unit_or(view - normal * tilt, vec3(0)) * (tilt > 0 ? -1.0f : 1.0f);
    float curvature = 0;
    float weights = 1e-20f;
    for (vec3 spoke : spokes.all()) {
        const float square = std::max(glm::dot(spoke, spoke), 1e-30f);
        const float ahead = std::max(glm::dot(spoke, onwards), 0.0f);
        const float weight = ahead * ahead / square * (ahead * ahead / square) * (ahead * ahead / square);
        curvature += weight * -2 * glm::dot(normal, spoke) / square;
        weights += weight;
    }
    const float farthest = std::min(0.7f * reach_along(spokes, onwards), 1.5f * reach_along(spokes, -onwards));
    return std::abs(tilt) / 2 * std::min(std::abs(tilt) / std::max(curvature / weights, 1e-20f), farthest);
}

/// One end of a curve, in pixels.
struct CurveEnd {
    vec2 offset{0};
    vec2 turn{0};         // of the tangent from the chord, as the edge that carries it on would have it
    vec2 outward{0};      // the unit normal
    float roundness = 0;  // how far that decides the tangent instead
};

CurveEnd end_of(const Sight& sight, int edge, bool at_start, bool is_contour) {
    const Rounder rounder(sight);
    const int leaving = at_start ? edge : next_edge(edge);
    const vec3 hub = rounder.start_of(leaving);
    const vec3 chord = rounder.start_of(at_start ? next_edge(edge) : edge) - hub;
    if (!(glm::dot(chord, chord) > 0)) return {};
    const Seen seen = sight.see(hub);
    auto on_screen = [&](vec3 step) {
        const vec3 change = sight.see(hub + step).scaled - seen.scaled;
        return (vec2(change) - seen.pixel() * change.z) / seen.scaled.z;
    };
    const Spokes spokes = rounder.spokes_at(leaving);
    const bool is_hard = rounder.is_hard(edge);
    const vec3 sequel = is_hard ? rounder.hard_sequel(spokes, edge) : straightest_sequel(spokes, chord);
    CurveEnd end{.turn = on_screen(tangent_between(chord, sequel) - chord)};
    if (is_hard || !is_contour) return end;

    const vec4 fit = fit_normal(spokes);
    const vec3 view = sight.towards_eye(hub);
    const vec3 outward = unit_or(vec3(fit) - view * glm::dot(vec3(fit), view), vec3(0));
    const float length = glm::length(chord);
    const vec2 across = on_screen(glm::cross(view, outward) * length);
    end.offset = on_screen(outward * (fit.w * rise_to_profile(spokes, fit, view)));
    end.outward = unit_2d({across.y, -across.x});
    end.roundness = fit.w * glm::smoothstep(BEVEL_SHARE, EQUAL_SHARE, reach_along(spokes, -chord / length) / length);
    return end;
}

/// Of the tangent at an end from the chord, which leaves that end.
vec2 turn_at(const CurveEnd& end, vec2 chord) {
    const vec2 square_to_normal = -end.outward * glm::dot(end.outward, chord);
    const float cosine = glm::length(chord + square_to_normal) / std::max(glm::length(chord), 1e-9f);
    return glm::mix(end.turn, square_to_normal, end.roundness * glm::smoothstep(CORNER_COSINE, ROUND_COSINE, cosine));
}

Bend own_bend(const Sight& sight, int edge, bool is_contour) {
    const CurveEnd start = end_of(sight, edge, true, is_contour);
    const CurveEnd end = end_of(sight, edge, false, is_contour);
    const ivec3 t = sight.triangle(edge / 3).corners;
    const vec2 chord =
        sight.vertex(t[(edge + 1) % 3]).pixel() + end.offset - sight.vertex(t[edge % 3]).pixel() - start.offset;
    return {{start.offset, glm::mix(start.offset, end.offset, 1 / 3.0f) + turn_at(start, chord) / 3.0f,
             glm::mix(end.offset, start.offset, 1 / 3.0f) + turn_at(end, -chord) / 3.0f, end.offset}};
}

/// As a triangle passes edge-on, a contour hops from its longest side to the other two. This is the share of their
/// bends that all three keep, so that the line does not jump where those disagree.
float share_near_hop(const Sight& sight, int triangle) {
    const ivec3 t = sight.triangle(triangle).corners;
    const float tilt = std::abs(glm::dot(sight.normal(triangle), sight.towards_eye(sight.position(t.x))));
    if (tilt >= HOP_SINE || !sight.is_on_grid(triangle)) return 1;
    const std::array corners{sight.vertex(t.x).pixel(), sight.vertex(t.y).pixel(), sight.vertex(t.z).pixel()};
    auto side_length = [&](int i) { return glm::distance(corners[i], corners[(i + 1) % 3]); };
    const int longest = std::ranges::max({0, 1, 2}, {}, side_length);
    if (side_length(longest) < LEAST_HOP_UNITS * sight.unit) return 1;
    // On a surface that is round and convex, both ways follow its one profile.
    auto is_round_at = [&](int corner) {
        const Spokes spokes = Rounder(sight).spokes_at(3 * triangle + corner);
        const vec4 fit = fit_normal(spokes);
        return fit.w == 1 &&
               std::ranges::all_of(spokes.all(), [&](vec3 spoke) { return glm::dot(spoke, vec3(fit)) < 0; });
    };
    if (std::ranges::all_of(std::array{0, 1, 2}, is_round_at)) return 1;
    const vec2 from = corners[longest], to = corners[(longest + 1) % 3];
    const Bend whole = own_bend(sight, 3 * triangle + longest, true);
    float jump = 0;
    for (int side : {(longest + 1) % 3, (longest + 2) % 3}) {
        const Bend part = own_bend(sight, 3 * triangle + side, true);
        for (float share : {0.0f, 0.5f, 1.0f}) {
            const vec2 step = part.at(share) - whole.at(nearest_share(
                                                   from, to, glm::mix(corners[side], corners[(side + 1) % 3], share)));
            jump = std::max(jump, std::abs(cross_2d(step, unit_2d(to - from))));
        }
    }
    return glm::mix(MOST_JUMP_UNITS / std::max(jump / sight.unit, MOST_JUMP_UNITS), 1.0f, tilt / HOP_SINE);
}

}  // namespace

Bend bend_of(const Sight& sight, int edge, bool is_contour) {
    Bend bend = own_bend(sight, edge, is_contour);
    if (!std::isfinite(glm::length(bend.offsets[1]) + glm::length(bend.offsets[2]))) return {};
    if (!is_contour) return bend;
    const float share =
        std::min(share_near_hop(sight, edge / 3), share_near_hop(sight, sight.frame.edges->twins[edge] / 3));
    for (vec2& offset : bend.offsets) offset *= share;
    return bend;
}

}  // namespace ramptoon
