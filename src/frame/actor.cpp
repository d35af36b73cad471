#include "frame/actor.h"

#include <algorithm>
#include <unordered_map>

#include "scene/shapes.h"

namespace ramptoon {
namespace {

Actor actor_for(const Role& role, const Settings& scene_settings) {
    const Scene& scene = *role.scene;
    auto settings = record_of<SceneSettings>(Table::Scene, scene_settings);
    Character character = understand(scene, role.bones);
    Pose stance = rest_pose(scene, settings.facing == FACING_AUTO ? character.facing_root(scene) : scene.root);
    if (settings.pose == POSE_RELAXED)
        relax(scene, character, scene_settings.contains("arm_angle") ? std::optional(settings.arm_angle) : std::nullopt,
              stance);
    auto performance = std::make_shared<const Performance>(role, character, stance);
    stance.root = performance->at(0).pose.root;
    update_world(scene, stance);
    HeadDivision head = divide_head(scene, character);
    return {role.scene,
            role.name,
            std::move(character),
            std::move(head),
            performance,
            std::move(stance),
            record_of<ModelSettings>(Table::Model, role.settings).set != 0};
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
    Actor ground = actor_for({scene}, {});
    ground.is_set = ground.is_ground = true;
    return ground;
}

/// For each node, the outermost of the vertices that follow it, in its own space.
std::map<int, std::vector<vec3>> outermost_points(const Actor& actor) {
    const Scene& scene = *actor.scene;
    std::map<int, std::array<std::pair<float, vec3>, 27>> farthest;
    auto add = [&](int bone, vec3 point) {
        auto [entry, is_new] = farthest.try_emplace(bone);
        for (int i = 0; i < 27; ++i) {
            float reach = glm::dot(point, vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1));
            if (is_new || reach > entry->second.at(i).first) entry->second.at(i) = {reach, point};
        }
    };
    for_each_vertex(scene, actor.still, [&](const PlacedVertex& vertex) { add(vertex.bone, vertex.position); });
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {  // a mesh with no skin may be all morphs or instances
        const Node& holder = scene.nodes[node];
        if (holder.mesh == NONE || holder.skin != NONE || !holder.shown) continue;
        for (const Primitive& primitive : scene.meshes[holder.mesh].primitives) {
            for (const MorphTarget& target : primitive.targets) {
                for (const MorphDelta& delta : target)
                    add(node,
                        transform_point(actor.still.world[node], primitive.positions[delta.vertex] + delta.position));
            }
            for (const mat4& instance : holder.instances) {
                for (vec3 position : primitive.positions)
                    add(node, transform_point(actor.still.world[node] * instance, position));
            }
        }
    }
    std::map<int, std::vector<vec3>> points;
    for (const auto& [bone, extremes] : farthest) {
        mat4 bone_from_world = glm::inverse(actor.still.world[bone]);
        for (const auto& [reach, point] : extremes) {
            vec3 local = transform_point(bone_from_world, point);
            if (std::isfinite(glm::length(local)) && std::ranges::count(points[bone], local) == 0)
                points[bone].push_back(local);
        }
    }
    return points;
}

}  // namespace

Actors cast_actors(std::span<const Role> roles, const Settings& scene) {
    auto settings = record_of<SceneSettings>(Table::Scene, scene);
    Actors actors;
    Box box;
    for (const Role& role : roles) {
        const Actor& actor = actors.emplace_back(actor_for(role, scene));
        if (settings.ground_shadow > 0 && !actor.is_set)
            for_each_vertex(*actor.scene, actor.still, [&](const PlacedVertex& vertex) { box.add(vertex.position); });
    }
    if (!box.empty()) actors.push_back(ground_under(box, settings));
    return actors;
}

std::vector<vec3> swept_points(const Actor& actor, double duration, const std::function<void(const Pose&)>& visit) {
    // Only the top and the bottom of each column of a grid can be outermost, which bounds the count for any clip.
    std::map<int, std::vector<vec3>> outermost = outermost_points(actor);
    Box size;
    for (const auto& [bone, points] : outermost) {
        for (vec3 point : points) size.add(transform_point(actor.still.world[bone], point));
    }
    float cells = 150 / std::max(glm::length(size.size()), 1e-9f);
    std::unordered_map<int64_t, std::pair<vec3, vec3>> columns;
    int samples = static_cast<int>(std::clamp(duration * 30, 1.0, 20000.0));
    for (int sample = 0; sample <= samples; ++sample) {
        Pose pose = actor.performance->at(duration * sample / samples).pose;
        visit(pose);
        for (const auto& [bone, points] : outermost) {
            for (vec3 local : points) {
                vec3 point = transform_point(pose.world[bone], local);
                if (!(glm::length(point) * cells < 1e9f)) continue;
                auto& [low, high] =
                    columns
                        .try_emplace(std::llround(point.x * cells) * INT32_MAX + std::llround(point.z * cells), point,
                                     point)
                        .first->second;
                if (point.y < low.y) low = point;
                if (point.y > high.y) high = point;
            }
        }
    }
    std::vector<vec3> points;
    for (const auto& [cell, ends] : columns) points.insert(points.end(), {ends.first, ends.second});
    return points;
}

}  // namespace ramptoon
