// No line is simply there or not. Its width follows quantities that change smoothly with the view, above all the depth
// behind it, so it grows from nothing as a fold opens and needs no memory of the last frame.
#include "render/strokes/tracing.h"

#include <utility>

#include "render/strokes/rounding.h"
#include "render/strokes/surroundings.h"

namespace ramptoon {
namespace {

constexpr float STEP_UNITS = 4;        // between points
constexpr float LEAST_STEP = 2;        // pixels
constexpr float LEAST_LENGTH = 0.01f;  // pixels
constexpr float LEAST_BENT = 3;        // units; the curve of a shorter edge could not be seen
constexpr float LEAST_OPACITY = 0.03f;
constexpr float DEEP_UNITS = 160;  // with this much space behind it, an outline is as heavy as the silhouette
constexpr float LEAST_RECESSION = 0.3f;

class Tracer {
public:
    Tracer(const Sight& sight, Search& search, std::vector<Stroke>& strokes)
        : sight_(sight), search_(search), surveyor_(sight), strokes_(strokes), first_(strokes.size()) {}

    void add(const Mark& mark) {
        const vec3 from = sight_.position(mark.triangle, mark.from);
        const vec3 to = sight_.position(mark.triangle, mark.to);
        sight_.find_visible(mark.triangle, from, to, spans_, search_);
        if (!spans_.empty()) {
            const Seen start = sight_.see(from), end = sight_.see(to);
            const bool may_bend = mark.edge != NONE && sight_.data.has_hull == 0 &&
                                  std::min(start.depth, end.depth) > sight_.data.camera.near &&
                                  glm::distance(start.pixel(), end.pixel()) > LEAST_BENT * sight_.unit;
            const Bend bend = may_bend ? bend_of(sight_, mark.edge, mark.kind == Mark::Kind::Contour) : Bend();
            surveyor_.start(mark);
            for (vec2 span : spans_) {
                for (int side = 0; may_bend && side < 2; ++side)
                    span[side] = end_on_curve(mark.triangle, from, to, bend, span, side);
                if (span.x < span.y) add_span(mark, start, end, span, may_bend ? &bend : nullptr);
            }
        }
    }

    /// The pens of all points are found together, which fills the kernel's lanes.
    void finish() {
        sight_.spend(search_.work);
        sight_.kernels.pens(sight_.data, pens_.data(), static_cast<int>(pens_.size()));
        size_t next = 0;
        for (Stroke& stroke : std::span(strokes_).subspan(first_)) {
            for (StrokePoint& point : stroke) {
                weigh(point, pens_[next], surroundings_[next]);
                ++next;
            }
        }
    }

private:
    /// A span was found on the straight edge. The curve goes behind whatever ends it a little sooner or later.
    float end_on_curve(int triangle, vec3 from, vec3 to, const Bend& bend, vec2 span, int side) {
        const float share = span[side];
        if (share <= 0 || share >= 1) return share;
        const vec2 offset = bend.at(share);
        const Seen start = sight_.see(from), end = sight_.see(to);
        if (glm::length(offset) < sight_.unit) return share;
        const Camera& camera = sight_.data.camera;
        const vec3 shift =
            (camera.right * offset.x - camera.up * offset.y) * sight_.pixel_size(between(start, end, share).depth);
        sight_.find_visible(triangle, from + shift, to + shift, shifted_spans_, search_);
        const float reach = 4 * glm::length(offset) / glm::distance(start.pixel(), end.pixel());
        const auto nearest =
            std::ranges::min_element(shifted_spans_, {}, [&](vec2 other) { return std::abs(other[side] - share); });
        return nearest != shifted_spans_.end() && std::abs((*nearest)[side] - share) < reach ? (*nearest)[side] : share;
    }

