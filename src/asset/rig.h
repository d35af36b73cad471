// How a model can move besides its bones: expressions, gaze, constraints and springs, as VRM defines them, and MMD's
// rigid bodies.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "parameters/keys.h"

namespace ramptoon {

/// When one of several shapes that share a weight shows. It rises from `start` to `peak`, and gives way by `end`.
/// One that peaks at its start is switched on there, and off at its end.
struct Inbetween {
    float start = 0;  // -HUGE_FLOAT for the lowest, and
    float peak = 1;
    float end = HUGE_FLOAT;  // likewise for the highest
    // Past the outermost two shapes, their blend goes on as it was going.
    bool goes_on_below = true;
    bool goes_on_above = false;

    [[nodiscard]] float at(float weight) const {
        if (peak == start) return weight >= start && weight < end ? 1 : 0;
        const bool rises = end == HUGE_FLOAT || (start != -HUGE_FLOAT && weight <= peak);
        const float share = rises ? (weight - start) / (peak - start) : (end - weight) / (end - peak);
        return (rises ? goes_on_below : goes_on_above) ? share : std::max(share, 0.0f);
    }
};

struct Expression {
    enum class Override { None, Blend, Block };
    struct Morph {
        int node;
        int target;
        float weight;
        Inbetween inbetween{};
    };
    struct Bone {
        int node;
        vec3 move;
        quat turn;
    };
    struct Color {
        int material;
        ParameterKey<vec3> key;
        vec4 target;
    };
    struct Uv {
        int material;
        vec4 scale_and_offset;
        vec2 axes{1};  // 1 for each of u and v that it sets
    };

    std::string name;
    bool is_binary = false;
    std::array<Override, 3> overrides{};  // of the mouth, blinking and gaze
    std::vector<Morph> morphs{};
    std::vector<Color> colors{};
    std::vector<Uv> uvs{};
    std::vector<Bone> bones{};
};

struct Gaze {
    bool by_bones = true;
    vec3 offset{0};  // of the eyes from the head
    // Inner, outer, down and up: the greatest angle that counts, and what it gives.
    std::array<vec2, 4> ranges{vec2(90, 10), vec2(90, 10), vec2(90, 10), vec2(90, 10)};
};

struct Constraint {
    enum class Kind { Rotation, Roll, Aim };
    Kind kind;
    int node;
    int source;
    vec3 axis;
    float weight;
};

/// In its node's space. A sphere is a capsule whose tail is its offset.
struct Collider {
    int node;
    vec3 offset;
    vec3 tail;
    float radius;
    bool inside = false;
    vec3 plane_normal{0};  // zero unless it is a plane
};

struct SpringJoint {
    int node;
    int tail;  // NONE for a leaf, which gets one a little further on
    int centre;
    float radius;
    float stiffness;
    float drag;
    vec3 gravity;
    int collider_set;
};

/// MMD measures in units of about 8 cm, and its physics is tuned to them.
constexpr float MMD_UNIT = 0.08f;

/// As MMD has it. Its lengths and those of a BodyJoint stay in MMD's units.
struct RigidBody {
    enum class Shape { Sphere, Box, Capsule };
    enum class Motion { FollowsBone, Free, PinnedToBone };

    int node;        // or NONE
    Transform rest;  // in the model's space
    Shape shape;
    vec3 size;  // a radius; half of each side; a radius and a length along Y
    Motion motion;
    int group;
    int meets;  // a bit for each group
    float mass;
    float linear_damping;
    float angular_damping;
    float restitution;
    float friction;
};

struct BodyJoint {
    std::array<int, 2> bodies;
    Transform rest;
    Box moves;  // the limits along its axes; one whose low is above its high is free
    Box turns;
    vec3 move_stiffness;
    vec3 turn_stiffness;
};

struct Rig {
    std::vector<Expression> expressions;
    Gaze gaze;
    std::vector<Constraint> constraints;  // each after those that it depends on
    std::vector<Collider> colliders;
    std::vector<std::vector<int>> collider_sets;
    std::vector<SpringJoint> springs;  // parents first
    std::vector<RigidBody> bodies;
    std::vector<BodyJoint> body_joints;
};

}  // namespace ramptoon
