#include "output/svg_path.h"

#include <fmt/core.h>

#include <map>

namespace ramptoon {
namespace {

constexpr float STROKE_TOLERANCE = 0.08f, TRACED_TOLERANCE = 0.2f;  // pixels
constexpr float JOINT_COSINE = 0.85f;  // at a sharper turn, a stroke's outline starts afresh with a round end

std::string pair_text(vec2 point) { return fmt::format("{:.2f} {:.2f}", point.x, point.y); }

/// Curves from the first point through the rest. It tries one, and halves it if it misses any, much as in
/// Schneider, "An Algorithm for Automatically Fitting Digitized Curves" (1990).
void add_curves(std::span<const vec2> points, vec2 leaving, vec2 arriving, float tolerance, std::string& path) {
    const vec2 from = points.front(), to = points.back();
    if (points.size() == 2) {
        path += "L" + pair_text(to);
        return;
    }
    std::vector<float> along(points.size());
    for (size_t i = 1; i < points.size(); ++i) along[i] = along[i - 1] + glm::distance(points[i - 1], points[i]);
    const vec2 first = from + leaving * (along.back() / 3), second = to - arriving * (along.back() / 3);
    auto curve_at = [&](float t) {
        return glm::mix(glm::mix(glm::mix(from, first, t), glm::mix(first, second, t), t),
                        glm::mix(glm::mix(first, second, t), glm::mix(second, to, t), t), t);
    };
    bool fits = true;
    for (size_t i = 1; fits && i + 1 < points.size(); ++i) {
        const float t = along[i] / std::max(along.back(), 1e-9f);
        const vec2 before = curve_at(t - 0.02f), after = curve_at(t + 0.02f);
        fits = glm::distance(glm::mix(before, after, nearest_share(before, after, points[i])), points[i]) <= tolerance;
    }
    if (fits) {
        path += fmt::format("C{} {} {}", pair_text(first), pair_text(second), pair_text(to));
        return;
    }
    const size_t middle = points.size() / 2;
    const vec2 through = unit_2d(points[middle + 1] - points[middle - 1]);
    add_curves(points.first(middle + 1), leaving, through, tolerance, path);
    add_curves(points.subspan(middle), through, arriving, tolerance, path);
}

void add_curves(std::span<const vec2> points, float tolerance, std::string& path) {
    add_curves(points, unit_2d(points[1] - points[0]), unit_2d(points.back() - points[points.size() - 2]), tolerance,
               path);
}

void add_smooth_stretch(std::span<const StrokePoint> points, std::string& path) {
    std::vector<vec2> left, right;
    for (size_t i = 0; i < points.size(); ++i) {
        const vec2 before = unit_2d(points[i].at - points[i == 0 ? 0 : i - 1].at);
        const vec2 after = unit_2d(points[std::min(i + 1, points.size() - 1)].at - points[i].at);
        const vec2 aside = unit_2d({before.y + after.y, -before.x - after.x}) * (points[i].width / 2);
        left.push_back(points[i].at + aside);
        right.push_back(points[i].at - aside);
    }
    std::ranges::reverse(right);
    auto add_cap = [&](const StrokePoint& end, vec2 to) {
        path += fmt::format("A{} 0 0 1 {}", pair_text(vec2(std::max(end.width / 2 - 0.01f, 0.01f))), pair_text(to));
    };
    path += "M" + pair_text(left.front());
    add_curves(left, STROKE_TOLERANCE, path);
    add_cap(points.back(), right.front());
    add_curves(right, STROKE_TOLERANCE, path);
    add_cap(points.front(), left.front());
    path += "Z";
}

}  // namespace

std::string stroke_path(std::span<const StrokePoint> points) {
    std::string path;
    for (size_t first = 0, last = 1; last < points.size(); ++last) {
        if (last + 1 < points.size() && straightness(points, last) > JOINT_COSINE) continue;
        add_smooth_stretch(points.subspan(first, last - first + 1), path);
        first = last;
    }
    return path;
}

/// Marching squares. An edge of the grid is named by its two ends, the inked one first.
std::string coverage_path(std::span<const uint8_t> coverage, ivec2 size, ivec2 corner) {
    constexpr float HALF = 127.5f;
    using GridEdge = std::array<int, 4>;
    auto value = [&](ivec2 at) {
        return glm::clamp(at, ivec2(0), size - 1) == at
                   ? static_cast<float>(coverage[size_t{1} * at.y * size.x + at.x]) - HALF
                   : -HALF;
    };
    std::map<GridEdge, GridEdge> next;
    for (int y = -1; y < size.y; ++y) {
        for (int x = -1; x < size.x; ++x) {
            const std::array<ivec2, 4> ring{{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}};
            for (size_t i = 0; i < 4; ++i) {
                if (value(ring[i]) < 0 || value(ring[(i + 1) % 4]) > 0) continue;
                size_t clear = (i + 1) % 4;
                while (value(ring[(clear + 1) % 4]) < 0) clear = (clear + 1) % 4;
                next[{ring[i].x, ring[i].y, ring[(i + 1) % 4].x, ring[(i + 1) % 4].y}] = {
                    ring[(clear + 1) % 4].x, ring[(clear + 1) % 4].y, ring[clear].x, ring[clear].y};
            }
        }
    }
    std::string path;
    while (!next.empty()) {
        std::vector<vec2> points;
        for (auto edge = next.begin(); edge != next.end(); edge = next.find(next.extract(edge).mapped())) {
            const ivec2 inked(edge->first[0], edge->first[1]), clear(edge->first[2], edge->first[3]);
            points.push_back(vec2(corner) + 0.5f +
                             glm::mix(vec2(inked), vec2(clear), value(inked) / (value(inked) - value(clear))));
        }
        points.push_back(points.front());
        path += "M" + pair_text(points.front());
        add_curves(points, TRACED_TOLERANCE, path);
        path += "Z";
    }
    return path;
}

}  // namespace ramptoon
