#include "render/strokes/weighting.h"

#include "core/parallel.h"
#include "render/strokes/cells.h"

namespace ramptoon {
namespace {

constexpr size_t STROKES_A_TASK = 32;

// How far a value spreads along a stroke.
constexpr float WIDTH_UNITS = 5, CROWDING_UNITS = 6, COLOR_UNITS = 14;

constexpr float TAPER_WIDTHS = 3;      // of a free end, for each one of `outline_taper`
constexpr float LEAST_EXPOSED = 0.6f;  // the share of its width that the silhouette keeps in any crowd
// Of its full width. A line that has thinned to a hair looks like a scratch, so it goes the rest of the way.
constexpr float LOST_SHARE = 0.08f, KEPT_SHARE = 0.35f;
// In widths. A mark that is as small as the first is a speck, and by the second it is a line.
constexpr float SPECK_SIZE = 1.5f, LINE_SIZE = 7;

/// A mean that falls off to each side of a point, and that does not depend on where the points happen to lie.
template <typename Value>
void blur_along(std::span<const float> along, float reach, std::vector<Value>& values) {
    std::vector<std::pair<Value, float>> sums(values.size(), {Value(0), 1e-20f});
    const auto count = static_cast<ptrdiff_t>(values.size());
    for (ptrdiff_t step : {1, -1}) {
        Value sum(0);
        float weight = 0;
        for (ptrdiff_t i = step > 0 ? 1 : count - 2; i >= 0 && i < count; i += step) {
            const float x = std::abs(along[i] - along[i - step]) / reach + 1e-4f;
            const float kept = 1 / (1 + x + x * x / 2);
            sum = sum * kept + (values[i] + values[i - step]) * ((1 - kept) / 2);
            weight = weight * kept + 1 - kept;
            sums[i].first += sum;
            sums[i].second += weight;
        }
    }
    for (size_t i = 0; i < values.size(); ++i) values[i] = sums[i].first / sums[i].second;
}

void even_out(Stroke& stroke, float unit) {
    const std::vector<float> along = distances_along(stroke);
    std::vector<vec2> widths;
    std::vector<vec3> colors;
    for (const StrokePoint& point : stroke) {
        widths.emplace_back(point.width, point.full_width);
        colors.push_back(point.color);
    }
    blur_along(along, WIDTH_UNITS * unit, widths);
    blur_along(along, COLOR_UNITS * unit, colors);
    for (size_t i = 0; StrokePoint & point : stroke) {
        point.width = std::max(widths[i].x, point.is_exposed ? 0.85f * point.width : 0);
        point.full_width = std::max(widths[i].y, point.width);
        point.color = colors[i++];
    }
}

void thin_if_speck(const Sight& sight, Stroke& stroke) {
    Box box;
    for (const StrokePoint& point : stroke) box.add(vec3(point.at, 0));
    const float size = glm::length(box.size());
    for (StrokePoint& point : stroke) {
        if (point.width > 0 && !point.is_exposed && sight.material(point.triangle).line_spacing > 0)
            point.width *= glm::smoothstep(SPECK_SIZE, LINE_SIZE, size / point.full_width);
    }
}

/// In pixels: how near another line may run before either thins, and how near an end must be to touch one.
float spacing_at(const Sight& sight, const StrokePoint& point) {
    return sight.material(point.triangle).line_spacing * std::max(point.full_width, 0.8f);
}
float contact_reach(const Sight& sight, const StrokePoint& point) { return point.full_width + 2 * sight.unit; }

/// The segments of all strokes, to be asked what is near a point.
class Neighbours {
public:
    Neighbours(const Sight& sight, const std::vector<Stroke>& strokes)
        : cells_(list_segments(sight, strokes), sight.data.size, sight.unit) {}

    /// Calls `visit(start, end)` for those near a point of a stroke, but not for its own within `own_reach` along it.
    /// It stops once that returns false.
    template <typename Visit>
    void visit_near(const Stroke& stroke, float along, vec2 at, float own_reach, Visit visit) const {
        for (Word index : cells_.at(at)) {
            const Segment& segment = segments_[index.v];
            if (segment.stroke == &stroke && std::abs(along - segment.along) <= own_reach) continue;
            if (!visit(segment.start[0], segment.start[1])) return;
        }
    }

    /// Calls `visit(start, end)` for those that pass square across from a point, sifting them without branches.
    template <typename Visit>
    void visit_across(const StrokePoint& point, vec2 direction, Visit visit) const {
        std::array<const StrokePoint*, CellLists::MOST + 1> starts;
        size_t count = 0;
        const float level = glm::dot(point.at, direction);
        for (Word index : cells_.at(point.at)) {
            const StrokePoint* start = starts[count] = segments_[index.v].start;
            count += int{(glm::dot(start[0].at, direction) > level) != (glm::dot(start[1].at, direction) > level)} &
                     int{start != &point} & int{start + 1 != &point};
        }
        for (const StrokePoint* start : std::span(starts).first(count)) visit(start[0], start[1]);
    }

private:
    struct Segment {
        const StrokePoint* start;  // the next point is its end
        const Stroke* stroke;
        float along;
    };

    std::vector<Rect> list_segments(const Sight& sight, const std::vector<Stroke>& strokes) {
        std::vector<Rect> rects;
        for (const Stroke& stroke : strokes) {
            float along = 0;
            for (size_t i = 0; i + 1 < stroke.size(); ++i) {
                const StrokePoint &a = stroke[i], &b = stroke[i + 1];
                if (a.width + b.width > 0) {
                    segments_.push_back({&a, &stroke, along});
                    rects.push_back(Rect::around(a.at, b.at, std::max(spacing_at(sight, a), contact_reach(sight, a))));
                }
                along += glm::distance(a.at, b.at);
            }
        }
        return rects;
    }

