#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>

namespace ramptoon {

using glm::dmat4;
using glm::dquat;
using glm::dvec3;
using glm::ivec2;
using glm::ivec3;
using glm::ivec4;
using glm::mat3;
using glm::mat4;
using glm::quat;
using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr int NONE = -1;  // an index of nothing
constexpr float TAU = 2 * std::numbers::pi_v<float>;
constexpr float HUGE_FLOAT = std::numeric_limits<float>::max();
inline const vec3 AXIS_X{1, 0, 0};
inline const vec3 AXIS_Y{0, 1, 0};
inline const vec3 AXIS_Z{0, 0, 1};
inline const quat NO_ROTATION{1, 0, 0, 0};

/// What is huge or not a number becomes 0. Real files have such values in fields that their makers never used.
inline double tamed(double number) { return std::abs(number) < 1e15 ? number : 0; }

inline vec3 unit_or(vec3 v, vec3 fallback) {
    float length = glm::length(v);
    return length > 1e-18f && std::isfinite(length) ? v / length : fallback;
}

/// Zero for zero.
inline vec2 unit_2d(vec2 v) { return v / std::max(glm::length(v), 1e-18f); }

inline float cross_2d(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

/// How far from `from` to `to` the nearest place to a point is.
inline float nearest_share(vec2 from, vec2 to, vec2 point) {
    return std::clamp(glm::dot(point - from, to - from) / std::max(glm::dot(to - from, to - from), 1e-18f), 0.0f, 1.0f);
}

inline vec3 transform_point(const mat4& matrix, vec3 point) { return matrix * vec4(point, 1); }

/// Transforms normals, up to a positive factor. Unlike the inverse transpose it exists for a flattened mesh.
inline mat3 normal_matrix(const mat3& m) {
    mat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    return glm::dot(m[0], cofactors[0]) < 0 ? -cofactors : cofactors;
}

inline float linear_from_srgb(float c) { return c <= 0.04045f ? c / 12.92f : std::pow((c + 0.055f) / 1.055f, 2.4f); }
inline float srgb_from_linear(float c) {
    return c <= 0.0031308f ? c * 12.92f : 1.055f * std::pow(c, 1 / 2.4f) - 0.055f;
}
inline vec3 linear_from_srgb(vec3 c) { return {linear_from_srgb(c.r), linear_from_srgb(c.g), linear_from_srgb(c.b)}; }
inline vec3 srgb_from_linear(vec3 c) { return {srgb_from_linear(c.r), srgb_from_linear(c.g), srgb_from_linear(c.b)}; }

struct Box {
    vec3 low{HUGE_FLOAT};
    vec3 high{-HUGE_FLOAT};

    void add(vec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    void add(const Box& box) {
        low = glm::min(low, box.low);
        high = glm::max(high, box.high);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] bool holds(vec3 point) const { return glm::clamp(point, low, high) == point && !empty(); }
    [[nodiscard]] vec3 centre() const { return empty() ? vec3(0) : (low + high) / 2.0f; }
    [[nodiscard]] vec3 size() const { return empty() ? vec3(0) : high - low; }
    /// A point as shares of the size, from the low corner.
    [[nodiscard]] vec3 share_of(vec3 point) const { return (point - low) / glm::max(size(), 1e-9f); }
};

struct Transform {
    vec3 translation{0};
    quat rotation = NO_ROTATION;
    vec3 scale{1};

    [[nodiscard]] mat4 matrix() const {
        mat3 turn = glm::mat3_cast(rotation);
        return {vec4(turn[0] * scale.x, 0), vec4(turn[1] * scale.y, 0), vec4(turn[2] * scale.z, 0),
                vec4(translation, 1)};
    }

    /// Shear is lost, and a mirror becomes a negative scale along X.
    static Transform from(const mat4& m) {
        vec3 scale(glm::length(vec3(m[0])), glm::length(vec3(m[1])), glm::length(vec3(m[2])));
        float mirror = glm::determinant(mat3(m)) < 0 ? -1.0f : 1.0f;
        vec3 x = unit_or(vec3(m[0]) * mirror, unit_or(glm::cross(vec3(m[1]), vec3(m[2])), AXIS_X));
        vec3 y = unit_or(vec3(m[1]), unit_or(glm::cross(vec3(m[2]), x), AXIS_Y));
        vec3 z = unit_or(vec3(m[2]), glm::cross(x, y));
        return {vec3(m[3]), glm::normalize(glm::quat_cast(mat3(x, y, z))), scale * vec3(mirror, 1, 1)};
    }
};

inline Transform between(const Transform& a, const Transform& b, float share) {
    return {glm::mix(a.translation, b.translation, share), glm::normalize(glm::slerp(a.rotation, b.rotation, share)),
            glm::mix(a.scale, b.scale, share)};
}

inline mat4 turn_about_y(float degrees) { return glm::mat4_cast(glm::angleAxis(glm::radians(degrees), AXIS_Y)); }

/// The short way round. The share may be negative, or above 1.
inline quat share_of_turn(quat turn, float share) { return glm::normalize(glm::slerp(NO_ROTATION, turn, share)); }

/// Turns about each axis in `order`, whose first acts first. The axes themselves stay fixed.
template <typename T>
glm::qua<T> from_euler(glm::vec<3, T> radians, ivec3 order) {
    glm::qua<T> rotation(1, 0, 0, 0);
    for (int i = 0; i < 3; ++i) rotation = glm::angleAxis(radians[order[i]], glm::mat<3, 3, T>(1)[order[i]]) * rotation;
    return rotation;
}

/// The reverse, with the second angle within a right angle of 0.
template <typename T>
glm::vec<3, T> euler_of(glm::qua<T> rotation, ivec3 order) {
    const glm::mat<3, 3, T> m = glm::mat3_cast(rotation);
    const auto [a, b, c] = std::array{order.x, order.y, order.z};
    const T sign = b == (a + 1) % 3 ? 1 : -1;
    const T cosine = std::hypot(m[a][a], m[a][b]);
    const bool is_locked = cosine < T(1e-6);
    glm::vec<3, T> radians;
    radians[a] = is_locked ? std::atan2(-sign * m[c][b], m[b][b]) : std::atan2(sign * m[b][c], m[c][c]);
    radians[b] = std::atan2(-sign * m[a][c], cosine);
    radians[c] = is_locked ? 0 : std::atan2(sign * m[a][b], m[a][a]);
    return radians;
}

/// A cubic Bezier curve from 0 to 1, with those two control values.
template <typename T>
T bezier(T first, T second, T t) {
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

/// At which `t` it reaches `value`.
template <typename T>
T bezier_parameter(T first, T second, T value) {
    constexpr int HALVINGS = 22;
    T t = 0.5;
    T step = 0.25;
    for (int i = 0; i < HALVINGS; ++i, step /= 2) t += bezier(first, second, t) < value ? step : -step;
    return t;
}

/// The shortest rotation from one unit vector to another.
inline quat arc(vec3 from, vec3 to) { return {from, to}; }

}  // namespace ramptoon
