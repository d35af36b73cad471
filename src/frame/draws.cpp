#include "frame/draws.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace ramptoon {
namespace {

template <typename T>
T value_of(const Settings& settings, std::string_view name) {
    const T* value = find_value<T>(settings, name);
    return value ? *value : *find_value<T>(initial_settings(Table::Material), name);
}

/// Gives a value to each parameter whose default depends on another.
void settle_fallbacks(Settings& settings, bool shade_is_authored) {
    bool three_point = value_of<int>(settings, "model") == MODEL_THREE_POINT;
    auto base = value_of<vec3>(settings, "base_color");
    settings.emplace("ambient_ground", value_of<vec3>(settings, "ambient"));
    if (settings.contains("shadow_color")) settings.erase("warm_tint");
    if (!settings.contains("shadow_color")) {
        settings["shadow_color"] = value_of<vec3>(settings, "shadow_tint") * (three_point ? vec3(1) : base);
    } else if (three_point && shade_is_authored) {
        settings["shadow_color"] = glm::min(value_of<vec3>(settings, "shadow_color") / glm::max(base, 1e-3f), 1.0f);
    }
    if (settings.contains("base_texture")) settings.emplace("shadow_texture", settings["base_texture"]);
    auto diffuse = value_of<RampChoice>(settings, "diffuse_ramp");
    settings.emplace("fill_ramp", three_point ? RampChoice{"three_point_fill"} : diffuse);
    settings.emplace("kick_ramp", three_point ? RampChoice{"three_point_kick"} : diffuse);
}

/// Undoes two habits of exporters: other units than metres, and emission that only stands in for an unlit material.
void repair(AuthoredMaterial& material, const Character& character, Settings& defaults) {
    if (value_of<int>(defaults, "outline_mode") == OUTLINE_WORLD)
        defaults["outline_width"] = value_of<float>(defaults, "outline_width") * character.metre;
    if (!character.paints_with_emission || !emits_its_paint(material)) return;
    Settings& surface = material.surface;
    if (value_of<vec3>(surface, "base_color") == vec3(0)) {
        surface["base_color"] = glm::min(value_of<vec3>(surface, "emission"), 1.0f);
        surface["base_texture"] = surface.at("emission_texture");
    }
    surface.erase("emission");
    surface.erase("emission_texture");
}

std::shared_ptr<const Settings> as_authored(const AuthoredMaterial& material) {
    auto settings = std::make_shared<Settings>(material.surface);
    settle_fallbacks(*settings, false);
    return settings;
}

/// Gives a surface that holds the face those keys of a rule for the face which act on the head alone.
void lend_face_keys(const Rule& rule, Settings& settings) {
    if (rule.selects != Rule::Selects::Part || rule.pattern != "face") return;
    for (const char* key : {"face_shading", "hair_shadow"}) {
        if (rule.settings.contains(key)) settings[key] = rule.settings.at(key);
    }
}

/// On such a surface the face's part is only the eyes and the nose, and neither shadows the other.
void keep_features_apart(int part, Settings& settings) {
    if (value_of<float>(settings, "face_shading") <= 0) return;
    if (part == PART_OTHER) settings["shadowed_by"] = value_of<int>(settings, "shadowed_by") & ~(1 << PART_FACE);
    if (part == PART_FACE) settings["hair_shadow"] = 0.0f;
}

class Resolver {
public:
    explicit Resolver(const LookData& look)
        : look_(look),
          scene_settings_(record_of<SceneSettings>(Table::Scene, look.scene)),
          matched_(look.rules.size()) {}

    std::shared_ptr<const Settings> resolve(const Actor& actor, std::span<const float> expressions, int node_index,
                                            int material, int part) {
        const Scene& scene = *actor.scene;
        const Node& node = scene.nodes[node_index];
        // A rule for a part is only a candidate here.
        std::vector<bool> selected;
        for (const Rule& rule : look_.rules) {
            bool named = rule.selects == Rule::Selects::Material
                             ? glob_matches(rule.pattern, scene.materials[material].name)
                             : rule.selects == Rule::Selects::Part || glob_matches(rule.pattern, node.name) ||
                                   glob_matches(rule.pattern, scene.meshes[node.mesh].name);
            selected.push_back(named && (rule.model.empty() || selects_model(rule.model, actor.name, actor.is_set)));
            if (selected.back()) matched_[selected.size() - 1] = true;
        }
        auto& cached = cache_[{&actor, material, part, selected}];
        if (!cached)
            cached = std::make_shared<const Settings>(
                layered(expressed_material(scene, expressions, material), actor, part, selected));
        return cached;
    }

