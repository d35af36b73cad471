#include "render/strokes/fins.h"

#include <optional>

#include "render/strokes/cells.h"

namespace ramptoon {
namespace {

constexpr float FIN_OVERLAP = 0.3f;  // pixels by which a fin starts inside its triangle, so that no crack shows

/// Whether a stroke has curved so far from its edge between two points that the background would show.
bool has_fin(const StrokePoint& a, const StrokePoint& b) {
    auto is_adrift = [](const StrokePoint& point) {
        return glm::dot(point.on_mesh - point.at, point.inward) > std::max(point.width / 2 - 0.5f, 0.25f);
    };
    return b.edge != NONE && a.width + b.width > 0 && (is_adrift(a) || is_adrift(b));
}

/// As project.glsl gives it.
Float4 screen_point(const Camera& camera, vec2 pixel, float depth) {
    return {camera.orthographic != 0 ? vec4(pixel, 1 - depth / camera.far, 1)
                                     : vec4(pixel * depth, camera.near, depth)};
}

/// The line of a fin's outer side, positive on the fin, if that hides the point.
std::optional<vec3> side_hiding(const StrokePoint& point, const StrokePoint& a, const StrokePoint& b,
                                float pixel_size) {
    if (point.depth < std::max(a.depth, b.depth) + 4 * point.full_width * pixel_size) return std::nullopt;
    const float share = nearest_share(a.at, b.at, point.at);
    const vec3 side(b.inward, -glm::dot(glm::mix(a.at, b.at, share), b.inward));
    const float depth_in = glm::dot(side, vec3(point.at, 1));
    const bool hides =
        share > 0 && share < 1 && depth_in > b.width / 2 && depth_in < glm::dot(b.on_mesh - b.at, b.inward) + 1;
    return hides ? std::optional(side) : std::nullopt;
}

/// Adds the stretches of a stroke that show, each running on up to the side of the fin that ends it.
void add_showing(const Stroke& stroke, std::span<const std::optional<vec3>> sides, std::vector<Stroke>& strokes) {
    auto at_side = [&](size_t hidden, size_t shown) {
        const float under = glm::dot(*sides[hidden], vec3(stroke[hidden].at, 1));
        const float share = under / std::max(under - glm::dot(*sides[hidden], vec3(stroke[shown].at, 1)), under);
        StrokePoint point = stroke[hidden];
        point.at = glm::mix(point.at, stroke[shown].at, share);
        point.on_mesh = glm::mix(point.on_mesh, stroke[shown].on_mesh, share);
        return point;
    };
    for (size_t i = 0; i < stroke.size(); ++i) {
        if (sides[i]) continue;
        if (i == 0 || sides[i - 1]) strokes.emplace_back();
        if (i > 0 && sides[i - 1]) strokes.back().push_back(at_side(i - 1, i));
        strokes.back().push_back(stroke[i]);
        if (i + 1 < stroke.size() && sides[i + 1]) strokes.back().push_back(at_side(i + 1, i));
    }
}

}  // namespace

void trim_behind_fins(const Sight& sight, std::vector<Stroke>& strokes) {
    std::vector<const StrokePoint*> starts;
    std::vector<Rect> rects;
    for (const Stroke& stroke : strokes) {
        for (size_t i = 1; i < stroke.size(); ++i) {
            const StrokePoint &a = stroke[i - 1], &b = stroke[i];
            if (!has_fin(a, b) || glm::dot(b.on_mesh - b.at, b.inward) < b.width / 2) continue;
            starts.push_back(&a);
            rects.push_back({glm::min(glm::min(a.at, b.at), glm::min(a.on_mesh, b.on_mesh)) - 1.0f,
                             glm::max(glm::max(a.at, b.at), glm::max(a.on_mesh, b.on_mesh)) + 1.0f});
        }
    }
    if (rects.empty()) return;
    const CellLists cells(rects, sight.data.size, sight.unit);
    std::vector<Stroke> trimmed;
    std::vector<std::optional<vec3>> sides;
    for (const Stroke& stroke : strokes) {
        sides.clear();
        for (const StrokePoint& point : stroke) {
            std::optional<vec3>& side = sides.emplace_back();
            for (Word fin : cells.at(point.at)) {
                if (!side) side = side_hiding(point, starts[fin.v][0], starts[fin.v][1], sight.pixel_size(point.depth));
            }
        }
        add_showing(stroke, sides, trimmed);
    }
    strokes = std::move(trimmed);
}

void set_fins(const Sight& sight, std::span<const Stroke> strokes, Ink& ink) {
    std::vector<Triangle> fins;
    std::vector<Float4> points;
    std::vector<Rect> rects;
    for (const Stroke& stroke : strokes) {
        for (size_t i = 1; i < stroke.size(); ++i) {
            const StrokePoint &a = stroke[i - 1], &b = stroke[i];
            if (!has_fin(a, b)) continue;
            const Triangle& triangle = sight.triangle(b.triangle);
            const Triangle fin{
                {triangle.corners[b.edge % 3], triangle.corners[(b.edge + 1) % 3], triangle.corners[(b.edge + 2) % 3]},
                triangle_tag(material_index(triangle), COVER_SOLID)};
            auto add = [&](vec3 p, vec3 q, vec3 r) {
                if (cross_2d(q - p, r - p) > 0) std::swap(q, r);  // so that its front is seen
                fins.push_back(fin);
                rects.push_back({vec2(glm::min(glm::min(p, q), r)) - 0.5f, vec2(glm::max(glm::max(p, q), r)) + 0.5f});
                for (vec3 corner : {p, q, r}) points.push_back(screen_point(sight.data.camera, corner, corner.z));
            };
            const vec3 start(a.on_mesh + a.inward * FIN_OVERLAP, a.depth);
            add(start, {b.on_mesh + b.inward * FIN_OVERLAP, b.depth}, {b.at, b.depth});
            add(start, {b.at, b.depth}, {a.at, a.depth});
        }
    }
    if (!fins.empty()) ink.fin_cells = share(list_by_cell(rects, sight.data.size));
    ink.fins = share(std::move(fins));
    ink.fin_points = share(std::move(points));
}

}  // namespace ramptoon
