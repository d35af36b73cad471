#include "stage/material_rules.h"

#include <algorithm>

namespace ramptoon {
namespace {

/// Gives a value to each parameter whose default depends on another.
void settle_fallbacks(Settings& settings, bool shade_is_authored) {
    bool three_point = settings.get(MaterialKey::model) == MODEL_THREE_POINT;
    vec3 base = settings.get(MaterialKey::base_color);
    settings.set_if_unset(MaterialKey::ambient_ground, settings.get(MaterialKey::ambient));
    if (settings.has(MaterialKey::shadow_color)) settings.erase(MaterialKey::warm_tint);
    if (!settings.has(MaterialKey::shadow_color)) {
        settings.set(MaterialKey::shadow_color,
                     settings.get(MaterialKey::shadow_tint) * (three_point ? vec3(1) : base));
    } else if (three_point && shade_is_authored) {
        settings.set(MaterialKey::shadow_color,
                     glm::min(settings.get(MaterialKey::shadow_color) / glm::max(base, 1e-3f), 1.0f));
    }
    if (settings.has(MaterialKey::base_texture))
        settings.set_if_unset(MaterialKey::shadow_texture, settings.get(MaterialKey::base_texture));
    RampChoice diffuse = settings.get(MaterialKey::diffuse_ramp);
    settings.set_if_unset(MaterialKey::fill_ramp, three_point ? RampChoice{"three_point_fill"} : diffuse);
    settings.set_if_unset(MaterialKey::kick_ramp, three_point ? RampChoice{"three_point_kick"} : diffuse);
}

/// Undoes two habits of exporters: other units than metres, and emission that only stands in for an unlit material.
void undo_exporters_habits(AuthoredMaterial& material, const Character& character, Settings& defaults) {
    if (defaults.get(MaterialKey::outline_mode) == OUTLINE_WORLD)
        defaults.set(MaterialKey::outline_width, defaults.get(MaterialKey::outline_width) * character.metre);
    if (!character.paints_with_emission || !emits_its_paint(material)) return;
    Settings& surface = material.surface;
    if (surface.get(MaterialKey::base_color) == vec3(0)) {
        surface.set(MaterialKey::base_color, glm::min(surface.get(MaterialKey::emission), 1.0f));
        surface.set(MaterialKey::base_texture, surface.get(MaterialKey::emission_texture));
    }
    surface.erase(MaterialKey::emission);
    surface.erase(MaterialKey::emission_texture);
}

/// Gives a surface that holds the face those keys of a rule for the face which act on the head alone.
void lend_face_keys(const Rule& rule, Settings& settings) {
    if (rule.selects != Rule::Selects::Part || rule.pattern != part_name(PART_FACE)) return;
    for (auto key : {MaterialKey::face_shading, MaterialKey::hair_shadow}) {
        if (rule.settings.has(key)) settings.set(key, rule.settings.get(key));
    }
}

/// Where the face is one surface with the body, its skin is PART_OTHER, and only loose features such as the eyes and
/// the nose are PART_FACE. Neither may then shadow the other.
void keep_features_apart(int part, Settings& settings) {
    if (settings.get(MaterialKey::face_shading) <= 0) return;
    if (part == PART_OTHER)
        settings.set(MaterialKey::shadowed_by, settings.get(MaterialKey::shadowed_by) & ~(1 << PART_FACE));
    if (part == PART_FACE) settings.set(MaterialKey::hair_shadow, 0.0f);
}

void lay_model_over(Settings& settings, const AuthoredMaterial& material, const Settings& scene) {
    merge(Table::Material, settings, material.surface);
    if (scene.get(SceneKey::authored_style) != 0) {
        merge(Table::Material, settings, material.style);
        if (const float* offset = material.style.find(MaterialKey::diffuse_offset))
            settings.set(MaterialKey::diffuse_offset, std::min(*offset, scene.get(SceneKey::authored_offset_limit)));
    }
    if (scene.get(SceneKey::authored_toon) != 0) merge(Table::Material, settings, material.toon);
    if (scene.get(SceneKey::authored_unlit) != 0 && material.unlit) settings.set(MaterialKey::unlit, 1);
}

bool applies_to(const Rule& rule, int part) {
    return rule.selects != Rule::Selects::Part || rule.pattern == part_name(part);
}

}  // namespace

Settings settle_material(AuthoredMaterial material, int guessed_part, const Character& character, const LookData& look,
                         std::span<const Rule* const> rules) {
    const Settings& scene = look.scene;
    Settings settings = look.defaults;
    if (scene.get(SceneKey::repair) != 0) undo_exporters_habits(material, character, settings);
    lay_model_over(settings, material, scene);

    // The part is settled first, so that a base's rules for a part reach a material that a later rule puts in it.
    int part = guessed_part != PART_OTHER ? guessed_part : settings.get(MaterialKey::part);
    for (const Rule* rule : rules) {
        if (const int* chosen = rule->settings.find(MaterialKey::part); chosen && applies_to(*rule, part))
            part = *chosen;
    }

    bool holds_face = part == PART_OTHER && character.face_is_other;
    bool shade_is_authored = scene.get(SceneKey::authored_style) != 0 && material.style.has(MaterialKey::shadow_color);
    for (const Rule* rule : rules) {
        if (holds_face) lend_face_keys(*rule, settings);
        if (!applies_to(*rule, part)) continue;
        merge(Table::Material, settings, rule->settings);
        if (rule->settings.has(MaterialKey::shadow_color)) shade_is_authored = false;
    }
    if (character.face_is_other) keep_features_apart(part, settings);
    if (shade_is_authored && scene.get(SceneKey::shade_follows_base) != 0) {
        constexpr float NEVER_BLACK = 1e-4f;
        vec3 change = (settings.get(MaterialKey::base_color) + NEVER_BLACK) /
                      (material.surface.get(MaterialKey::base_color) + NEVER_BLACK);
        settings.set(MaterialKey::shadow_color, settings.get(MaterialKey::shadow_color) * change);
    }
    settings.set(MaterialKey::part, part);
    settle_fallbacks(settings, shade_is_authored);
    return settings;
}

Settings settle_as_authored(const AuthoredMaterial& material) {
    Settings settings = material.surface;
    settle_fallbacks(settings, false);
    return settings;
}

}  // namespace ramptoon
