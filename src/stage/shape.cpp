#include "stage/shape.h"

#include "core/parallel.h"
#include "core/stopwatch.h"

namespace ramptoon {
namespace {

constexpr float BACK_TO_BACK = 0.15f;        // a mean normal this short is of a sheet's two sides, and points nowhere
constexpr float LEAST_MITRE_COSINE = 0.57f;  // that of a cube's corner; a sharper one would grow a spike

struct SkinnedVertices {
    std::vector<Float4> positions;
    std::vector<Float4> normals;
    std::vector<Float4> tangents;
};

void skin_draw(const Geometry& geometry, size_t index, const Pose& pose, SkinnedVertices& out) {
    const Draw& draw = geometry.draws[index];
    const Submesh& submesh = *draw.submesh;
    const Topology& topology = geometry.meshes[draw.model]->topology;
    const int model_first = geometry.model_first_vertices[draw.model];
    int next = geometry.first_vertices[index];
    deform((*geometry.models)[draw.model].asset(), pose, draw.node, submesh, [&](DeformedVertex vertex) {
        const int at = next++;
        const int in_model = at - model_first;
        const int piece = model_first + static_cast<int>(topology.pieces[in_model]);
        if (topology.repairs.flipped_normals[in_model]) vertex.mesh_normal = -vertex.mesh_normal;
        out.positions[at].v = {vertex.position, piece_tag(piece, topology.is_convex[in_model])};
        out.normals[at].v = {vertex.normal(), index};
        if (submesh.tangents.empty()) return;
        const vec4 tangent = submesh.tangents[vertex.index];
        const float handedness = (tangent.w < 0) == vertex.is_mirrored() ? 1 : -1;
        out.tangents[at].v = {unit_or(mat3(vertex.world_from_mesh) * vec3(tangent), AXIS_X), handedness};
    });
    assert(next == geometry.first_vertices[index + 1]);
}

SkinnedVertices skin(const Geometry& geometry, std::span<const Pose> poses) {
    const size_t count = geometry.first_vertices.back();
    SkinnedVertices vertices{std::vector<Float4>(count), std::vector<Float4>(count),
                             std::vector<Float4>(geometry.has_tangents ? count : 0)};
    parallel_for(geometry.draws.size(),
                 [&](size_t index) { skin_draw(geometry, index, poses[geometry.draws[index].model], vertices); });
    return vertices;
}

/// The hull must not split where the normals do, so it grows along their mean at each point, weighted by angle as in
/// Thuermer and Wuethrich, "Computing Vertex Normals from Polygonal Facets" (1998).
std::vector<Float4> outline_normals(const Geometry& geometry, const Heads& heads, std::span<const Float4> normals) {
    std::vector<Float4> result(normals.size());
    for (size_t model = 0; model < heads.size(); ++model) {
        const std::vector<uint32_t>& welded = geometry.meshes[model]->topology.welded;
        const size_t first = geometry.model_first_vertices[model];
        std::vector<vec4> sums(welded.size(), vec4(0));
        for (size_t i = 0; i < welded.size(); ++i)
            sums[welded[i]] += vec4(vec3(normals[first + i].v), 1) * geometry.corner_angles[first + i];
        for (size_t i = 0; i < welded.size(); ++i) {
            // The mean normal is short at a corner by just the factor that a mitre must be long.
            vec3 mean = vec3(sums[welded[i]]) / sums[welded[i]].w;
            float length = glm::length(mean);
            vec3 mitred = length < BACK_TO_BACK ? vec3(normals[first + i].v)
                                                : mean / (length * std::max(length, LEAST_MITRE_COSINE));
            result[first + i].v = {mitred, heads[model]->weights[i]};
        }
    }
    return result;
}

}  // namespace

Shape posed_shape(const Geometry& geometry, const Heads& heads, std::span<const Pose> poses, Timings& timings) {
    assert(heads.size() == geometry.models->size() && poses.size() == heads.size());
    SkinnedVertices vertices;
    timed(timings, "skin", [&] { vertices = skin(geometry, poses); });
    Shape shape;
    auto smooth = [&] { shape.outline_normals = share(outline_normals(geometry, heads, vertices.normals)); };
    auto refit = [&] {
        shape.bvh_triangles = share(geometry.bvh.posed_triangles(vertices.positions, geometry.triangles));
        shape.bvh_nodes = share(geometry.bvh.refitted(*shape.bvh_triangles));
    };
    Timings beside;
    parallel_pair([&] { timed(beside, "outline_normals", smooth); }, [&] { timed(timings, "refit_bvh", refit); });
    add_times(timings, beside);
    shape.positions = share(std::move(vertices.positions));
    shape.normals = share(std::move(vertices.normals));
    shape.tangents = share(std::move(vertices.tangents));
    std::vector<Head> posed;
    for (size_t model = 0; model < heads.size(); ++model) posed.push_back(posed_head(*heads[model], poses[model]));
    shape.heads = share(std::move(posed));
    return shape;
}

}  // namespace ramptoon
