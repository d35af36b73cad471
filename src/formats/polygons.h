#pragma once

#include <map>

#include "asset/mesh.h"
#include "formats/model_source.h"

namespace ramptoon {

/// A mesh as FBX and OBJ hold it. Polygons share points, and each of their corners has a normal and UVs of its own.
struct Polygons {
    std::vector<vec3> points;
    std::vector<int> starts{0};  // the first corner of each polygon, and then the total
    std::vector<int> materials;  // one for each polygon

    // One entry a corner. All but the first may be empty.
    std::vector<int> corner_points;
    std::vector<vec3> normals;
    std::vector<vec4> colors;
    std::vector<std::vector<vec2>> uvs;  // from the bottom left
};

struct Triangulated {
    Submesh vertices;                             // with no triangles
    std::vector<int> points;                      // from which each vertex came
    std::map<int, std::vector<ivec3>> triangles;  // by material

    [[nodiscard]] std::vector<Submesh> into_submeshes(ModelSource& source) &&;
};

/// Corners that are alike become one vertex. Those with no normal get one, which is smooth but for sharp creases.
Triangulated triangulate(Polygons polygons);

}  // namespace ramptoon
