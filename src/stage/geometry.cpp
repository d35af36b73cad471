#include "stage/geometry.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/stopwatch.h"

namespace ramptoon {
namespace {

bool is_same_mesh(const Segment& a, const Segment& b) { return a.node == b.node && a.submesh == b.submesh; }

const Asset& asset_of(const Geometry& geometry, const Draw& draw) { return (*geometry.models)[draw.model].asset(); }

void lay_out(Geometry& geometry) {
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    for (const Draw& draw : geometry.draws) {
        geometry.model_first_vertices.resize(draw.model + 1, static_cast<int>(vertices));
        const Asset& asset = asset_of(geometry, draw);
        const uint64_t instances = instances_of(asset.nodes[draw.node]).size();
        vertices += instances * draw.submesh->positions.size();
        triangles += instances * draw.submesh->triangles.size();
        if (vertices > limits::VERTICES || triangles > limits::TRIANGLES) {
            fail(ErrorKind::OverLimit, "{}: more than the limit of {} vertices or {} triangles", asset.name,
                 limits::VERTICES, limits::TRIANGLES);
        }
        geometry.first_vertices.push_back(static_cast<int>(vertices));
        geometry.first_triangles.push_back(static_cast<int>(triangles));
        geometry.has_tangents = geometry.has_tangents || !draw.submesh->tangents.empty();
    }
    geometry.model_first_vertices.resize(geometry.models->size() + 1, static_cast<int>(vertices));
}

/// Calls `visit(submesh, its first vertex)` for each instance of each draw.
template <typename Visit>
void for_each_instance(const Geometry& geometry, Visit visit) {
    for (size_t index = 0; index < geometry.draws.size(); ++index) {
        const Submesh& submesh = *geometry.draws[index].submesh;
        const int step = static_cast<int>(submesh.positions.size());
        for (int first = geometry.first_vertices[index]; first < geometry.first_vertices[index + 1]; first += step)
            visit(submesh, first);
    }
}

void copy_attributes(Geometry& geometry) {
    const size_t count = geometry.first_vertices.back();
    size_t uv_sets = 1;
    for (const Draw& draw : geometry.draws) uv_sets = std::max(uv_sets, draw.submesh->uvs.size());
    std::vector<Float4> colors(count, Float4{vec4(1)});
    std::vector<Float4> uvs(count * ((uv_sets + 1) / 2), Float4{vec4(0)});
    for_each_instance(geometry, [&](const Submesh& submesh, int first) {
        for (size_t i = 0; i < submesh.colors.size(); ++i) colors[first + i].v = submesh.colors[i];
        for (size_t set = 0; set < submesh.uvs.size(); ++set) {
            for (size_t i = 0; i < submesh.positions.size(); ++i) {
                vec4& pair = uvs[set / 2 * count + first + i].v;
                pair = set % 2 == 0 ? vec4(submesh.uvs[set][i], 0, 0) : vec4(vec2(pair), submesh.uvs[set][i]);
            }
        }
    });
    geometry.colors = share(std::move(colors));
    geometry.uvs = share(std::move(uvs));
}

std::vector<vec3> still_positions(const Geometry& geometry) {
    std::vector<vec3> positions(geometry.first_vertices.back());
    parallel_for(geometry.draws.size(), [&](size_t index) {
        const Draw& draw = geometry.draws[index];
        size_t next = geometry.first_vertices[index];
        deform(asset_of(geometry, draw), (*geometry.models)[draw.model].still, draw.node, *draw.submesh,
               [&](const DeformedVertex& vertex) { positions[next++] = vertex.position; });
    });
    return positions;
}

/// The BVH does not care how they are wound, so it need not wait for the repair.
std::vector<ivec3> authored_triangles(const Geometry& geometry) {
    std::vector<ivec3> triangles;
    triangles.reserve(geometry.first_triangles.back());
    for_each_instance(geometry, [&](const Submesh& submesh, int first) {
        for (ivec3 t : submesh.triangles) triangles.push_back(t + first);
    });
    return triangles;
}

/// For each model, where its middle is. Nothing for the ground, or for one that does not show.
std::vector<std::optional<vec3>> middles_of(const Geometry& geometry, std::span<const vec3> positions) {
    std::vector<std::optional<vec3>> middles(geometry.models->size());
    for (size_t model = 0; model < middles.size(); ++model) {
        Box box;
        for (int i = geometry.model_first_vertices[model]; i < geometry.model_first_vertices[model + 1]; ++i)
            box.add(positions[i]);
        if (!box.empty() && !(*geometry.models)[model].is_ground) middles[model] = box.centre();
    }
    return middles;
}

/// The model's own serves unless this stage changes the answer: a hidden segment opens new edges, and another model may
/// stand in what seemed an empty shell.
std::shared_ptr<const MeshAnalysis> mesh_for(const StagedModel& model, std::vector<Segment> segments, bool repair,
                                             std::vector<vec3> guests) {
    const mat4 stance_from_world = model.stance.root * glm::inverse(model.still.root);
    for (vec3& guest : guests) guest = transform_point(stance_from_world, guest);
    if (std::ranges::equal(segments, model.character().segments, is_same_mesh)) {
        std::shared_ptr<const MeshAnalysis> own = model.analysed->mesh(model.stance, repair);
        auto has_guest = [&](const Box& room) {
            return std::ranges::any_of(guests, [&](vec3 guest) { return room.holds(guest); });
        };
        if (std::ranges::none_of(own->topology.repairs.empty_rooms, has_guest)) return own;
    }
    return model.analysed->analyse(std::move(segments), model.stance, repair, guests);
}

void add_edges(const Topology& topology, MeshEdges& edges) {
    static_assert(OPEN_EDGE == NONE && NON_MANIFOLD_EDGE == MeshEdges::COLLAPSED);
    const auto first = static_cast<int>(edges.twins.size());
    for (int twin : topology.twins) edges.twins.push_back(twin < 0 ? twin : first + twin);
    edges.creases.insert(edges.creases.end(), topology.creases.begin(), topology.creases.end());
}

void add_corner_angles(ivec3 t, std::span<const vec3> positions, std::span<float> angles) {
    for (int i = 0; i < 3; ++i) {
        auto side = [&](int step) { return unit_or(positions[t[(i + step) % 3]] - positions[t[i]], AXIS_X); };
        angles[t[i]] += std::acos(std::clamp(glm::dot(side(1), side(2)), -1.0f, 1.0f));
    }
}

void join_topologies(Geometry& geometry, std::span<const vec3> positions, bool repair) {
    constexpr float LEAST_ANGLE = 1e-3f;  // so that a vertex of only degenerate triangles still has a weight
    geometry.corner_angles.assign(positions.size(), LEAST_ANGLE);
    geometry.triangles.reserve(geometry.first_triangles.back());
    MeshEdges edges{{}, {}, {positions.begin(), positions.end()}};
    const std::vector<std::optional<vec3>> middles = middles_of(geometry, positions);
    for (int model = 0; model < std::ssize(middles); ++model) {
        std::vector<vec3> guests;
        for (int other = 0; other < std::ssize(middles); ++other) {
            if (other != model && middles[other]) guests.push_back(*middles[other]);
        }
        geometry.meshes.push_back(
            mesh_for((*geometry.models)[model], segments_of(geometry.draws, model), repair, std::move(guests)));
        const Topology& topology = geometry.meshes.back()->topology;
        const int first = geometry.model_first_vertices[model];
        assert(std::ssize(topology.welded) == geometry.model_first_vertices[model + 1] - first);
        add_edges(topology, edges);
        for (ivec3 t : topology.triangles) {
            geometry.triangles.push_back(t + first);
            if (!is_degenerate(topology.welded, t)) add_corner_angles(t + first, positions, geometry.corner_angles);
        }
    }
    geometry.edges = std::make_shared<const MeshEdges>(std::move(edges));
    assert(std::ssize(geometry.triangles) == geometry.first_triangles.back());
}

}  // namespace

bool Geometry::serves(std::span<const Draw> other) const {
    return std::ranges::equal(other, draws,
                              [](const Draw& a, const Draw& b) { return a.model == b.model && is_same_mesh(a, b); });
}

Geometry make_geometry(std::shared_ptr<const StagedModels> models, std::vector<Draw> draws, bool repair,
                       Timings& timings) {
    assert(std::ranges::is_sorted(draws, {}, &Draw::model));
    Geometry geometry;
    geometry.models = std::move(models);
    geometry.draws = std::move(draws);
    std::vector<vec3> positions;
    timed(timings, "merge", [&] {
        lay_out(geometry);
        copy_attributes(geometry);
        positions = still_positions(geometry);
    });
    Timings beside;
    parallel_pair([&] { timed(beside, "bvh", [&] { geometry.bvh = Bvh(positions, authored_triangles(geometry)); }); },
                  [&] { timed(timings, "topology", [&] { join_topologies(geometry, positions, repair); }); });
    add_times(timings, beside);
    return geometry;
}

Shared<Float4> morphed_uvs(const Geometry& geometry, std::span<const Pose> poses) {
    std::vector<Float4> uvs;
    for (size_t index = 0; index < geometry.draws.size(); ++index) {
        const Draw& draw = geometry.draws[index];
        for (const auto& [vertex, target, shift] : draw.submesh->uv_deltas) {
            const float weight = poses[draw.model].weights[draw.node][target];
            if (weight == 0) continue;
            if (uvs.empty()) uvs = *geometry.uvs;
            uvs[geometry.first_vertices[index] + vertex].v += vec4(shift * weight, 0, 0);
        }
    }
    return uvs.empty() ? geometry.uvs : share(std::move(uvs));
}

}  // namespace ramptoon
