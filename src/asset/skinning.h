// From a mesh's own space to the world, by its morphs and then its skin or its node's matrix.
#pragma once

#include "asset/asset.h"
#include "asset/pose.h"

namespace ramptoon {

/// Skinning for one copy of a node's mesh.
class Deformer {
public:
    /// `instance` is within the node.
    Deformer(const Asset& asset, const Pose& pose, int node, const mat4& instance);

    [[nodiscard]] mat4 world_from_mesh(const Submesh& submesh, size_t vertex) const;

    /// Adds the morphs to a copy of the submesh's positions and normals.
    void morph(const Submesh& submesh, std::span<vec3> positions, std::span<vec3> normals) const;

private:
    /// A joint's matrix as a stretch, and then a turn and a move.
    struct SplitJoint {
        mat3 stretch;
        quat turn;
        quat dual;  // the part of its dual quaternion that holds the move
    };

    [[nodiscard]] mat4 blend_linearly(const Submesh& submesh, size_t vertex) const;
    [[nodiscard]] mat4 blend_dual_quaternions(const Submesh& submesh, size_t vertex) const;
    [[nodiscard]] mat4 blend_spherically(const Submesh& submesh, size_t vertex) const;

    mat4 rigid_;
    std::vector<mat4> joints_;
    std::vector<SplitJoint> split_joints_;  // empty for a linear skin
    std::span<const float> weights_;
};

/// A vertex as it is drawn.
struct DeformedVertex {
    size_t index;  // in its submesh
    vec3 position;
    vec3 mesh_normal;  // morphed, but still in the mesh's space
    mat4 world_from_mesh;

    [[nodiscard]] vec3 normal() const { return unit_or(normal_matrix(world_from_mesh) * mesh_normal, AXIS_Y); }
    [[nodiscard]] bool is_mirrored() const { return glm::determinant(mat3(world_from_mesh)) < 0; }
};

/// Visits every vertex of a submesh, once for each of the node's instances in turn. Throws if one lands nowhere.
template <typename Visit>
void deform(const Asset& asset, const Pose& pose, int node, const Submesh& submesh, Visit visit) {
    for (const mat4& instance : instances_of(asset.nodes[node])) {
        Deformer deformer(asset, pose, node, instance);
        std::vector<vec3> positions = submesh.positions;
        std::vector<vec3> normals = submesh.normals;
        deformer.morph(submesh, positions, normals);
        for (size_t i = 0; i < positions.size(); ++i) {
            mat4 matrix = deformer.world_from_mesh(submesh, i);
            vec3 position = transform_point(matrix, positions[i]);
            if (!glm::all(glm::lessThan(glm::abs(position), vec3(1e9f)))) {
                fail(ErrorKind::OverLimit,
                     "{}: node {} has vertices that are not a number or past the limit of 1e9 metres", asset.name,
                     node);
            }
            visit(DeformedVertex{i, position, normals[i], matrix});
        }
    }
}

/// A vertex as evidence of a model's shape.
struct PlacedVertex {
    vec3 position;
    int node;
    int material;
    int bone;      // the joint that moves it most, or `node` if it has no skin
    size_t index;  // in its submesh
};

/// Visits the vertices of the shown meshes, without their morphs or further instances, or those that are collapsed.
void for_each_vertex(const Asset& asset, const Pose& pose, const std::function<void(const PlacedVertex&)>& visit);

/// Likewise for one submesh at a node.
void for_each_vertex(const Asset& asset, const Pose& pose, int node, const Submesh& submesh,
                     const std::function<void(const PlacedVertex&)>& visit);

/// Whether a matrix shrinks everything to a point, which is how many rigs hide a part.
inline bool is_collapsed(const mat4& matrix) { return mat3(matrix) == mat3(0); }

}  // namespace ramptoon
