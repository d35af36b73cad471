#include "scene/mesh.h"

#include <meshoptimizer.h>

namespace ramptoon {

std::vector<uint32_t> weld(std::span<const vec3> positions) {
    std::vector<uint32_t> numbers(positions.size());
    if (positions.empty()) return numbers;
    // Snapping to a fine grid forgives the rounding by which the two sides of a seam differ. The grid is off-centre,
    // so that its own borders miss the round numbers at which seams lie.
    Box box;
    for (vec3 position : positions) box.add(position);
    float cells = 262144 / std::max(glm::length(box.size()), 1e-20f);
    std::vector<ivec3> snapped;
    snapped.reserve(positions.size());
    for (vec3 position : positions) snapped.emplace_back(glm::floor((position - box.centre()) * cells + 0.37f));
    meshopt_generateVertexRemap(numbers.data(), nullptr, snapped.size(), snapped.data(), snapped.size(), sizeof(ivec3));
    return numbers;
}

void smooth_normals(Primitive& primitive) {
    std::vector<uint32_t> welded = weld(primitive.positions);
    std::vector<vec3> sums(welded.size(), vec3(0));
    for (ivec3 triangle : primitive.triangles) {
        for (int i = 0; i < 3; ++i) sums[welded[triangle[i]]] += area_normal(primitive.positions, triangle);
    }
    primitive.normals.clear();
    for (uint32_t number : welded) primitive.normals.push_back(unit_or(sums[number], AXIS_Y));
}

}  // namespace ramptoon
