#include "formats/polygons.h"

#include <algorithm>

#include "asset/topology.h"

namespace ramptoon {
namespace {

std::span<const int> points_of(const Polygons& polygons, size_t polygon) {
    return std::span(polygons.corner_points)
        .subspan(polygons.starts[polygon], polygons.starts[polygon + 1] - polygons.starts[polygon]);
}

/// Twice its area long.
vec3 polygon_normal(const Polygons& polygons, size_t polygon) {
    const std::span<const int> ring = points_of(polygons, polygon);
    vec3 sum(0);
    for (size_t i = 2; i < ring.size(); ++i) sum += area_normal(polygons.points, {ring[0], ring[i - 1], ring[i]});
    return sum;
}

void make_missing_normals(Polygons& polygons) {
    constexpr float CREASE_COSINE = 0.5f;  // 60 degrees
    constexpr int MOST_FACES = 64;         // that are looked at round one point
    polygons.normals.resize(polygons.corner_points.size(), vec3(0));
    if (std::ranges::count(polygons.normals, vec3(0)) == 0) return;
    const std::vector<uint32_t> welded = weld(polygons.points);
    std::vector<vec3> faces;  // for each corner
    std::vector<int> last_corner(welded.size(), NONE);
    std::vector<int> earlier_corner;
    for (size_t polygon = 0; polygon < polygons.materials.size(); ++polygon) {
        const vec3 normal = unit_or(polygon_normal(polygons, polygon), vec3(0));
        for (int point : points_of(polygons, polygon)) {
            earlier_corner.push_back(std::exchange(last_corner[welded[point]], static_cast<int>(faces.size())));
            faces.push_back(normal);
        }
    }
    for (size_t corner = 0; corner < faces.size(); ++corner) {
        if (polygons.normals[corner] != vec3(0)) continue;
        vec3 sum(0);
        int other = last_corner[welded[polygons.corner_points[corner]]];
        for (int seen = 0; other != NONE && seen < MOST_FACES; other = earlier_corner[other], ++seen) {
            if (glm::dot(faces[other], faces[corner]) > CREASE_COSINE) sum += faces[other];
        }
        polygons.normals[corner] = unit_or(sum, faces[corner]);
    }
}

/// Returns the vertex of each corner.
std::vector<int> merge_corners(const Polygons& polygons, Triangulated& mesh) {
    constexpr int MOST_COMPARED = 16;  // at one point; more are only left unmerged
    auto are_alike = [&](size_t a, size_t b) {
        return polygons.normals[a] == polygons.normals[b] &&
               (polygons.colors.empty() || polygons.colors[a] == polygons.colors[b]) &&
               std::ranges::all_of(polygons.uvs, [&](const std::vector<vec2>& set) { return set[a] == set[b]; });
    };
    std::vector<int> last_vertex(polygons.points.size(), NONE);
    std::vector<int> earlier_vertex;
    std::vector<size_t> first_corners;
    std::vector<int> numbers;
    for (size_t corner = 0; corner < polygons.corner_points.size(); ++corner) {
        const int point = polygons.corner_points[corner];
        int vertex = last_vertex[point];
        for (int seen = 1; vertex != NONE && !are_alike(first_corners[vertex], corner); ++seen)
            vertex = seen < MOST_COMPARED ? earlier_vertex[vertex] : NONE;
        if (vertex == NONE) {
            vertex = static_cast<int>(first_corners.size());
            earlier_vertex.push_back(std::exchange(last_vertex[point], vertex));
            first_corners.push_back(corner);
        }
        numbers.push_back(vertex);
    }
    Submesh& vertices = mesh.vertices;
    vertices.uvs.resize(polygons.uvs.size());
    for (size_t corner : first_corners) {
        vertices.positions.push_back(polygons.points[mesh.points.emplace_back(polygons.corner_points[corner])]);
        vertices.normals.push_back(unit_or(polygons.normals[corner], AXIS_Y));
        if (!polygons.colors.empty()) vertices.colors.push_back(polygons.colors[corner]);
        for (size_t set = 0; set < polygons.uvs.size(); ++set)
            vertices.uvs[set].emplace_back(polygons.uvs[set][corner].x, 1 - polygons.uvs[set][corner].y);
    }
    return numbers;
}

/// Cuts a polygon into triangles by clipping its ears, which a concave one needs.
class EarClipper {
public:
    explicit EarClipper(std::span<const vec3> positions) : positions_(positions) {}

