#include "stage/motion_bounds.h"

#include <algorithm>
#include <unordered_map>

namespace ramptoon {
namespace {

/// Whether a morph target gathers the vertices that it moves into a point.
bool hides(const Submesh& submesh, const MorphTarget& target) {
    Box before;
    Box after;
    for (const MorphDelta& delta : target) {
        before.add(submesh.positions[delta.vertex]);
        after.add(submesh.positions[delta.vertex] + delta.position);
    }
    return glm::length(after.size()) < SHRUNK * glm::length(before.size());
}

using PointsByNode = std::map<int, std::vector<vec3>>;

/// For each node of a model, the outermost of the framed vertices that follow it, in its own space.
PointsByNode outermost_points(const Geometry& geometry, int number, const std::function<bool(size_t)>& is_framed) {
    const StagedModel& model = (*geometry.models)[number];
    constexpr int DIRECTIONS = 27;  // to the faces, edges and corners of a cube, and its middle
    std::map<int, std::array<std::pair<float, vec3>, DIRECTIONS>> farthest;
    auto add = [&](int bone, vec3 point) {
        auto [entry, is_new] = farthest.try_emplace(bone);
        for (int i = 0; i < DIRECTIONS; ++i) {
            float reach = glm::dot(point, vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1));
            if (is_new || reach > entry->second.at(i).first) entry->second.at(i) = {reach, point};
        }
    };
    for (size_t index = 0; index < geometry.draws.size(); ++index) {
        const Draw& draw = geometry.draws[index];
        if (draw.model != number) continue;
        const Submesh& submesh = *draw.submesh;
        size_t first = geometry.first_vertices[index];
        for_each_vertex(model.asset(), model.still, draw.node, submesh, [&](const PlacedVertex& vertex) {
            if (is_framed(first + vertex.index)) add(vertex.bone, vertex.position);
        });
        // A mesh with no skin may be all morphs or instances.
        const Node& node = model.asset().nodes[draw.node];
        const mat4& world = model.still.world[draw.node];
        if (node.skin != NONE) continue;
        for (const MorphTarget& target : submesh.targets) {
            if (hides(submesh, target)) continue;
            for (const MorphDelta& delta : target) {
                if (is_framed(first + delta.vertex))
                    add(draw.node, transform_point(world, submesh.positions[delta.vertex] + delta.position));
            }
        }
        for (size_t vertex = first; const mat4& instance : node.instances) {
            for (vec3 position : submesh.positions) {
                if (is_framed(vertex++)) add(draw.node, transform_point(world * instance, position));
            }
        }
    }
    PointsByNode points;
    for (const auto& [bone, extremes] : farthest) {
        mat4 bone_from_world = glm::inverse(model.still.world[bone]);
        for (const auto& [reach, point] : extremes) {
            vec3 local = transform_point(bone_from_world, point);
            if (std::isfinite(glm::length(local)) && std::ranges::count(points[bone], local) == 0)
                points[bone].push_back(local);
        }
    }
    return points;
}

float scale_in(const mat4& matrix) {
    return glm::length(vec3(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])));
}

}  // namespace

void add_motion(const Geometry& geometry, int number, const HeadFit& head, const std::function<bool(size_t)>& is_framed,
                Subject& subject) {
    constexpr float COLUMNS_ACROSS = 150;  // the model
    constexpr double SAMPLES_A_SECOND = 30;
    constexpr double MOST_SAMPLES = 20000;
    const PointsByNode outermost = outermost_points(geometry, number, is_framed);
    const StagedModel& model = (*geometry.models)[number];
    // Only the top and the bottom of each column of a grid can be outermost, which bounds the count for any clip.
    Box size;
    for (const auto& [bone, points] : outermost) {
        for (vec3 point : points) size.add(transform_point(model.still.world[bone], point));
    }
    float cells = COLUMNS_ACROSS / std::max(glm::length(size.size()), 1e-9f);
    std::unordered_map<int64_t, std::pair<vec3, vec3>> columns;
    double duration = model.animator->duration();
    int samples = static_cast<int>(std::clamp(duration * SAMPLES_A_SECOND, 1.0, MOST_SAMPLES));
    for (int sample = 0; sample <= samples; ++sample) {
        Pose pose = model.animator->rough_pose(duration * sample / samples);
        subject.head.add(posed_head_box(head, pose));
        for (const auto& [bone, points] : outermost) {
            if (scale_in(pose.world[bone]) < SHRUNK * scale_in(model.still.world[bone])) continue;
            for (vec3 local : points) {
                vec3 point = transform_point(pose.world[bone], local);
                if (!(glm::length(point) * cells < 1e9f)) continue;
                int64_t column = std::llround(point.x * cells) * INT32_MAX + std::llround(point.z * cells);
                auto& [low, high] = columns.try_emplace(column, point, point).first->second;
                if (point.y < low.y) low = point;
                if (point.y > high.y) high = point;
            }
        }
    }
    for (const auto& [column, ends] : columns) subject.points.insert(subject.points.end(), {ends.first, ends.second});
}

}  // namespace ramptoon