    std::vector<Segment> segments_;
    CellLists cells_;
};

/// The share of its width that a point keeps beside a segment that passes square across from it.
float share_beside(const StrokePoint& point, vec2 direction, float spacing, const StrokePoint& a,
                   const StrokePoint& b) {
    const float before = glm::dot(a.at - point.at, direction), after = glm::dot(b.at - point.at, direction);
    if (before == after) return 1;
    const float share = before / (before - after);
    const float apart = glm::distance(glm::mix(a.at, b.at, share), point.at);
    const float width = glm::mix(a.width, b.width, share) * a.opacity;
    const float alongside = (after - before) * (after - before) / glm::dot(b.at - a.at, b.at - a.at);
    // Two lines in one place are one line.
    const float closeness =
        glm::smoothstep(0.1f, 0.4f, apart / point.full_width) * (1 - glm::smoothstep(0.4f, 1.0f, apart / spacing));
    const float dominance = glm::smoothstep(-0.5f, 0.6f, (width - point.width) / (width + point.width));
    return 1 - closeness * alongside * dominance;
}

class Weigher {
public:
    Weigher(const Sight& sight, const Neighbours& neighbours, const Stroke& stroke)
        : sight_(sight), neighbours_(neighbours), stroke_(stroke), along_(distances_along(stroke)) {}

    /// Each point's new width.
    std::vector<float> widths() {
        std::vector<float> widths(stroke_.size());
        for (size_t i = 0; i < stroke_.size(); ++i) widths[i] = share_in_crowd(i);
        blur_along(along_, CROWDING_UNITS * sight_.unit, widths);
        for (size_t i = 0; i < stroke_.size(); ++i) {
            const StrokePoint& point = stroke_[i];
            widths[i] = point.width * std::max(widths[i], point.is_exposed ? LEAST_EXPOSED : 0);
            if (widths[i] > 0 && material(i).line_spacing > 0)
                widths[i] *= glm::smoothstep(LOST_SHARE, KEPT_SHARE, widths[i] / point.full_width);
        }
        taper(widths);
        return widths;
    }

private:
    [[nodiscard]] const Material& material(size_t i) const { return sight_.material(stroke_[i].triangle); }

    [[nodiscard]] float share_in_crowd(size_t i) const {
        const StrokePoint& point = stroke_[i];
        const float spacing = spacing_at(sight_, point);
        if (point.width <= 0 || spacing <= 0) return 1;
        const vec2 direction = direction_at(stroke_, i);

        float share = 1;
        neighbours_.visit_across(point, direction, [&](const StrokePoint& a, const StrokePoint& b) {
            share *= share_beside(point, direction, spacing, a, b);
        });
        return share;
    }

    /// From 0 at an end that is free to 1 at one that runs into other ink, or out of the picture.
    [[nodiscard]] float contact(size_t i) const {
        const StrokePoint& point = stroke_[i];
        if (glm::clamp(point.at, vec2(0), vec2(sight_.data.size)) != point.at || point.width <= 0) return 1;
        const float reach = contact_reach(sight_, point);
        float contact = 0;
        neighbours_.visit_near(
            stroke_, along_[i], point.at, 3 * reach, [&](const StrokePoint& a, const StrokePoint& b) {
                const float share = nearest_share(a.at, b.at, point.at);
                const float apart = glm::distance(glm::mix(a.at, b.at, share), point.at);
                if (apart < reach)
                    contact = std::max(contact, std::min(glm::mix(a.width, b.width, share) / point.width, 1.0f) *
                                                    (1 - glm::smoothstep(0.4f, 1.0f, apart / reach)));
                return contact < 1;
            });
        return contact;
    }

    /// No width may grow faster than a taper does, from a free end or from anywhere else.
    void taper(std::vector<float>& widths) const {
        const size_t last = stroke_.size() - 1;
        for (bool forwards : {true, false}) {
            const size_t end = forwards ? 0 : last;
            float most = material(end).outline_taper > 0 ? widths[end] * contact(end) : widths[end];
            for (size_t step = 0, previous = end; step <= last; ++step) {
                const size_t i = forwards ? step : last - step;
                const float length = TAPER_WIDTHS * material(i).outline_taper;
                most = length > 0 ? most + std::abs(along_[i] - along_[previous]) / length : HUGE_FLOAT;
                most = widths[i] = stroke_[i].is_exposed ? widths[i] : std::min(widths[i], most);
                previous = i;
            }
        }
    }

    const Sight& sight_;
    const Neighbours& neighbours_;
    const Stroke& stroke_;
    std::vector<float> along_;
};

}  // namespace

void weigh_strokes(const Sight& sight, std::vector<Stroke>& strokes) {
    auto for_each_stroke = [&](auto work) {
        parallel_ranges(strokes.size(), STROKES_A_TASK, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) work(i);
        });
    };
    for_each_stroke([&](size_t i) {
        even_out(strokes[i], sight.unit);
        thin_if_speck(sight, strokes[i]);
    });
    std::erase_if(strokes, is_blank);
    const Neighbours neighbours(sight, strokes);
    std::vector<std::vector<float>> widths(strokes.size());
    for_each_stroke([&](size_t i) { widths[i] = Weigher(sight, neighbours, strokes[i]).widths(); });
    for (size_t i = 0; i < strokes.size(); ++i) {
        for (size_t point = 0; point < strokes[i].size(); ++point) strokes[i][point].width = widths[i][point];
    }
}

}  // namespace ramptoon
