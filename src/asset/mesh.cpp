#include "asset/mesh.h"

#include <utility>

#include "asset/topology.h"

namespace ramptoon {
namespace {

/// With no triangles yet, and morph targets that move nothing.
Submesh with_vertices(const Submesh& whole, std::span<const uint32_t> kept) {
    auto those_of = [&]<typename T>(const std::vector<T>& values) {
        std::vector<T> some(values.empty() ? 0 : kept.size());
        for (size_t i = 0; i < some.size(); ++i) some[i] = values[kept[i]];
        return some;
    };
    Submesh part;
    part.material = whole.material;
    part.positions = those_of(whole.positions);
    part.normals = those_of(whole.normals);
    part.tangents = those_of(whole.tangents);
    part.colors = those_of(whole.colors);
    part.blendings = those_of(whole.blendings);
    for (const auto& set : whole.uvs) part.uvs.push_back(those_of(set));
    for (const Influences& set : whole.influences)
        part.influences.push_back({those_of(set.joints), those_of(set.weights)});
    part.targets.resize(whole.targets.size());
    return part;
}

}  // namespace

std::vector<uint32_t> keep_used_vertices(std::vector<ivec3>& triangles, size_t count, bool shared) {
    std::vector<uint32_t> used;
    std::vector<int> numbers(count, NONE);
    for (ivec3& triangle : triangles) {
        for (int i = 0; i < 3; ++i) {
            int& number = numbers[triangle[i]];
            if (number == NONE || !shared) {
                number = static_cast<int>(used.size());
                used.push_back(triangle[i]);
            }
            triangle[i] = number;
        }
    }
    return used;
}

std::vector<Submesh> split_submesh(const Submesh& whole, std::vector<std::vector<ivec3>> groups) {
    struct Copy {
        size_t part;
        uint32_t vertex;
        int earlier;  // copy of the same vertex
    };
    std::vector<Copy> copies;
    std::vector<int> last_copy(whole.positions.size(), NONE);
    std::vector<Submesh> parts(groups.size());
    for (size_t part = 0; part < parts.size(); ++part) {
        std::vector<uint32_t> kept;
        for (ivec3& triangle : groups[part]) {
            for (int i = 0; i < 3; ++i) {
                int& last = last_copy[triangle[i]];
                if (last == NONE || copies[last].part != part) {
                    copies.push_back({part, static_cast<uint32_t>(kept.size()), last});
                    last = static_cast<int>(copies.size()) - 1;
                    kept.push_back(triangle[i]);
                }
                triangle[i] = static_cast<int>(copies[last].vertex);
            }
        }
        parts[part] = with_vertices(whole, kept);
        parts[part].triangles = std::move(groups[part]);
    }
    for (size_t target = 0; target < whole.targets.size(); ++target) {
        for (const MorphDelta& delta : whole.targets[target]) {
            for (int at = last_copy[delta.vertex]; at != NONE; at = copies[at].earlier)
                parts[copies[at].part].targets[target].push_back({copies[at].vertex, delta.position, delta.normal});
        }
    }
    for (const UvDelta& delta : whole.uv_deltas) {
        for (int at = last_copy[delta.vertex]; at != NONE; at = copies[at].earlier)
            parts[copies[at].part].uv_deltas.push_back({copies[at].vertex, delta.target, delta.uv});
    }
    return parts;
}

uint64_t cost_of_split(const Submesh& whole, std::span<const std::vector<ivec3>> groups) {
    std::vector<uint64_t> copies(whole.positions.size());
    std::vector<const std::vector<ivec3>*> last_group(whole.positions.size());
    for (const std::vector<ivec3>& group : groups) {
        for (ivec3 triangle : group) {
            for (int i = 0; i < 3; ++i)
                copies[triangle[i]] += std::exchange(last_group[triangle[i]], &group) != &group ? 1 : 0;
        }
    }
    uint64_t deltas = uint64_t{groups.size()} * whole.targets.size();
    for (const MorphTarget& target : whole.targets) {
        for (const MorphDelta& delta : target) deltas += copies[delta.vertex];
    }
    for (const UvDelta& delta : whole.uv_deltas) deltas += copies[delta.vertex];
    return deltas * sizeof(MorphDelta);
}

void smooth_normals(Submesh& submesh) {
    std::vector<uint32_t> welded = weld(submesh.positions);
    std::vector<vec3> sums(welded.size(), vec3(0));
    for (ivec3 triangle : submesh.triangles) {
        for (int i = 0; i < 3; ++i) sums[welded[triangle[i]]] += area_normal(submesh.positions, triangle);
    }
    submesh.normals.clear();
    for (uint32_t number : welded) submesh.normals.push_back(unit_or(sums[number], AXIS_Y));
}

}  // namespace ramptoon
