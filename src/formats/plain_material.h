#pragma once

#include "asset/asset.h"
#include "formats/model_source.h"

namespace ramptoon {

/// What FBX and OBJ say of a material. A map that is set but has no image names a file that is missing.
struct PlainMaterial {
    std::string name;
    vec3 color{0.8f};
    float opacity = 1;
    vec3 emission{0};
    std::optional<MapSource> color_map{};
    std::optional<MapSource> opacity_map{};
    std::optional<MapSource> emission_map{};
    std::optional<MapSource> normal_map{};
};

/// Places a map by a scale, then a turn in radians and then an offset, all in UVs that start at the bottom left.
void place_map(MapSource& map, vec2 scale, float turn, vec2 offset);

/// Gives the asset these materials and the default one, once it has its meshes. Warns if that leaves it blank.
void set_plain_materials(std::span<const PlainMaterial> materials, ModelSource& source, Asset& asset);

}  // namespace ramptoon
