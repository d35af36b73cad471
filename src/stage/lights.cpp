#include "stage/lights.h"

#include <algorithm>

namespace ramptoon {
namespace {

std::vector<Light> attached_lights(std::span<const Mount> mounts) {
    std::vector<Light> lights;
    for (const Mount& mount : mounts) {
        Light& light = lights.emplace_back(light_record(mount.settings));
        light.position = mount.position;
        light.direction = mount.back;
    }
    if (lights.size() > limits::LIGHTS)
        fail(ErrorKind::OverLimit, "the models have more than the limit of {} lights", limits::LIGHTS);
    return lights;
}

/// glTF's lights are in lux and candela, and count on a viewer's exposure: Blender writes 683 for a sun of strength 1.
float automatic_scale(std::span<const Light> lights, std::span<const vec3> points) {
    constexpr float BURNT_OUT = 4;  // times the light that shows the base colour
    constexpr size_t SAMPLES = 256;
    std::vector<float> received;
    for (size_t i = 0; i < points.size(); i += points.size() / SAMPLES + 1) {
        float& sum = received.emplace_back(0);
        for (const Light& light : lights) {
            float distance =
                light.type == LIGHT_DIRECTIONAL ? 1 : std::max(glm::distance(light.position, points[i]), 1e-4f);
            sum += light.intensity * std::max({light.color.r, light.color.g, light.color.b}) / (distance * distance);
        }
    }
    std::ranges::sort(received);
    float median = received.empty() ? 0 : received[received.size() / 2];
    return median > BURNT_OUT ? 1 / median : 1;
}

}  // namespace

std::vector<Light> authored_lights(std::span<const Mount> mounts, std::span<const Mount> at_first,
                                   const Settings& settings, std::span<const vec3> points) {
    if (settings.get(SceneKey::authored_lights) == 0) return {};
    std::vector<Light> lights = attached_lights(mounts);
    const auto* chosen = settings.find(SceneKey::authored_light_scale);
    float scale = chosen ? *chosen : automatic_scale(attached_lights(at_first), points);
    for (Light& light : lights) light.intensity *= scale;
    return lights;
}

std::vector<Light> place_lights(const LookData& look, std::span<const Light> authored, const Camera& camera,
                                dvec3 origin) {
    mat3 world_from_camera(camera.right, camera.up, camera.back);
    std::vector<Light> lights;
    for (const NamedLight& named : look.lights) {
        Light light = light_record(named.settings);
        if (light.space == SPACE_CAMERA) {
            light.direction = world_from_camera * light.direction;
            light.shadow_direction = world_from_camera * light.shadow_direction;
            light.position = camera.eye + world_from_camera * light.position;
        } else if (light.type != LIGHT_DIRECTIONAL) {
            light.position = dvec3(light.position) - origin;
        }
        if (light.enabled != 0 && (light.stand_in == 0 || authored.empty())) lights.push_back(light);
    }
    lights.insert(lights.end(), authored.begin(), authored.end());
    return lights;
}

}  // namespace ramptoon
