#include "animation/expressions.h"

#include <algorithm>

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

template <typename T>
void move_towards(Settings& changed, const Settings& original, ParameterKey<T> key, T target, float weight) {
    if (!original.has(key) && !default_settings(Table::Material).has(key)) return;
    T given = original.get(key);
    changed.set(key, changed.get(key) + (target - given) * weight);
}

void move_maps(Settings& changed, const Settings& original, const Expression::Uv& bind, float weight) {
    for (const auto& [name, value] : original.by_name) {
        const auto* map = std::get_if<MapSource>(&value);
        if (!map) continue;
        auto& moved = std::get<MapSource>(changed.by_name[name]);
        moved.scale += (vec2(bind.scale_and_offset) - map->scale) * bind.axes * weight;
        moved.offset += (vec2(bind.scale_and_offset.z, bind.scale_and_offset.w) - map->offset) * bind.axes * weight;
    }
}

}  // namespace

std::vector<float> settle_expressions(const Asset& asset, const ExpressionWeights& wanted) {
    std::vector<float> weights;
    std::array<float, 3> overridden{};
    for (const Expression& expression : asset.rig.expressions) {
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
        int group = group_of(asset.rig.expressions[i].name);
        if (group != NONE && overridden.at(group) > 0)
            weights[i] *= asset.rig.expressions[i].is_binary ? 0 : 1 - std::min(overridden.at(group), 1.0f);
    }
    return weights;
}

void morph_by_expressions(const Asset& asset, std::span<const float> weights, Pose& pose) {
    // An expression in use takes its morphs over from the model and the clip.
    for (bool adding : {false, true}) {
        for (size_t i = 0; i < weights.size(); ++i) {
            for (const Expression::Morph& morph : asset.rig.expressions[i].morphs) {
                float& weight = pose.weights[morph.node][morph.target];
                if (weights[i] > 0) weight = adding ? weight + morph.inbetween.at(weights[i]) * morph.weight : 0;
            }
        }
    }
    for (size_t i = 0; i < weights.size(); ++i) {
        for (const auto& [node, move, turn] : asset.rig.expressions[i].bones) {
            if (weights[i] <= 0) continue;
            pose.local[node].translation += move * weights[i];
            pose.local[node].rotation = share_of_turn(turn, weights[i]) * pose.local[node].rotation;
        }
    }
}

AuthoredMaterial expressed_material(const Asset& asset, std::span<const float> weights, int material) {
    const AuthoredMaterial& original = asset.materials[material];
    AuthoredMaterial changed = original;
    for (size_t i = 0; i < weights.size(); ++i) {
        for (const Expression::Color& bind : asset.rig.expressions[i].colors) {
            if (bind.material != material || weights[i] <= 0) continue;
            bool is_base = bind.key.name == MaterialKey::base_color.name;
            bool of_surface = is_base || bind.key.name == MaterialKey::emission.name;
            move_towards(of_surface ? changed.surface : changed.style, of_surface ? original.surface : original.style,
                         bind.key, vec3(bind.target), weights[i]);
            if (is_base)
                move_towards(changed.surface, original.surface, MaterialKey::opacity, bind.target.a, weights[i]);
        }
        for (const Expression::Uv& bind : asset.rig.expressions[i].uvs) {
            if (bind.material != material) continue;
            move_maps(changed.surface, original.surface, bind, weights[i]);
            move_maps(changed.style, original.style, bind, weights[i]);
        }
    }
    // Several may hide or darken it at once.
    if (changed.surface.get(MaterialKey::opacity) < 0) changed.surface.set(MaterialKey::opacity, 0.0f);
    if (const vec3* color = changed.surface.find(MaterialKey::base_color))
        changed.surface.set(MaterialKey::base_color, glm::max(*color, 0.0f));
    return changed;
}

}  // namespace ramptoon
