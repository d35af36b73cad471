#include "asset/topology.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cassert>
#include <numeric>

namespace ramptoon {
namespace {

/// The side of a grid fine enough to keep real vertices apart, and coarse enough to forgive the rounding by which the
/// two sides of a seam differ.
float welding_cell(std::span<const vec3> positions, const Box& box) {
    constexpr float CELLS_ACROSS_MODEL = 1 << 18;  // which leaves 6 of a float's 24 bits to rounding
    constexpr float CELLS_ACROSS_EDGE = 64;
    constexpr size_t SAMPLED_STEPS = 1024;
    // A wide ground or a stray part must not coarsen the grid until it swallows the rest, so it also follows the
    // shorter steps from one vertex to the next, which stand for the mesh's edges.
    std::vector<float> steps;
    for (size_t i = 1; i < positions.size(); i += positions.size() / SAMPLED_STEPS + 1) {
        if (float step = glm::distance(positions[i - 1], positions[i]); step > 0) steps.push_back(step);
    }
    std::ranges::sort(steps);
    float short_step = steps.empty() ? HUGE_FLOAT : steps[steps.size() / 4];
    return std::min(glm::length(box.size()) / CELLS_ACROSS_MODEL, short_step / CELLS_ACROSS_EDGE);
}

}  // namespace

std::vector<uint32_t> weld(std::span<const vec3> positions) {
    constexpr double OFF_CENTRE = 0.37;  // cells, so that the grid's borders miss the round numbers at which seams lie
    std::vector<uint32_t> numbers(positions.size());
    if (positions.empty()) return numbers;
    Box box;
    for (vec3 position : positions) box.add(position);
    double cells_a_metre = 1 / std::max(double{welding_cell(positions, box)}, 1e-25);
    std::vector<dvec3> snapped;
    snapped.reserve(positions.size());
    for (vec3 position : positions)
        snapped.push_back(glm::floor((dvec3(position) - dvec3(box.centre())) * cells_a_metre + OFF_CENTRE));
    meshopt_generateVertexRemap(numbers.data(), nullptr, snapped.size(), snapped.data(), snapped.size(), sizeof(dvec3));
    return numbers;
}

/// Union-find with path halving (Tarjan and van Leeuwen, "Worst-case Analysis of Set Union Algorithms", 1984).
std::vector<uint32_t> connected_pieces(std::span<const uint32_t> welded, std::span<const ivec3> triangles) {
    std::vector<uint32_t> parents(welded.size());
    std::iota(parents.begin(), parents.end(), 0);
    auto root_of = [&](uint32_t item) {
        while (parents[item] != item) {
            parents[item] = parents[parents[item]];
            item = parents[item];
        }
        return item;
    };
    for (ivec3 t : triangles) {
        for (int other : {t.y, t.z}) parents[root_of(welded[other])] = root_of(welded[t.x]);
    }
    std::vector<uint32_t> pieces;
    pieces.reserve(welded.size());
    for (uint32_t number : welded) pieces.push_back(root_of(number));
    return pieces;
}

std::vector<int> find_twins(std::span<const uint32_t> welded, std::span<const ivec3> triangles) {
    struct Entry {
        uint32_t greater_end;
        int edge;
    };
    auto for_each_edge = [&](auto visit) {
        for (int triangle = 0; triangle < std::ssize(triangles); ++triangle) {
            ivec3 t = triangles[triangle];
            if (is_degenerate(welded, t)) continue;
            for (int corner = 0; corner < 3; ++corner) {
                auto [lesser, greater] = std::minmax(welded[t[corner]], welded[t[(corner + 1) % 3]]);
                visit(lesser, Entry{greater, edge_of(triangle, corner)});
            }
        }
    };

    // 1. File each half-edge under its lesser end, by a counting sort. It is several times faster than a hash table.
    std::vector<int> starts(welded.size() + 1);
    for_each_edge([&](uint32_t lesser, Entry) { ++starts[lesser + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Entry> filed(starts.back());
    std::vector<int> next = starts;
    for_each_edge([&](uint32_t lesser, Entry entry) { filed[next[lesser]++] = entry; });

    // 2. Among those of one point, the ones with the same greater end are one edge of the mesh.
    std::vector<int> twins(3 * triangles.size(), NON_MANIFOLD_EDGE);
    for (size_t point = 0; point < welded.size(); ++point) {
        assert(next[point] == starts[point + 1]);
        std::span<Entry> entries(filed.begin() + starts[point], filed.begin() + starts[point + 1]);
        std::ranges::sort(entries, {}, &Entry::greater_end);
        while (!entries.empty()) {
            size_t alike = 1;
            while (alike < entries.size() && entries[alike].greater_end == entries[0].greater_end) ++alike;
            if (alike == 1) twins[entries[0].edge] = OPEN_EDGE;
            if (alike == 2) {
                twins[entries[0].edge] = entries[1].edge;
                twins[entries[1].edge] = entries[0].edge;
            }
            entries = entries.subspan(alike);
        }
    }
    return twins;
}

void pair_sheets(std::span<const uint32_t> welded, std::span<const vec3> positions, std::span<const ivec3> triangles,
                 std::span<int> twins) {
    constexpr size_t MOST_TRIED = 8;  // which keeps a heap of triangles on one edge from taking their square
    auto ends_of = [&](int edge) {
        const ivec3 v = vertices_from_edge(triangles, edge);
        return std::pair(welded[v.x], welded[v.y]);
    };
    auto normal_of = [&](int edge) {
        const ivec3 v = vertices_from_edge(triangles, edge);
        return unit_or(glm::cross(positions[v.y] - positions[v.x], positions[v.z] - positions[v.x]), vec3(0));
    };
    std::vector<std::pair<std::pair<uint32_t, uint32_t>, int>> loose;
    for (int edge = 0; edge < std::ssize(twins); ++edge) {
        if (twins[edge] >= 0 ? ends_of(edge) != ends_of(twins[edge])
                             : twins[edge] == OPEN_EDGE || is_degenerate(welded, triangles[triangle_of_edge(edge)]))
            continue;
        twins[edge] = OPEN_EDGE;
        loose.emplace_back(ends_of(edge), edge);
    }
    std::ranges::sort(loose);
    for (const auto& [ends, edge] : loose) {
        if (twins[edge] != OPEN_EDGE) continue;
        const auto others = std::ranges::equal_range(loose, std::pair(ends.second, ends.first), {},
                                                     [](const auto& entry) { return entry.first; });
        float smoothest = -HUGE_FLOAT;
        for (const auto& [its_ends, other] : std::span(others).first(std::min(others.size(), MOST_TRIED))) {
            const float cosine = glm::dot(normal_of(edge), normal_of(other));
            if (twins[other] != OPEN_EDGE || cosine <= smoothest) continue;
            smoothest = cosine;
            twins[edge] = other;
        }
        if (twins[edge] != OPEN_EDGE) twins[twins[edge]] = edge;
    }
}

}  // namespace ramptoon
