#include "render/strokes/chaining.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/parallel.h"
#include "render/strokes/cells.h"

namespace ramptoon {
namespace {

constexpr float SAME_PLACE = 0.03f;  // pixels
constexpr float BRIDGED_UNITS = 2.5f;
constexpr float LEVEL_UNITS = 40;      // of depth, within which two ends may be of one line
constexpr float BRIDGE_COSINE = 0.7f;  // a gap is bridged only between ends that point at each other
constexpr float LEAST_SPACING = 1;     // units between points
constexpr float SMOOTHING_UNITS = 9;   // to each side
constexpr float EASING_UNITS = 20;
constexpr float SHARP_COSINE = 0.55f;
constexpr size_t CHAINS_A_TASK = 64;

/// End 2i is the start of stroke i, and 2i + 1 its finish.
struct End {
    vec2 on_mesh;
    vec2 heading;  // out of the stroke
    float depth;
    bool is_exposed;
};

/// A cost, and two ends.
using Join = std::tuple<float, int, int>;

void consider_join(const Sight& sight, std::span<const End> ends, int i, int j, float least_cosine,
                   std::vector<Join>& joins) {
    const End &a = ends[i], &b = ends[j];
    const float apart = glm::distance(a.on_mesh, b.on_mesh) / (BRIDGED_UNITS * sight.unit);
    const float cosine = -glm::dot(a.heading, b.heading);
    const bool are_level = std::abs(a.depth - b.depth) < LEVEL_UNITS * sight.unit * sight.pixel_size(a.depth);
    if (apart <= 1 && cosine >= least_cosine && (are_level || (a.is_exposed && b.is_exposed)))
        joins.emplace_back(apart / 4 - cosine - (a.is_exposed == b.is_exposed ? 1.0f : 0.0f), i, j);
}

/// The cheapest first. Empties the list.
void make_joins(std::vector<Join>& joins, std::vector<int>& partners) {
    std::ranges::sort(joins);
    for (auto [cost, i, j] : joins) {
        if (partners[i] != NONE || partners[j] != NONE) continue;
        partners[i] = j;
        partners[j] = i;
    }
    joins.clear();
}

/// Ends that are at one place join at any angle.
void join_touching(const Sight& sight, std::span<const End> ends, std::vector<int>& partners) {
    // A hash table of places, each with a list of the ends there.
    const size_t mask = std::bit_ceil(2 * ends.size()) - 1;
    std::vector<int> last(mask + 1, NONE), previous(ends.size());
    auto place_of = [&](int end) { return ivec2(ends[end].on_mesh * (1 / SAME_PLACE)); };
    for (int end = 0; end < std::ssize(ends); ++end) {
        const glm::uvec2 place = place_of(end);
        size_t slot = (place.x * 0x9e3779b97f4a7c15 + place.y * 0xc2b2ae3d27d4eb4f) >> 32 & mask;
        while (last[slot] != NONE && place_of(last[slot]) != place_of(end)) slot = (slot + 1) & mask;
        previous[end] = std::exchange(last[slot], end);
    }
    std::vector<Join> joins;
    for (int first : last) {
        for (int i = first; i != NONE; i = previous[i]) {
            for (int j = previous[i], tried = 0; j != NONE && tried < 8; j = previous[j], ++tried)
                consider_join(sight, ends, i, j, -2, joins);
        }
        if (!joins.empty()) make_joins(joins, partners);
    }
}

/// Those that are left join across a small gap, if they point at each other.
void join_near(const Sight& sight, std::span<const End> ends, std::vector<int>& partners) {
    std::vector<int> loose;
    std::vector<Rect> rects;
    for (int end = 0; end < std::ssize(ends); ++end) {
        if (partners[end] != NONE) continue;
        loose.push_back(end);
        rects.push_back(Rect::around(ends[end].on_mesh, ends[end].on_mesh, BRIDGED_UNITS * sight.unit));
    }
    const CellLists cells(rects, sight.data.size, sight.unit);
    std::vector<Join> joins;
    for (int end : loose) {
        for (Word other : cells.at(ends[end].on_mesh)) {
            if (loose[other.v] > end) consider_join(sight, ends, end, loose[other.v], BRIDGE_COSINE, joins);
        }
    }
    make_joins(joins, partners);
}

/// Two curves that meet on the mesh may have strayed from it by different amounts. This shares the step out along both.
void ease_joint(Stroke& stroke, size_t second, float reach) {
    const vec2 step =
        (stroke[second].at - stroke[second].on_mesh) - (stroke[second - 1].at - stroke[second - 1].on_mesh);
    if (glm::dot(step, step) < 0.01f) return;
    for (ptrdiff_t way : {1, -1}) {
        auto i = static_cast<ptrdiff_t>(second) - (way < 0 ? 1 : 0);
        const vec2 joint = stroke[i].on_mesh;
        for (; i >= 0 && i < std::ssize(stroke); i += way) {
            const float share = 1 - glm::distance(stroke[i].on_mesh, joint) / reach;
            if (share <= 0) break;
            stroke[i].at -= step * (glm::smoothstep(0.0f, 1.0f, share / 2) * static_cast<float>(way));
        }
    }
}

std::vector<Stroke> joined(const Sight& sight, const std::vector<Stroke>& pieces) {
    std::vector<End> ends;
    ends.reserve(2 * pieces.size());
    for (const Stroke& piece : pieces) {
        const vec2 heading = unit_2d(piece.front().on_mesh - piece.back().on_mesh);
        ends.push_back({piece.front().on_mesh, heading, piece.front().depth, piece.front().is_exposed});
        ends.push_back({piece.back().on_mesh, -heading, piece.back().depth, piece.back().is_exposed});
    }
    // For each end, the one that it is joined to, or NONE.
    std::vector<int> partners(ends.size(), NONE);
    join_touching(sight, ends, partners);
    join_near(sight, ends, partners);

    std::vector<Stroke> strokes;
    std::vector<bool> is_taken(pieces.size());
    Stroke stroke;
    std::vector<size_t> joints;
    for (bool loops : {false, true}) {
        for (int first = 0; first < std::ssize(ends); ++first) {
            if (is_taken[first / 2] || (partners[first] != NONE && !loops)) continue;
            stroke.clear();
            joints.clear();
            for (int end = first; end != NONE && !is_taken[end / 2]; end = partners[end ^ 1]) {
                const Stroke& piece = pieces[end / 2];
                is_taken[end / 2] = true;
                if (!stroke.empty()) joints.push_back(stroke.size());
                if (end % 2 == 0) stroke.insert(stroke.end(), piece.begin(), piece.end());
                if (end % 2 == 1) stroke.insert(stroke.end(), piece.rbegin(), piece.rend());
            }
            for (size_t joint : joints) ease_joint(stroke, joint, EASING_UNITS * sight.unit);
            if (loops) stroke.push_back(stroke.front());
            strokes.push_back(stroke);
        }
    }
    return strokes;
}

/// Of points that all but coincide one is kept, with the greater width.
void drop_close_points(Stroke& stroke, float spacing) {
    size_t kept = 0;
    for (size_t i = 1; i < stroke.size(); ++i) {
        StrokePoint& last = stroke[kept];
        if (glm::distance(stroke[i].at, last.at) >= spacing || (i + 1 == stroke.size() && kept == 0)) {
            stroke[++kept] = stroke[i];
        } else if (i + 1 == stroke.size()) {
            last = stroke[i];
        } else {
            last.width = std::max(last.width, stroke[i].width);
        }
    }
    stroke.resize(kept + 1);
}

/// Takes out the small jogs where a line passes from one row of edges to the next. A point moves only across the line,
/// and no farther than its ink hides. The window narrows to nothing at ends and corners, which holds them.
void smooth(Stroke& stroke, float radius) {
    const std::vector<float> along = distances_along(stroke);
    auto point_at = [&](size_t from, float distance) {
        size_t i = std::min(from, stroke.size() - 2);
        while (i > 0 && along[i] > distance) --i;
        while (i + 2 < stroke.size() && along[i + 1] < distance) ++i;
        return glm::mix(stroke[i].at, stroke[i + 1].at,
                        std::clamp((distance - along[i]) / std::max(along[i + 1] - along[i], 1e-6f), 0.0f, 1.0f));
    };
    std::vector<float> room(stroke.size());
    for (size_t i = 1; i + 1 < stroke.size(); ++i) {
        const bool is_corner = straightness(stroke, i) < SHARP_COSINE &&
                               glm::dot(unit_2d(stroke[i].at - point_at(i, along[i] - radius / 2)),
                                        unit_2d(point_at(i, along[i] + radius / 2) - stroke[i].at)) < SHARP_COSINE;
        room[i] = is_corner ? 0 : std::min(radius, room[i - 1] + along[i] - along[i - 1]);
    }
    std::vector<vec2> moves(stroke.size());
    for (size_t i = stroke.size() - 1; i-- > 1;) {
        room[i] = std::min(room[i], room[i + 1] + along[i + 1] - along[i]);
        const vec2 before = point_at(i, along[i] - room[i] / 2), after = point_at(i, along[i] + room[i] / 2);
        const vec2 mean = 0.25f * (stroke[i].at + before + after) +
                          0.125f * (point_at(i, along[i] - room[i]) + point_at(i, along[i] + room[i]));
        const vec2 across = unit_2d({after.y - before.y, before.x - after.x});
        const float most = 0.4f * stroke[i].full_width;
        moves[i] = across * std::clamp(glm::dot(mean - stroke[i].at, across), -most, most);
    }
    for (size_t i = 0; i < stroke.size(); ++i) stroke[i].at += moves[i];
}

}  // namespace

std::vector<Stroke> chained(const Sight& sight, std::vector<Stroke> pieces) {
    std::erase_if(pieces, is_blank);
    std::vector<Stroke> strokes = joined(sight, pieces);
    parallel_ranges(strokes.size(), CHAINS_A_TASK, [&](size_t begin, size_t end) {
        for (Stroke& stroke : std::span(strokes).subspan(begin, end - begin)) {
            drop_close_points(stroke, LEAST_SPACING * sight.unit);
            smooth(stroke, SMOOTHING_UNITS * sight.unit);
        }
    });
    return strokes;
}

}  // namespace ramptoon
