#include "frame/actor.h"

#include <algorithm>

#include "scene/shapes.h"

namespace ramptoon {
namespace {

void note_growth_and_tilts(Actor& actor) {
    constexpr int SAMPLES = 32;
    const double duration = actor.performance->duration();
    actor.tilts.resize(actor.still.local.size());
    for (int sample = 0; sample <= SAMPLES && duration > 0; ++sample) {
        Pose pose = actor.performance->at(duration * sample / SAMPLES).pose;
        for (size_t node = 0; node < pose.local.size(); ++node) {
            vec3& scale = actor.still.local[node].scale;
            auto is_shrunk = glm::lessThan(glm::abs(scale), SHRUNK * glm::abs(pose.local[node].scale));
            scale = glm::mix(scale, pose.local[node].scale, is_shrunk);
            vec3 up = glm::transpose(mat3(actor.still.world[node])) * AXIS_Y;
            if (unit_or(mat3(pose.world[node]) * up, AXIS_Y).y < 0.9f) actor.tilts[node] = true;
        }
    }
    update_world(*actor.scene, actor.still);
}

Actor actor_for(const Role& role, const Settings& scene_settings, dvec3 origin) {
    const Scene& scene = *role.scene;
    auto settings = record_of<SceneSettings>(Table::Scene, scene_settings);
    Character character = understand(scene, role.bones);
    Pose stance = rest_pose(scene, settings.facing == FACING_AUTO ? character.facing_root(scene) : scene.root);
    if (settings.pose == POSE_RELAXED)
        relax(scene, character, scene_settings.contains("arm_angle") ? std::optional(settings.arm_angle) : std::nullopt,
              stance);
    auto performance = std::make_shared<const Performance>(role, character, stance, origin);
    stance.root = performance->at(0).pose.root;
    update_world(scene, stance);
    HeadDivision head = divide_head(scene, character);
    Actor actor{role.scene,
                role.name,
                std::move(character),
                std::move(head),
                performance,
                std::move(stance),
                record_of<ModelSettings>(Table::Model, role.settings).set != 0};
    note_growth_and_tilts(actor);
    return actor;
}

/// A disc under `box` that fades out before its edge.
Actor ground_under(const Box& box, const SceneSettings& settings) {
    float radius = 2.5f * glm::length(box.size());
    Primitive disc = sheet(24, 2, [&](float u, float v) {
        return vec3(box.centre().x, box.low.y, box.centre().z) + on_sphere(u, 0.5f) * vec3(1, 0, 1) * (radius * v);
    });
    for (vec2 uv : disc.uvs[0]) disc.colors.emplace_back(1, 1, 1, uv.y < 1 ? 1 : 0);
    auto scene = std::make_shared<Scene>();
    add_object(*scene, "ground", std::move(disc),
               {{"base_color", settings.ground_color},
                {"opacity", settings.ground_shadow * 0.999f},
                {"alpha_mode", ALPHA_BLEND},
                {"cast_shadows", 0},
                {"diffuse_offset", 1.0f}});
    Actor ground = actor_for({scene}, {}, dvec3(0));
    ground.is_set = ground.is_ground = true;
    return ground;
}

}  // namespace

dvec3 origin_for(std::span<const Role> roles, const Settings& camera) {
    const auto* eye = find_value<vec3>(camera, "position");
    const auto* target = find_value<vec3>(camera, "target");
    if (eye && target && *eye != *target) {
        float distance = glm::distance(*eye, *target);
        if (glm::length(*target) < 4 * FAR_FROM_ORIGIN * distance) return dvec3(0);
        // On a grid, so that moving the camera a little does not rebuild the stage.
        double grid = std::exp2(std::ceil(std::log2(distance)));
        return glm::round(dvec3(*target) / grid) * grid;
    }
    auto settings_of = [](const Role& role) {
        return record_of<ModelSettings>(Table::Model, at_time(role.settings, 0));
    };
    if (roles.empty()) return dvec3(0);
    auto framed = std::ranges::find_if(roles, [&](const Role& role) { return settings_of(role).set == 0; });
    const Role& lead = framed == roles.end() ? roles.front() : *framed;
    dvec3 place = place_of(lead, settings_of(lead));
    bool is_far = lead.scene->place != vec3(0) || glm::length(place) > FAR_FROM_ORIGIN * settings_of(lead).scale;
    return is_far ? place : dvec3(0);
}

Actors cast_actors(std::span<const Role> roles, const Settings& scene, dvec3 origin) {
    auto settings = record_of<SceneSettings>(Table::Scene, scene);
    Actors actors;
    Box box;
    for (const Role& role : roles) {
        const Actor& actor = actors.emplace_back(actor_for(role, scene, origin));
        if (settings.ground_shadow > 0 && !actor.is_set)
            for_each_vertex(*actor.scene, actor.still, [&](const PlacedVertex& vertex) { box.add(vertex.position); });
    }
    if (!box.empty()) actors.push_back(ground_under(box, settings));
    return actors;
}

}  // namespace ramptoon
