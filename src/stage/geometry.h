#pragma once

#include "frame/bvh.h"
#include "frame/frame.h"
#include "stage/draws.h"

namespace ramptoon {

/// The visible draws' meshes as one mesh, with every instance written out. It holds what no pose and no material
/// changes.
struct Geometry {
    std::shared_ptr<const StagedModels> models;
    std::vector<Draw> draws;  // for their segments; the settings may be those of an earlier look

    // One entry a draw, and then the total.
    std::vector<int> first_vertices{0};
    std::vector<int> first_triangles{0};

    // One entry a model.
    std::vector<std::shared_ptr<const MeshAnalysis>> meshes;
    std::vector<int> model_first_vertices;

    std::vector<ivec3> triangles;
    std::shared_ptr<const MeshEdges> edges;

    // One entry a vertex.
    Shared<Float4> colors;
    Shared<Float4> uvs;
    std::vector<float> corner_angles;  // the sum of its triangles' angles there

    bool has_tangents = false;
    Bvh bvh;

    /// Whether these draws of the same models would make the same mesh.
    [[nodiscard]] bool serves(std::span<const Draw> other) const;
};

Geometry make_geometry(std::shared_ptr<const StagedModels> models, std::vector<Draw> draws, bool repair,
                       Timings& timings);

/// The geometry's own array, unless a morph moves any.
Shared<Float4> morphed_uvs(const Geometry& geometry, std::span<const Pose> poses);

}  // namespace ramptoon
