#include "motion/face.h"

#include <algorithm>

#include "motion/clip.h"

namespace ramptoon {
namespace {

/// The mouth, blinking or gaze, as Expression::overrides numbers them.
int group_of(const std::string& name) {
    static const std::map<std::string, int> GROUPS{{"aa", 0},     {"ih", 0},       {"ou", 0},        {"ee", 0},
                                                   {"oh", 0},     {"blink", 1},    {"blinkLeft", 1}, {"blinkRight", 1},
                                                   {"lookUp", 2}, {"lookDown", 2}, {"lookLeft", 2},  {"lookRight", 2}};
    auto found = GROUPS.find(name);
    return found == GROUPS.end() ? NONE : found->second;
}

/// How the head has turned from rest, in the frame of a model that faces +Z.
quat head_turn(const Scene& scene, const Character& character, const Pose& pose, int head) {
    return rotation_of(pose.world[head]) *
           glm::inverse(rotation_of(rest_pose(scene, character.facing_root(scene)).world[head]));
}

template <typename T>
void move_towards(Settings& changed, const Settings& original, const std::string& name, T target, float weight) {
    const T* given = find_value<T>(original, name);
    if (!given) given = find_value<T>(initial_settings(Table::Material), name);
    if (given) std::get<T>(changed.try_emplace(name, *given).first->second) += (target - *given) * weight;
}

void move_maps(Settings& changed, const Settings& original, const Expression::Uv& bind, float weight) {
    for (const auto& [name, value] : original) {
        const auto* map = std::get_if<MapSource>(&value);
        if (!map) continue;
        auto& moved = std::get<MapSource>(changed[name]);
        moved.scale += (vec2(bind.scale_and_offset) - map->scale) * bind.axes * weight;
        moved.offset += (vec2(bind.scale_and_offset.z, bind.scale_and_offset.w) - map->offset) * bind.axes * weight;
    }
}

}  // namespace

vec2 gaze_towards(const Scene& scene, const Character& character, const Pose& pose, vec3 target) {
    int head = character.humanoid.node("head");
    if (head == NONE) return vec2(0);
    vec3 p = glm::inverse(head_turn(scene, character, pose, head)) *
             (target - transform_point(pose.world[head], scene.rig.gaze.offset));
    return glm::degrees(vec2(std::atan2(p.x, p.z), std::atan2(-p.y, std::hypot(p.x, p.z))));
}

void direct_gaze(const Scene& scene, const Character& character, vec2 gaze, Pose& pose, ExpressionWeights& weights) {
    enum { INNER, OUTER, DOWN, UP };
    auto mapped = [&](int range, float angle) {
        vec2 limits = scene.rig.gaze.ranges.at(range);
        return std::copysign(limits.y * std::min(std::abs(angle) / std::max(limits.x, 0.001f), 1.0f), angle);
    };
    float pitch = mapped(gaze.y > 0 ? DOWN : UP, gaze.y);
    if (!scene.rig.gaze.by_bones) {
        weights[gaze.x > 0 ? "lookLeft" : "lookRight"] += std::abs(mapped(OUTER, gaze.x));
        weights[gaze.y > 0 ? "lookDown" : "lookUp"] += std::abs(pitch);
        return;
    }
    int head = character.humanoid.node("head");
    for (bool left : {true, false}) {
        int eye = character.humanoid.node(left ? "leftEye" : "rightEye");
        if (eye == NONE || head == NONE) continue;
        float yaw = mapped(left == (gaze.x > 0) ? OUTER : INNER, gaze.x);
        quat frame = head_turn(scene, character, pose, head);
        turn_in_world(scene, pose, eye,
                      frame * glm::angleAxis(glm::radians(yaw), AXIS_Y) * glm::angleAxis(glm::radians(pitch), AXIS_X) *
                          glm::inverse(frame));
    }
}

std::vector<float> settle_expressions(const Scene& scene, const ExpressionWeights& wanted) {
    std::vector<float> weights;
    std::array<float, 3> overridden{};
    for (const Expression& expression : scene.rig.expressions) {
        auto found = wanted.find(expression.name);
        float weight = found == wanted.end() ? 0 : std::clamp(found->second, 0.0f, 1.0f);
        if (expression.is_binary) weight = weight > 0.5f ? 1 : 0;
        weights.push_back(weight);
        for (int group = 0; group < 3 && weight > 0; ++group) {
            Expression::Override mode =
                group == group_of(expression.name) ? Expression::Override::None : expression.overrides.at(group);
            overridden.at(group) += mode == Expression::Override::Blend   ? weight
                                    : mode == Expression::Override::Block ? 1
                                                                          : 0;
        }
    }
    for (size_t i = 0; i < weights.size(); ++i) {
        int group = group_of(scene.rig.expressions[i].name);
        if (group != NONE && overridden.at(group) > 0)
            weights[i] *= scene.rig.expressions[i].is_binary ? 0 : 1 - std::min(overridden.at(group), 1.0f);
    }
    return weights;
}

void morph_by_expressions(const Scene& scene, std::span<const float> weights, Pose& pose) {
    // An expression in use takes its morphs over from the model and the clip.
    for (bool adding : {false, true}) {
        for (size_t i = 0; i < weights.size(); ++i) {
            for (const Expression::Morph& morph : scene.rig.expressions[i].morphs) {
                float& weight = pose.weights[morph.node][morph.target];
                if (weights[i] > 0) weight = adding ? weight + weights[i] * morph.weight : 0;
            }
        }
    }
}

AuthoredMaterial expressed_material(const Scene& scene, std::span<const float> weights, int material) {
    const AuthoredMaterial& original = scene.materials[material];
    AuthoredMaterial changed = original;
    for (size_t i = 0; i < weights.size(); ++i) {
        for (const Expression::Color& bind : scene.rig.expressions[i].colors) {
            if (bind.material != material || weights[i] <= 0) continue;
            bool of_surface = bind.parameter == "base_color" || bind.parameter == "emission";
            move_towards(of_surface ? changed.surface : changed.style, of_surface ? original.surface : original.style,
                         bind.parameter, vec3(bind.target), weights[i]);
            if (bind.parameter == "base_color")
                move_towards(changed.surface, original.surface, "opacity", bind.target.a, weights[i]);
        }
        for (const Expression::Uv& bind : scene.rig.expressions[i].uvs) {
            if (bind.material != material) continue;
            move_maps(changed.surface, original.surface, bind, weights[i]);
            move_maps(changed.style, original.style, bind, weights[i]);
        }
    }
    return changed;
}

}  // namespace ramptoon
