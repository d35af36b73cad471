#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/math.h"

namespace ramptoon {

struct MorphDelta {
    uint32_t vertex;
    vec3 position;
    vec3 normal;
};

/// Only the vertices that move.
using MorphTarget = std::vector<MorphDelta>;

/// How one morph target moves one vertex in the first set of UVs.
struct UvDelta {
    uint32_t vertex;
    int target;
    vec2 uv;
};

/// How a vertex blends its joints, where that is not just linearly. Both other ways keep a bent limb's volume.
struct Blending {
    float dual_quaternion = 0;  // the share of that method
    // MMD's SDEF. The vertex turns with its first two joints about `centre`, which each moves as it does a pivot.
    bool is_spherical = false;
    vec3 centre{0};
    std::array<vec3, 2> pivots{};
};

/// Four joints a vertex.
struct Influences {
    std::vector<ivec4> joints;
    std::vector<vec4> weights;
};

/// Triangles of one material. Each array of vertices is empty or as long as `positions`; there are always normals.
struct Submesh {
    int material = 0;
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec4> tangents;
    std::vector<vec4> colors;
    std::vector<std::vector<vec2>> uvs;
    std::vector<Influences> influences;
    std::vector<Blending> blendings;
    std::vector<MorphTarget> targets;
    std::vector<UvDelta> uv_deltas;
    std::vector<ivec3> triangles;
};

struct Mesh {
    std::string name;
    std::vector<Submesh> submeshes;
    std::vector<float> weights;  // one for each morph target
    std::vector<std::string> target_names;
};

/// The normal of a triangle, twice its area long.
inline vec3 area_normal(std::span<const vec3> positions, ivec3 triangle) {
    return glm::cross(positions[triangle.y] - positions[triangle.x], positions[triangle.z] - positions[triangle.x]);
}

/// Renumbers the triangles' corners, and returns which of `count` vertices each new number stands for. Unless `shared`,
/// every corner gets its own.
std::vector<uint32_t> keep_used_vertices(std::vector<ivec3>& triangles, size_t count, bool shared);

/// A submesh for each group of `whole`'s triangles, with only the vertices that it uses.
std::vector<Submesh> split_submesh(const Submesh& whole, std::vector<std::vector<ivec3>> groups);

/// About how many bytes its morph targets would then take, which can be far more than they do now.
uint64_t cost_of_split(const Submesh& whole, std::span<const std::vector<ivec3>> groups);

inline Submesh extract(const Submesh& whole, std::vector<ivec3> triangles) {
    std::vector<std::vector<ivec3>> groups;
    groups.push_back(std::move(triangles));
    return std::move(split_submesh(whole, std::move(groups)).front());
}

/// Sets each normal to the average of the faces around its position.
void smooth_normals(Submesh& submesh);

}  // namespace ramptoon
