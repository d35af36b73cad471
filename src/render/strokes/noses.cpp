// From the front a nose has no contour, and an animator draws a short dash down its ridge.
#include "render/strokes/marks.h"

namespace ramptoon {
namespace {

// In the radii of the head.
constexpr float MIDLINE = 0.02f;
constexpr float LOWEST_TIP = -0.8f, HIGHEST_TIP = 0.1f;
constexpr float DASH_ABOVE = 0.1f, DASH_BELOW = 0.025f;

// Cosines. The dash needs a ridge, and gives way to the true contour as the head turns.
constexpr float FLAT_RIDGE = 0.93f, SHARP_RIDGE = 0.75f;
constexpr float TURNED_HEAD = 0.83f, FACING_HEAD = 0.91f;

/// An edge of a face that runs down its midline.
struct MidlineEdge {
    int edge;
    vec3 from;  // in the head's radii
    vec3 to;
};

std::vector<std::vector<MidlineEdge>> midlines_of(const Sight& sight) {
    std::vector<std::vector<MidlineEdge>> midlines(sight.data.model_count);
    for (const Facet& facet : sight.facets()) {
        const Material& material = sight.material(facet.triangle);
        const Head& head = sight.data.heads[material.owner];
        if (material.part != PART_FACE || head.radii.x <= 0 || !has_stroked_outline(sight, material)) continue;
        auto corner = [&](int i) {
            return (sight.position(sight.triangle(facet.triangle).corners[i % 3]) - head.centre) *
                   mat3(head.right, head.up, head.forward) / head.radii;
        };
        for (int i = 0; i < 3; ++i) {
            const vec3 from = corner(i), to = corner(i + 1);
            if (std::max(std::abs(from.x), std::abs(to.x)) < MIDLINE && to.y < from.y && from.z > 0)
                midlines[material.owner].push_back({3 * facet.triangle + i, from, to});
        }
    }
    return midlines;
}

}  // namespace

std::vector<Mark> nose_marks(const Sight& sight) {
    std::vector<Mark> marks;
    for (size_t model = 0; const std::vector<MidlineEdge>& midline : midlines_of(sight)) {
        const Head& head = sight.data.heads[model++];
        vec3 tip(0);
        for (const MidlineEdge& each : midline) {
            if (each.to.z > tip.z && each.to.y > LOWEST_TIP && each.to.y < HIGHEST_TIP) tip = each.to;
        }
        const float facing =
            glm::smoothstep(TURNED_HEAD, FACING_HEAD, glm::dot(sight.towards_eye(head.centre), head.forward));
        for (const auto& [edge, from, to] : midline) {
            const int twin = sight.frame.edges->twins[edge];
            const vec2 shares =
                glm::clamp((from.y - tip.y + vec2(-DASH_ABOVE, DASH_BELOW)) / (from.y - to.y), 0.0f, 1.0f);
            if (twin < 0 || tip.z <= 0 || shares.x >= shares.y) continue;
            const float ridge =
                1 - glm::smoothstep(SHARP_RIDGE, FLAT_RIDGE, glm::dot(sight.normal(edge / 3), sight.normal(twin / 3)));
            const vec3 start = mat3(1)[edge % 3], end = mat3(1)[(edge + 1) % 3];
            marks.push_back({Mark::Kind::Nose, edge / 3, glm::mix(start, end, shares.x), glm::mix(start, end, shares.y),
                             false, NONE, facing * ridge});
        }
    }
    return marks;
}

}  // namespace ramptoon
