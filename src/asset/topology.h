// How triangles join. Files split a vertex wherever its normal or UV jumps, so all of this goes by welded positions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/math.h"

namespace ramptoon {

/// For each point, a number that it shares with the others at its position. The numbers count up from 0.
std::vector<uint32_t> weld(std::span<const vec3> positions);

/// For each vertex, a number that it shares with all those that triangles connect it to. `welded` is from `weld`.
std::vector<uint32_t> connected_pieces(std::span<const uint32_t> welded, std::span<const ivec3> triangles);

/// Whether welding leaves a triangle fewer than three corners.
inline bool is_degenerate(std::span<const uint32_t> welded, ivec3 t) {
    return welded[t.x] == welded[t.y] || welded[t.y] == welded[t.z] || welded[t.z] == welded[t.x];
}

// Half-edge 3t + i runs from corner i of triangle t to the next corner.
inline int triangle_of_edge(int edge) { return edge / 3; }
inline int corner_of_edge(int edge) { return edge % 3; }
inline int edge_of(int triangle, int corner) { return 3 * triangle + corner; }

/// The vertices at a half-edge's start and end, and the one opposite.
inline ivec3 vertices_from_edge(std::span<const ivec3> triangles, int edge) {
    ivec3 t = triangles[triangle_of_edge(edge)];
    int corner = corner_of_edge(edge);
    return {t[corner], t[(corner + 1) % 3], t[(corner + 2) % 3]};
}

constexpr int OPEN_EDGE = -1;
constexpr int NON_MANIFOLD_EDGE = -2;  // of three or more triangles, or of a degenerate one

/// For each half-edge, the other one between the same two points, or else one of the two values above.
std::vector<int> find_twins(std::span<const uint32_t> welded, std::span<const ivec3> triangles);

/// Changes `twins` so that the mesh is sheets which are wound one way. Where several meet, as when cloth is modelled
/// twice back to back, each half-edge takes the twin that goes on most smoothly. One that finds none is open, and only
/// those of degenerate triangles stay non-manifold.
void pair_sheets(std::span<const uint32_t> welded, std::span<const vec3> positions, std::span<const ivec3> triangles,
                 std::span<int> twins);

}  // namespace ramptoon
