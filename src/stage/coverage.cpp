#include "stage/coverage.h"

#include <algorithm>

#include "core/parallel.h"
#include "stage/material_table.h"

namespace ramptoon {
namespace {

/// The least and greatest alpha on a triangle.
vec2 alpha_range(const Material& material, ivec3 corners, const Geometry& geometry, std::span<const Float4> uvs,
                 const MaterialTable& table) {
    vec2 range(material.opacity);
    if (material.vertex_colors != 0) {
        auto [low, high] = std::minmax(
            {(*geometry.colors)[corners.x].v.a, (*geometry.colors)[corners.y].v.a, (*geometry.colors)[corners.z].v.a});
        range *= vec2(low, high);
    }
    if (material.base_texture == NONE) return range;
    const Map& map = (*table.maps)[material.first_map + material.base_texture];
    if (!gives_image_alpha(map)) return {0, 1};
    Box box{vec3(-1), vec3(2)};  // anywhere on the texture
    if (map.animated == 0 && map.uv_set != UV_SCREEN) {
        box = {};
        for (int i = 0; i < 3; ++i) {
            vec4 pair = uvs[map.uv_set / 2 * geometry.first_vertices.back() + corners[i]].v;
            vec3 uv1 = map.uv_set % 2 == 0 ? vec3(pair.x, pair.y, 1) : vec3(pair.z, pair.w, 1);
            box.add(vec3(glm::dot(uv1, map.u_from_uv1), glm::dot(uv1, map.v_from_uv1), 0));
        }
    }
    vec2 repeats = glm::floor(vec2(box.low)) * vec2(glm::equal(map.wrap, ivec2(WRAP_REPEAT)));
    return range * table.textures[map.image].mips->alpha_range(vec2(box.low) - repeats, vec2(box.high) - repeats);
}

}  // namespace

std::vector<Triangle> tag_triangles(const Geometry& geometry, std::span<const Float4> uvs, const MaterialTable& table) {
    const std::vector<Material>& materials = *table.materials;
    // Where depth alone orders the blending, a blended triangle that is wholly opaque might as well be solid.
    bool ordered = std::ranges::any_of(materials, [](const Material& m) {
        return m.alpha_mode == ALPHA_BLEND && (m.draw_order != 0 || m.depth_write != 0);
    });
    std::vector<Triangle> triangles(geometry.triangles.size());
    parallel_for(materials.size(), [&](size_t index) {
        const Material& material = materials[index];
        for (int i = geometry.first_triangles[index]; i < geometry.first_triangles[index + 1]; ++i) {
            ivec3 corners = geometry.triangles[i];
            int cover = COVER_SOLID;
            if (material.alpha_mode == ALPHA_MASK) {
                vec2 alpha = alpha_range(material, corners, geometry, uvs, table);
                cover = alpha.y < material.alpha_cutoff   ? COVER_NONE
                        : alpha.x < material.alpha_cutoff ? COVER_CUT
                                                          : COVER_SOLID;
            } else if (material.alpha_mode == ALPHA_BLEND) {
                vec2 alpha = alpha_range(material, corners, geometry, uvs, table);
                cover = alpha.y <= 0 ? COVER_NONE : alpha.x < 1 || ordered ? COVER_BLEND : COVER_SOLID;
            }
            triangles[i] = {corners, triangle_tag(static_cast<int>(index), cover)};
        }
    });
    return triangles;
}

}  // namespace ramptoon
