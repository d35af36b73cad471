#include "render/strokes/hand.h"

#include <glm/gtc/noise.hpp>

namespace ramptoon {
namespace {

// The lengths over which each changes.
constexpr float WOBBLE_UNITS = 70, PRESSURE_UNITS = 110, OVERSHOOT_UNITS = 25;

constexpr float PRESSURE_SWING = 0.75f;
constexpr float OVERSHOT_COSINE = 0.6f;
// A corner gets a flick as it closes from the first of these cosines to the second.
constexpr float BLUNT_COSINE = -0.2f, TIP_COSINE = -0.7f;
constexpr float FLICK_WIDTHS = 2;

/// From about -1 to 1. It is fixed to the model, so it cannot swim. Its grain there doubles and halves with the
/// distance, and two grains are mixed, so that it keeps its size on screen.
float waver(const Sight& sight, const StrokePoint& point, float units, float seed) {
    const float octave = -std::log2(sight.pixel_size(point.depth) * units * sight.unit);
    const vec3 place = point.place * std::exp2(std::floor(octave));
    const float finer = glm::fract(octave);
    return glm::mix(glm::simplex(place + seed), glm::simplex(2.0f * place + seed), finer) /
           std::hypot(finer, 1 - finer);
}

/// A short stroke that runs on from a point to nothing.
Stroke flick(const StrokePoint& from, vec2 run) {
    Stroke stroke{from, from};
    stroke[1].at += run;
    stroke[1].width = 0;
    return stroke;
}

}  // namespace

int brush_of(const FrameData& data, const Material& material) {
    return material.line_brush == NONE ? SOURCE_PEN : data.maps[material.first_map + material.line_brush].source;
}

float seed_of(const Frame& frame, const Material& material) {
    const int drawing = material.line_boil > 0 ? frame.number / material.line_boil : 0;
    return static_cast<float>(100 * glm::fract(drawing * std::numbers::phi));
}

void draw_by_hand(const Sight& sight, std::vector<Stroke>& strokes) {
    std::vector<Stroke> flicks;
    for (Stroke& stroke : strokes) {
        for (StrokePoint& point : stroke) {
            const Material& material = sight.material(point.triangle);
            auto noise = [&](float units, float which) {
                return waver(sight, point, units, seed_of(sight.frame, material) + which);
            };
            if (material.line_wobble > 0)
                point.at +=
                    vec2(noise(WOBBLE_UNITS, 0), noise(WOBBLE_UNITS, 17)) * (material.line_wobble * sight.look_pixel);
            if (brush_of(sight.data, material) == SOURCE_PRESSURE)
                point.width *= std::max(1 + PRESSURE_SWING * noise(PRESSURE_UNITS, 31), 0.2f);
        }
        const bool is_loop = stroke.front().at == stroke.back().at && stroke.size() > 2;
        for (size_t i = is_loop ? 1 : 0; i < stroke.size(); ++i) {
            const StrokePoint& point = stroke[i];
            const Material& material = sight.material(point.triangle);
            const vec2 forwards = i > 0 ? unit_2d(point.at - stroke[i - 1].at) : vec2(0);
            const vec2 backwards = i + 1 < stroke.size() || is_loop
                                       ? unit_2d(point.at - stroke[i + 1 < stroke.size() ? i + 1 : 1].at)
                                       : vec2(0);
            const float cosine = -glm::dot(forwards, backwards);
            if (cosine > OVERSHOT_COSINE || point.width <= 0) continue;
            // On a finger it would be a claw.
            if (cosine < BLUNT_COSINE && material.outline_taper > 0 && material.part != PART_SKIN)
                flicks.push_back(flick(
                    point, unit_2d(forwards + backwards) *
                               (FLICK_WIDTHS * point.width * glm::smoothstep(-BLUNT_COSINE, -TIP_COSINE, -cosine))));
            for (vec2 direction : {forwards, backwards}) {
                if (material.line_overshoot <= 0 || direction == vec2(0)) continue;
                const float share =
                    0.65f + 0.35f * waver(sight, point, OVERSHOOT_UNITS, seed_of(sight.frame, material) + 47);
                flicks.push_back(flick(point, direction * (material.line_overshoot * sight.look_pixel * share *
                                                           std::min(point.width / point.full_width, 1.0f))));
            }
        }
    }
    strokes.insert(strokes.end(), flicks.begin(), flicks.end());
}

}  // namespace ramptoon
