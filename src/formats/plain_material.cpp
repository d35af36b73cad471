#include "formats/plain_material.h"

#include <algorithm>

namespace ramptoon {
namespace {

bool has_image(const std::optional<MapSource>& map) { return map && map->image; }

Settings surface_of(const PlainMaterial& material, ModelSource& source) {
    // A texture takes the colour's place in these formats, and some programs then save the colour as black.
    vec3 color = glm::clamp(material.color, 0.0f, 1.0f);
    if (material.color_map && color == vec3(0)) color = PlainMaterial().color;
    Settings surface{{MaterialKey::base_color, has_image(material.color_map) ? vec3(1) : color},
                     {MaterialKey::opacity, material.opacity_map ? 1 : std::clamp(material.opacity, 0.0f, 1.0f)},
                     {MaterialKey::alpha_mode, ALPHA_AUTO},
                     {MaterialKey::double_sided, 1},
                     {MaterialKey::vertex_colors, 0}};
    if (has_image(material.color_map) || has_image(material.opacity_map)) {
        MapSource& map = surface.set(MaterialKey::base_texture,
                                     has_image(material.color_map) ? *material.color_map : *material.opacity_map);
        map.image = source.masked_image(material.color_map.value_or(MapSource()).image,
                                        material.opacity_map.value_or(MapSource()).image);
    }
    if (has_image(material.normal_map)) surface.set(MaterialKey::normal_map, *material.normal_map);
    if (has_image(material.emission_map)) surface.set(MaterialKey::emission_texture, *material.emission_map);
    // A glow whose mask is missing would cover the whole material.
    if (has_image(material.emission_map) || !material.emission_map)
        surface.set(MaterialKey::emission, glm::max(material.emission, 0.0f));
    return surface;
}

/// Beside a texture they are mostly masks for a game's shader, and where they are all black they were never painted.
void use_vertex_colors(Asset& asset) {
    std::vector<bool> is_painted(asset.materials.size());
    for (const Mesh& mesh : asset.meshes) {
        for (const Submesh& submesh : mesh.submeshes) {
            if (std::ranges::any_of(submesh.colors, [](vec4 color) { return vec3(color) != vec3(0); }))
                is_painted[submesh.material] = true;
        }
    }
    for (size_t i = 0; i < is_painted.size(); ++i) {
        Settings& surface = asset.materials[i].surface;
        if (!is_painted[i] || surface.has(MaterialKey::base_texture)) continue;
        surface.set(MaterialKey::vertex_colors, 1);
        const vec3 color = surface.get(MaterialKey::base_color);
        if (color == vec3(color.r)) surface.set(MaterialKey::base_color, vec3(1));  // a grey is only a default
    }
}

std::vector<Settings*> surfaces_in_use(Asset& asset) {
    std::vector<Settings*> used;
    for_each_submesh(asset,
                     [&](int, const Submesh& submesh) { used.push_back(&asset.materials[submesh.material].surface); });
    return used;
}

/// Programs disagree on which way transparency runs, and no one means all of a model to be invisible.
void show_if_all_clear(std::span<Settings* const> used) {
    if (std::ranges::any_of(used, [](const Settings* surface) { return surface->get(MaterialKey::opacity) > 0; }))
        return;
    for (Settings* surface : used) surface->set(MaterialKey::opacity, 1.0f);
}

/// A game's model often leaves its textures to the engine's own files, and keeps the grey that Maya or Max gave it.
void warn_if_blank(std::span<Settings* const> used, Asset& asset) {
    constexpr float NEARLY_BLACK = 0.01f;
    constexpr float NEARLY_WHITE = 0.79f;
    constexpr float NEARLY_EQUAL = 0.01f;
    Box colors;
    for (const Settings* surface : used) {
        if (surface->has(MaterialKey::base_texture) || surface->has(MaterialKey::emission_texture) ||
            surface->get(MaterialKey::vertex_colors) != 0)
            return;
        colors.add(surface->get(MaterialKey::base_color) + surface->get(MaterialKey::emission));
    }
    bool has_uvs = false;
    for_each_submesh(asset, [&](int, const Submesh& submesh) { has_uvs = has_uvs || !submesh.uvs.empty(); });
    const bool is_bare_shape = !has_uvs && asset.default_material() == 0;
    const float least = std::min({colors.low.r, colors.low.g, colors.low.b});
    const float most = std::max({colors.high.r, colors.high.g, colors.high.b});
    const bool is_black = most < NEARLY_BLACK;
    const bool is_white = least > NEARLY_WHITE;
    const bool is_grey = has_uvs && most - least < NEARLY_EQUAL;
    if (!used.empty() && !is_bare_shape && (is_black || is_white || is_grey)) {
        asset.warnings.push_back(
            fmt::format("it is all {}, with no texture. If one came with it, add --set 'materials.*.base_texture=FILE'",
                        is_black   ? "black"
                        : is_white ? "white"
                                   : "grey"));
    }
}

}  // namespace

void place_map(MapSource& map, vec2 scale, float turn, vec2 offset) {
    map.scale = scale;
    map.rotation = turn;
    map.offset = {offset.x - std::sin(turn) * scale.y, 1 - offset.y - std::cos(turn) * scale.y};
}

void set_plain_materials(std::span<const PlainMaterial> materials, ModelSource& source, Asset& asset) {
    for (const PlainMaterial& material : materials)
        asset.materials.push_back({material.name, surface_of(material, source), {}});
    asset.materials.push_back({"default", surface_of({}, source), {}});
    use_vertex_colors(asset);
    const std::vector<Settings*> used = surfaces_in_use(asset);
    show_if_all_clear(used);
    if (source.warnings.empty()) warn_if_blank(used, asset);  // or else the cause has been named
}

}  // namespace ramptoon