    void add_span(const Mark& mark, const Seen& start, const Seen& end, vec2 span, const Bend* bend) {
        const Seen first = between(start, end, span.x), last = between(start, end, span.y);
        const vec2 run = last.pixel() - first.pixel();
        const float length = glm::length(run);
        if (length < LEAST_LENGTH) return;
        const vec2 inward = vec2(run.y, -run.x) / (sight_.shows_front(mark.triangle) ? length : -length);
        const int steps = static_cast<int>(std::ceil(length / std::max(STEP_UNITS * sight_.unit, LEAST_STEP)));
        const ivec3 t = sight_.triangle(mark.triangle).corners;
        const std::vector<vec3>& places = sight_.frame.edges->still_places;
        const mat3 at_rest(places[t.x], places[t.y], places[t.z]);

        Stroke stroke;
        stroke.reserve(steps + 1);
        for (int step = 0; step <= steps; ++step) {
            // Evenly on screen.
            auto share_at = [&](float on_screen) {
                return glm::mix(span.x, span.y,
                                on_screen * first.scaled.z / glm::mix(last.scaled.z, first.scaled.z, on_screen));
            };
            const float on_screen = static_cast<float>(step) / static_cast<float>(steps);
            const float share = share_at(on_screen);
            const Seen seen = between(start, end, share);
            const vec3 weights = glm::mix(mark.from, mark.to, share);
            // What is round an end is looked at from a little way in, clear of whatever ends the line.
            const float inset = std::min(sight_.unit / length, 0.5f);
            const float probed = share_at(std::clamp(on_screen, inset, 1 - inset));
            const vec2 offset = bend ? bend->at(share * end.scaled.z / seen.scaled.z) : vec2(0);
            const Surroundings around =
                steps == 1 && step == 1 && inset == 0.5f
                    ? latest_
                    : surveyor_.survey(between(start, end, probed), glm::mix(mark.from, mark.to, probed), inward,
                                       -glm::dot(offset, inward), search_);
            latest_ = around;
            if (around.opacity < LEAST_OPACITY) {
                keep(std::exchange(stroke, {}));
                continue;
            }
            stroke.push_back({seen.pixel() + offset, seen.pixel(), inward, seen.depth, 0, 0, around.opacity, vec3(0),
                              at_rest * weights, mark.triangle, bend && around.is_solid ? mark.edge : NONE, false});
            pens_.push_back({mark.triangle, weights, seen.pixel()});
            surroundings_.push_back(around);
        }
        keep(std::move(stroke));
    }

    void keep(Stroke stroke) {
        if (stroke.size() > 1) {
            strokes_.push_back(std::move(stroke));
        } else if (!stroke.empty()) {
            pens_.pop_back();
            surroundings_.pop_back();
        }
    }

    [[nodiscard]] float recession(const Material& material, float depth) const {
        const float subject = sight_.frame.subject_depth;
        if (material.line_recession <= 0 || sight_.data.camera.orthographic != 0 || subject <= 0 || depth <= subject)
            return 1;
        return std::max(glm::mix(1.0f, subject / depth, material.line_recession), LEAST_RECESSION);
    }

    void weigh(StrokePoint& point, const PenPoint& pen, const Surroundings& around) const {
        const Material& material = sight_.material(point.triangle);
        const float inner =
            around.is_inner ? std::max(material.inner_line_width * sight_.look_pixel, material.line_least_pixels) : 0;
        const float outline =
            around.is_outline && has_stroked_outline(sight_, material) ? std::max(pen.outline, 0.0f) : 0;
        const float shallow = std::max(material.outline_taper * outline, 1e-3f);
        const float presence = around.openness * glm::smoothstep(0.0f, shallow, around.gap);
        const float depth_behind = std::sqrt(std::min(around.gap / (DEEP_UNITS * sight_.look_pixel), 1.0f));
        const float weighted = std::max(outline * glm::mix(material.outline_inside, 1.0f, depth_behind),
                                        std::min(outline, material.line_least_pixels));
        const float scale = recession(material, point.depth);
        point.full_width = std::max(outline, inner) * scale;
        point.width = std::max(weighted * presence, inner) * scale * around.strength;
        point.color = pen.color;
        point.is_exposed = around.gap == HUGE_FLOAT && outline > 0;

        // A line that fades lies back on its edge, so that no fin stands without one.
        point.at = glm::mix(point.on_mesh, point.at, std::max(presence, inner > 0 ? 1.0f : 0.0f) * around.strength);
        // A fin can fill out the colour but nothing can cut it back, so a curve goes in only as far as its ink hides.
        const float depth_in = glm::dot(point.at - point.on_mesh, point.inward);
        const float most = point.full_width / 2;
        point.at += point.inward * (std::clamp(depth_in, point.edge == NONE ? -most : -HUGE_FLOAT, most) - depth_in);
    }

    const Sight& sight_;
    Search& search_;
    Surveyor surveyor_;
    std::vector<Stroke>& strokes_;
    size_t first_;
    std::vector<vec2> spans_;
    std::vector<vec2> shifted_spans_;
    Surroundings latest_;

    // One entry a point.
    std::vector<PenPoint> pens_;
    std::vector<Surroundings> surroundings_;
};

}  // namespace

void trace(const Sight& sight, std::span<const Mark> marks, Search& search, std::vector<Stroke>& strokes) {
    Tracer tracer(sight, search, strokes);
    for (const Mark& mark : marks) tracer.add(mark);
    tracer.finish();
}

}  // namespace ramptoon
