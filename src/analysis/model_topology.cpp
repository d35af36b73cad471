#include "analysis/model_topology.h"

#include <algorithm>

namespace ramptoon {
namespace {

constexpr float SMOOTH_COSINE = 0.97f;  // 14 degrees, just under the least `crease_angle`
constexpr float DENT_SINE = 0.15f;      // 9 degrees; the quads of a ball are not flat, and fold in a little

WeldedMesh welded_mesh(const Asset& asset, std::span<const Segment> segments, const Pose& pose) {
    WeldedMesh mesh;
    std::vector<bool> mirrored;
    for (int number = 0; const Segment& segment : segments) {
        const size_t first = mesh.positions.size();
        deform(asset, pose, segment.node, *segment.submesh, [&](const DeformedVertex& vertex) {
            mesh.positions.push_back(vertex.position);
            mesh.normals.push_back(vertex.normal());
            mirrored.push_back(vertex.is_mirrored());
        });
        mesh.segments.resize(mesh.positions.size(), number++);
        for (size_t instance = first; instance < mesh.positions.size(); instance += segment.submesh->positions.size()) {
            for (ivec3 t : segment.submesh->triangles) {
                t += static_cast<int>(instance);
                mesh.triangles.push_back(mirrored[t.x] ? ivec3(t.x, t.z, t.y) : t);
            }
        }
    }
    mesh.welded = weld(mesh.positions);
    mesh.twins = find_twins(mesh.welded, mesh.triangles);
    return mesh;
}

uint8_t crease_degrees(const WeldedMesh& mesh, int edge) {
    const int twin = mesh.twins[edge];
    if (twin < 0) return 0;
    ivec2 mine = vertices_from_edge(mesh.triangles, edge);
    ivec2 theirs = vertices_from_edge(mesh.triangles, twin);
    // A crease that fades out at one end is no crease.
    float cosine = std::max(glm::dot(mesh.normals[mine.x], mesh.normals[theirs.y]),
                            glm::dot(mesh.normals[mine.y], mesh.normals[theirs.x]));
    return cosine < SMOOTH_COSINE ? std::lround(glm::degrees(std::acos(std::max(cosine, -1.0f)))) : 0;
}

/// Whether the triangle across an edge rises above this one's plane.
bool is_dent(const WeldedMesh& mesh, int edge) {
    ivec3 mine = vertices_from_edge(mesh.triangles, edge);
    vec3 normal = area_normal(mesh.positions, mine);
    vec3 beyond = mesh.positions[vertices_from_edge(mesh.triangles, mesh.twins[edge]).z] - mesh.positions[mine.x];
    return glm::dot(normal, beyond) > DENT_SINE * glm::length(normal) * glm::length(beyond);
}

/// For each vertex, whether its piece has no dent. Such a piece cannot shadow itself.
std::vector<bool> find_convex(const WeldedMesh& mesh, std::span<const uint32_t> pieces) {
    std::vector<bool> dented(pieces.size());
    for (int edge = 0; edge < std::ssize(mesh.twins); ++edge) {
        uint32_t piece = pieces[mesh.triangles[triangle_of_edge(edge)].x];
        if (!dented[piece] && mesh.twins[edge] > edge && is_dent(mesh, edge)) dented[piece] = true;
    }
    std::vector<bool> convex;
    convex.reserve(pieces.size());
    for (uint32_t piece : pieces) convex.push_back(!dented[piece]);
    return convex;
}

}  // namespace

Topology find_topology(const Asset& asset, std::span<const Segment> segments, const Pose& pose, bool repair,
                       std::span<const vec3> guests) {
    WeldedMesh mesh = welded_mesh(asset, segments, pose);
    Topology topology;
    // MMD hides the backs of faces, so its authors have seen that all are right, those laid back to back among them.
    topology.repairs =
        repair && !asset.is_mmd ? turn_outwards(mesh, guests) : Repairs{std::vector<bool>(mesh.normals.size()), {}};
    topology.pieces = connected_pieces(mesh.welded, mesh.triangles);
    topology.is_convex = find_convex(mesh, topology.pieces);
    pair_sheets(mesh.welded, mesh.positions, mesh.triangles, mesh.twins);
    topology.creases.reserve(mesh.twins.size());
    for (int edge = 0; edge < std::ssize(mesh.twins); ++edge) topology.creases.push_back(crease_degrees(mesh, edge));
    topology.triangles = std::move(mesh.triangles);
    topology.twins = std::move(mesh.twins);
    topology.welded = std::move(mesh.welded);
    return topology;
}

}  // namespace ramptoon
