// A pixel is ink if it is darker than its surroundings, which outlines an iris and finds a mouth, or much darker than
// the skin, which fills a lash and a pupil. It is a form of Winnemoeller's XDoG (2011), scaled to the head.
#include "render/painted_lines.h"

#include "core/parallel.h"
#include "frame/seen.h"
#include "image/pixels.h"

namespace ramptoon {
namespace {

constexpr float HEAD_REACH = 1.7f;                                     // in its greatest radius
constexpr float SURROUNDINGS = 0.016f;                                 // likewise
constexpr float DARKER_THAN_AROUND = 0.83f, DARKER_THAN_SKIN = 0.36f;  // shares of their lightness
constexpr float PALEST_INK = 0.06f;

/// Lightness times the share that is a face, and that share.
vec2 face_at(const Picture& features, ivec2 pixel) { return premultiplied_at(features, pixel); }

/// The mean of `face_at` round each point, kept at a coarse size.
class BlurredFace {
public:
    BlurredFace(const Picture& features, const PaintedLines& lines, float radius)
        : cell_(std::max(static_cast<int>(radius), 1)),
          size_(lines.size / cell_ + 1),
          values_(size_t{1} * size_.x * size_.y) {
        parallel_for(size_.y, [&](size_t row) {
            for (int y = static_cast<int>(row) * cell_; y < std::min(static_cast<int>(row + 1) * cell_, lines.size.y);
                 ++y) {
                for (int x = 0; x < lines.size.x; ++x)
                    values_[row * size_.x + x / cell_] += face_at(features, lines.corner + ivec2(x, y));
            }
        });
        for (ivec2 step : {ivec2(1, 0), ivec2(0, 1), ivec2(1, 0), ivec2(0, 1)}) {
            std::vector<vec2> blurred(values_.size());
            for (int i = 0; i < std::ssize(blurred); ++i) {
                const ivec2 cell(i % size_.x, i / size_.x);
                blurred[i] = value(cell - step) + value(cell) + value(cell + step);
            }
            values_ = std::move(blurred);
        }
    }

    [[nodiscard]] float lightness_round(ivec2 pixel) const {
        const vec2 at = (vec2(pixel) + 0.5f) / static_cast<float>(cell_) - 0.5f;
        const ivec2 cell = glm::floor(at);
        const vec2 share = at - vec2(cell);
        const vec2 sum = glm::mix(glm::mix(value(cell), value(cell + ivec2(1, 0)), share.x),
                                  glm::mix(value(cell + ivec2(0, 1)), value(cell + 1), share.x), share.y);
        return sum.x / std::max(sum.y, 1e-9f);
    }

    [[nodiscard]] float mean_lightness() const {
        glm::dvec2 sum(0, 1e-9);
        for (vec2 each : values_) sum += each;
        return static_cast<float>(sum.x / sum.y);
    }

private:
    [[nodiscard]] vec2 value(ivec2 cell) const {
        cell = glm::clamp(cell, ivec2(0), size_ - 1);
        return values_[size_t{1} * cell.y * size_.x + cell.x];
    }

    int cell_;
    ivec2 size_;
    std::vector<vec2> values_;
};

void find_coverage(const Picture& features, float radius, PaintedLines& lines) {
    const BlurredFace blurred(features, lines, SURROUNDINGS * radius);
    const float solid = DARKER_THAN_SKIN * blurred.mean_lightness();
    lines.coverage.resize(size_t{1} * lines.size.x * lines.size.y);
    parallel_for(lines.size.y, [&](size_t y) {
        for (ivec2 at(0, y); at.x < lines.size.x; ++at.x) {
            const vec2 here = face_at(features, lines.corner + at);
            if (here.y <= 0) continue;
            const float lightness = here.x / here.y;
            auto lightness_at = [&](int right, int down) {
                const vec2 there =
                    face_at(features, lines.corner + glm::clamp(at + ivec2(right, down), ivec2(0), lines.size - 1));
                return there.y > 0 ? there.x / there.y : lightness;
            };
            // The threshold is antialiased by the slope across the pixel.
            const float slope =
                glm::length(vec2(lightness_at(1, 0) - lightness_at(-1, 0), lightness_at(0, 1) - lightness_at(0, -1))) /
                2;
            const float darkness = std::max(DARKER_THAN_AROUND * blurred.lightness_round(at), solid) - lightness;
            const float ink = std::clamp(0.5f + darkness / std::max(slope, 0.01f), 0.0f, 1.0f) *
                              glm::smoothstep(0.25f, 0.55f, here.y);
            lines.coverage[y * lines.size.x + at.x] = static_cast<uint8_t>(std::lround(255 * ink));
        }
    });
}

/// That of the face's outline, if it is dark enough.
vec3 ink_color(const Frame& frame, int model) {
    vec3 color(0);
    for (const Material& material : *frame.material_table.materials) {
        if (material.owner == model && material.part == PART_FACE) color = material.outline_color / 2.0f;
    }
    return color * std::min(PALEST_INK / std::max({color.r, color.g, color.b, 1e-9f}), 1.0f);
}

}  // namespace

std::vector<PaintedLines> find_painted_lines(const Frame& frame, const Picture& features) {
    std::vector<PaintedLines> faces;
    const Camera& camera = frame.data.camera;
    for (int model = 0; model < std::ssize(*frame.shape.heads); ++model) {
        const Head& head = (*frame.shape.heads)[model];
        const Seen seen = seen_by(camera, head.centre);
        const float radius = std::max({head.radii.x, head.radii.y, head.radii.z}) * camera.focal / seen.scaled.z;
        if (!(radius > 0 && seen.depth > camera.near)) continue;
        const ivec2 corner = glm::clamp(seen.pixel() - HEAD_REACH * radius, vec2(0), vec2(frame.data.size));
        const ivec2 size =
            ivec2(glm::clamp(seen.pixel() + HEAD_REACH * radius, vec2(0), vec2(frame.data.size))) - corner;
        if (std::min(size.x, size.y) <= 0) continue;
        const float widest = static_cast<float>(std::max(frame.data.size.x, frame.data.size.y)) * 4;
        find_coverage(features, std::min(radius, widest),
                      faces.emplace_back(
                          PaintedLines{model, graded(frame.data.finish, ink_color(frame, model)), corner, size, {}}));
    }
    return faces;
}

void add_painted_lines(std::span<const PaintedLines> faces, const Picture& ink) {
    for (const PaintedLines& lines : faces) {
        parallel_for(lines.size.y, [&](size_t y) {
            for (int x = 0; x < lines.size.x; ++x) {
                const float coverage = static_cast<float>(lines.coverage[y * lines.size.x + x]) / 255;
                if (coverage == 0) continue;
                const ivec2 pixel = lines.corner + ivec2(x, y);
                const vec4 above = premultiplied_at(ink, pixel);
                set_premultiplied(ink, pixel, above + vec4(lines.color, 1) * (coverage * (1 - above.a)));
            }
        });
    }
}

}  // namespace ramptoon
