// Cameras and lights.
#include <algorithm>

#include "formats/fbx/parts.h"

namespace ramptoon::fbx {
namespace {

/// In degrees, and vertical. A camera gives it in one of four ways.
float field_of_view(const Object& camera, const Take& take, double time) {
    enum { BOTH, HORIZONTAL, VERTICAL, FOCAL_LENGTH };
    constexpr double MILLIMETRES_AN_INCH = 25.4;
    auto value = [&](std::string_view name, double fallback) {
        const double number =
            take.value(take.find(camera, name), dvec3(camera.properties.number(name, fallback)), time).x;
        return number > 0 ? number : fallback;
    };
    const int64_t mode = camera.properties.integer("ApertureMode", VERTICAL);
    double tangent = std::tan(glm::radians(value(mode == BOTH ? "FieldOfViewY" : "FieldOfView", 40)) / 2);
    if (mode == HORIZONTAL) tangent *= value("FilmHeight", 0.612) / value("FilmWidth", 0.816);
    if (mode == FOCAL_LENGTH)
        tangent = value("FilmHeight", 0.612) * MILLIMETRES_AN_INCH / (2 * value("FocalLength", 35));
    return static_cast<float>(std::clamp(tamed(glm::degrees(2 * std::atan(tangent))), 0.1, 170.0));
}

Settings read_camera(const Object& camera, const Take& take, float unit) {
    constexpr double HEIGHT_A_ZOOM = 30;
    if (camera.properties.integer("CameraProjectionType") == 1)
        return {{CameraKey::ortho_height,
                 static_cast<float>(std::abs(camera.properties.number("OrthoZoom", 1)) * HEIGHT_A_ZOOM * unit)}};
    Keyframes zoom{{{}}};
    const std::array stacks{take.find(camera, "FieldOfView"), take.find(camera, "FieldOfViewY"),
                            take.find(camera, "FocalLength")};
    for (double time : take.sample_times(stacks))
        zoom.curves[0].push_back({static_cast<float>(time - take.start()), field_of_view(camera, take, time)});
    Settings settings;
    settings.by_name.emplace(CameraKey::fov.name, std::move(zoom));
    return settings;
}

/// FBX gives a light no unit, and programs differ by thousands. So its intensity is taken as that at the origin.
Settings read_light(const Properties& light, float distance) {
    enum { POINT, DIRECTIONAL, SPOT };
    const int64_t type = light.integer("LightType");
    const auto intensity = static_cast<float>(std::max(light.number("Intensity", 100), 0.0) / 100);
    auto cone = [&](std::string_view name, double fallback) {
        return static_cast<float>(std::clamp(light.number(name, fallback) / 2, 0.0, 90.0));
    };
    return {{LightKey::type, type == DIRECTIONAL ? LIGHT_DIRECTIONAL
                             : type == SPOT      ? LIGHT_SPOT
                                                 : LIGHT_POINT},
            {LightKey::color, glm::max(vec3(light.vector("Color", dvec3(1))), 0.0f)},
            {LightKey::intensity, type == DIRECTIONAL || !(distance > 1) ? intensity : intensity * distance * distance},
            {LightKey::inner_cone, cone("InnerAngle", 0)},
            {LightKey::outer_cone, cone("OuterAngle", 45)}};
}

float distance_from_origin(const NodeTree& tree, int node) {
    vec3 point(0);
    for (; node != NONE; node = tree.nodes[node].parent) point = transform_point(tree.nodes[node].rest.matrix(), point);
    return static_cast<float>(tamed(glm::length(point)));
}

}  // namespace

void read_attachment(const Object& model, const Hierarchy& hierarchy, const Take& take, Asset& asset) {
    const int node = hierarchy.node_of(&model);
    // MotionBuilder saves the cameras of its own views.
    if (!asset.nodes[node].shown || model.name.starts_with("Producer ")) return;
    auto aim = std::ranges::find(model.sources, "LookAtProperty", &Connection::property);
    const int target = aim == model.sources.end() ? NONE : hierarchy.node_of(aim->object);
    // A camera looks along X, and a light shines down Y.
    auto add_turned = [&](vec3 axis) { return add_node(asset, "", node, {vec3(0), glm::angleAxis(-TAU / 4, axis)}); };
    if (const Object* camera = model.first_source("NodeAttribute", "Camera");
        camera && asset.cameras.size() < limits::LIGHTS)
        asset.cameras.push_back(
            {add_turned(AXIS_Y), read_camera(*camera, take, std::abs(asset.nodes[0].rest.scale.x)), target});
    if (const Object* light = model.first_source("NodeAttribute", "Light");
        light && light->properties.integer("CastLightOnObject", 1) != 0)
        asset.lights.push_back(
            {add_turned(AXIS_X), read_light(light->properties, distance_from_origin(asset, node)), target});
}

}  // namespace ramptoon::fbx