    void warn_of_idle_rules(const Actors& actors, Warnings& warnings) const {
        for (size_t i = 0; i < matched_.size(); ++i) {
            const Rule& rule = look_.rules[i];
            if (matched_[i] || rule.selects == Rule::Selects::Part || rule.pattern == "*") continue;
            bool by_mesh = rule.selects == Rule::Selects::Mesh;
            std::set<std::string> names;
            for (const Actor& actor : actors) {
                const Scene* scene = actor.scene.get();
                for (const Node& node : scene->nodes) {
                    if (node.mesh == NONE) continue;
                    const Mesh& mesh = scene->meshes[node.mesh];
                    for (const Primitive& p : mesh.primitives)
                        names.insert(by_mesh ? (node.name.empty() ? mesh.name : node.name)
                                             : scene->materials[p.material].name);
                }
            }
            warnings.push_back(fmt::format("{}: \"{}\" matches no {}; there are: {}", rule.where, rule.pattern,
                                           by_mesh ? "mesh" : "material",
                                           join(std::vector(names.begin(), names.end()))));
        }
    }

private:
    [[nodiscard]] Settings layered(AuthoredMaterial material, const Actor& actor, int guessed_part,
                                   const std::vector<bool>& selected) const {
        Settings settings = look_.defaults;
        if (scene_settings_.repair != 0) repair(material, actor.character, settings);

        merge(Table::Material, settings, material.surface);
        if (scene_settings_.authored_style != 0) merge(Table::Material, settings, material.style);
        if (const auto* offset = find_value<float>(material.style, "diffuse_offset");
            offset && scene_settings_.authored_style != 0) {
            settings["diffuse_offset"] = std::min(*offset, scene_settings_.authored_offset_limit);
        }
        if (scene_settings_.authored_unlit != 0 && material.unlit) settings["unlit"] = 1;

        // The part is settled first, so that a base's rules for a part reach a material that a later rule puts in it.
        static const std::vector<std::string> PARTS = choices_of(*find_parameter(Table::Material, "part"));
        int part = guessed_part != PART_OTHER ? guessed_part : value_of<int>(settings, "part");
        auto applies = [&](size_t i) {
            return selected[i] &&
                   (look_.rules[i].selects != Rule::Selects::Part || look_.rules[i].pattern == PARTS[part]);
        };
        for (size_t i = 0; i < selected.size(); ++i) {
            if (const int* chosen = find_value<int>(look_.rules[i].settings, "part"); chosen && applies(i))
                part = *chosen;
        }

        bool holds_face = part == PART_OTHER && actor.head.face_is_other;
        bool shade_is_authored = scene_settings_.authored_style != 0 && material.style.contains("shadow_color");
        for (size_t i = 0; i < selected.size(); ++i) {
            if (holds_face && selected[i]) lend_face_keys(look_.rules[i], settings);
            if (!applies(i)) continue;
            merge(Table::Material, settings, look_.rules[i].settings);
            shade_is_authored = shade_is_authored && !look_.rules[i].settings.contains("shadow_color");
        }
        if (actor.head.face_is_other) keep_features_apart(part, settings);
        if (shade_is_authored && scene_settings_.shade_follows_base != 0) {
            std::get<vec3>(settings["shadow_color"]) *= (value_of<vec3>(settings, "base_color") + 1e-4f) /
                                                        (value_of<vec3>(material.surface, "base_color") + 1e-4f);
        }
        settings["part"] = part;
        settle_fallbacks(settings, shade_is_authored);
        return settings;
    }

    const LookData& look_;
    SceneSettings scene_settings_;
    std::vector<bool> matched_;
    std::map<std::tuple<const Actor*, int, int, std::vector<bool>>, std::shared_ptr<const Settings>> cache_;
};

}  // namespace

std::vector<Draw> resolve_draws(const Actors& actors, const LookData& look,
                                std::span<const std::vector<float>> expressions, Warnings& warnings) {
    std::vector<Draw> draws;
    Resolver resolver(look);
    for (int s = 0; s < std::ssize(actors); ++s) {
        const Actor& actor = actors[s];
        const Scene& scene = *actor.scene;
        for (int n = 0; n < std::ssize(scene.nodes); ++n) {
            const Node& node = scene.nodes[n];
            if (!node.shown || node.mesh == NONE) continue;
            auto add = [&](const Primitive& mesh, int part) {
                auto settings = actor.is_ground ? as_authored(scene.materials[mesh.material])
                                                : resolver.resolve(actor, expressions[s], n, mesh.material, part);
                draws.push_back({s, n, &mesh, value_of<int>(*settings, "part"), actor.is_ground, settings});
            };
            for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
                if (auto divided = actor.head.portions.find(&primitive); divided != actor.head.portions.end()) {
                    for (const Portion& portion : divided->second) add(portion.mesh, portion.part);
                } else {
                    add(primitive, actor.character.part(n, primitive.material));
                }
            }
        }
    }
    resolver.warn_of_idle_rules(actors, warnings);
    return draws;
}

std::vector<Draw> list_draws(const Actors& actors, const LookData& look,
                             std::span<const std::vector<float>> expressions, Warnings& warnings) {
    std::vector<Draw> draws = resolve_draws(actors, look, expressions, warnings);
    std::erase_if(draws, [](const Draw& draw) { return value_of<int>(*draw.settings, "visible") == 0; });
    return draws;
}

}  // namespace ramptoon