    void clip(std::span<const int> vertices, vec3 normal, std::vector<ivec3>& triangles) {
        normal_ = normal;
        ring_.assign(vertices.begin(), vertices.end());
        effort_ += EFFORT_A_CORNER * std::ssize(ring_);
        bool is_convex = true;
        for (size_t i = 0; i < ring_.size() && ring_.size() > 3; ++i) is_convex = is_convex && turn(corner(i)) > 0;
        for (size_t i = 0, failed = 0; !is_convex && ring_.size() > 3 && failed < ring_.size() && effort_ > 0;) {
            i %= ring_.size();
            if (!is_ear(corner(i))) {
                ++i;
                ++failed;
                continue;
            }
            triangles.push_back(corner(i));
            ring_.erase(ring_.begin() + static_cast<ptrdiff_t>(i));
            failed = 0;
        }
        for (size_t i = 2; i < ring_.size(); ++i) triangles.emplace_back(ring_[0], ring_[i - 1], ring_[i]);
    }

private:
    static constexpr int64_t EFFORT_A_CORNER = 100;

    [[nodiscard]] ivec3 corner(size_t i) const {
        return {ring_[(i + ring_.size() - 1) % ring_.size()], ring_[i], ring_[(i + 1) % ring_.size()]};
    }

    [[nodiscard]] float turn(ivec3 triangle) const { return glm::dot(area_normal(positions_, triangle), normal_); }

    bool is_ear(ivec3 t) {
        if (--effort_; !(turn(t) > 0)) return false;
        effort_ -= std::ssize(ring_);
        return std::ranges::none_of(ring_, [&](int other) {
            const vec3 point = positions_[other];
            if (point == positions_[t.x] || point == positions_[t.y] || point == positions_[t.z]) return false;
            return turn({t.x, t.y, other}) >= 0 && turn({t.y, t.z, other}) >= 0 && turn({t.z, t.x, other}) >= 0;
        });
    }

    std::span<const vec3> positions_;
    vec3 normal_{0};
    std::vector<int> ring_;
    int64_t effort_ = 20'000'000;  // points that may yet be tested; past that, polygons become fans
};

}  // namespace

Triangulated triangulate(Polygons polygons) {
    make_missing_normals(polygons);
    Triangulated mesh;
    const std::vector<int> vertices = merge_corners(polygons, mesh);
    EarClipper clipper(mesh.vertices.positions);
    for (size_t polygon = 0; polygon < polygons.materials.size(); ++polygon) {
        const size_t count = points_of(polygons, polygon).size();
        if (count < 3) continue;
        clipper.clip(std::span(vertices).subspan(polygons.starts[polygon], count), polygon_normal(polygons, polygon),
                     mesh.triangles[polygons.materials[polygon]]);
    }
    return mesh;
}

std::vector<Submesh> Triangulated::into_submeshes(ModelSource& source) && {
    std::vector<std::vector<ivec3>> groups;
    for (auto& [material, group] : triangles) groups.push_back(std::move(group));
    source.spend(cost_of_split(vertices, groups) + uint64_t{1024} * groups.size());
    std::vector<Submesh> submeshes = split_submesh(vertices, std::move(groups));
    for (size_t i = 0; const auto& [material, group] : triangles) submeshes[i++].material = material;
    return submeshes;
}

}  // namespace ramptoon
