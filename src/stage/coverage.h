#pragma once

#include "stage/geometry.h"

namespace ramptoon {

/// Tags each triangle with its material and with how it covers. Most triangles of a cut-out material lie wholly on
/// solid texels, and then neither the rasteriser nor a shadow has to look at the texture.
std::vector<Triangle> tag_triangles(const Geometry& geometry, std::span<const Float4> uvs, const MaterialTable& table);

}  // namespace ramptoon
