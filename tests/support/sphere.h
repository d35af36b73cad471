#pragma once

#include "testing.h"

namespace ramptoon {

/// Checks a picture of the unit ball against `expected(normal)`, to 3 levels, wherever that is smooth across the pixel.
inline void expect_sphere(const Pixels& picture, const std::function<vec3(vec3)>& expected) {
    auto color_at = [&](vec2 p) { return vec4(expected(vec3(p, std::sqrt(1 - glm::dot(p, p)))), 1); };
    int compared = 0;
    float worst = 0;
    vec2 worst_at(0);
    picture.each([&](int x, int y, vec4 actual) {
        vec2 p = picture.point(x, y);
        if (glm::length(p) > 0.95f) return;
        for (vec2 corner : {vec2(1, 1), vec2(1, -1), vec2(-1, 1), vec2(-1, -1)}) {
            if (levels_apart(color_at(p), color_at(p + corner * 1.5f * picture.pixel_size())) > 10) return;
        }
        ++compared;
        if (float apart = levels_apart(actual, color_at(p)); apart > worst)
            std::tie(worst, worst_at) = std::pair(apart, p);
    });
    EXPECT_LE(worst, 3) << "at " << worst_at.x << ", " << worst_at.y;
    EXPECT_GT(compared, picture.count([](vec4 c) { return c.a > 0; }) * 6 / 10);
}

inline float sat(float x) { return std::clamp(x, 0.0f, 1.0f); }
inline float rise(float from, float to, float x) { return sat((x - from) / (to - from)); }

}  // namespace ramptoon
