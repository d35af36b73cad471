#pragma once

#include "analysis/character.h"
#include "analysis/repair.h"

namespace ramptoon {

/// How a model's segments join, which no pose changes. They are numbered as one mesh: segment by segment, and within
/// each, instance by instance.
struct Topology {
    std::vector<ivec3> triangles;  // anticlockwise from outside

    // One entry a half-edge.
    std::vector<int> twins;        // see pair_sheets
    std::vector<uint8_t> creases;  // degrees between the normals of its two sides; 0 if it is smooth

    // One entry a vertex.
    std::vector<uint32_t> welded;
    std::vector<uint32_t> pieces;  // below the number of vertices
    std::vector<bool> is_convex;   // its piece

    Repairs repairs;
};

/// `pose` decides which vertices are at one place. With `repair`, see turn_outwards for `guests`.
Topology find_topology(const Asset& asset, std::span<const Segment> segments, const Pose& pose, bool repair,
                       std::span<const vec3> guests = {});

}  // namespace ramptoon
