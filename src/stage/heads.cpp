#include "stage/heads.h"

#include <algorithm>

#include "frame/seen.h"

namespace ramptoon {

std::shared_ptr<const HeadFit> head_for(const StagedModel& model, const std::shared_ptr<const MeshAnalysis>& mesh,
                                        std::span<const Segment> segments) {
    if (std::ranges::equal(segments, mesh->segments)) return {mesh, &mesh->head};
    return std::make_shared<const HeadFit>(fit_head(model.asset(), model.character(), segments, mesh->topology));
}

Head posed_head(const HeadFit& fit, const Pose& pose) {
    if (fit.radii.x == 0) return {vec3(0), AXIS_X, AXIS_Y, AXIS_Z, vec3(0), 0};
    mat4 m = pose.world[fit.node] * fit.node_from_fit;
    vec3 scale(glm::length(m[0]), glm::length(m[1]), glm::length(m[2]));
    bool usable = glm::all(glm::greaterThan(scale, vec3(0)));  // false for NaN too
    return {transform_point(m, fit.centre),
            unit_or(m[0], AXIS_X),
            unit_or(m[1], AXIS_Y),
            unit_or(m[2], AXIS_Z),
            usable ? fit.radii * scale : vec3(0),
            fit.lean};
}

Box posed_head_box(const HeadFit& fit, const Pose& pose) {
    Head head = posed_head(fit, pose);
    if (head.radii.x == 0) return {};
    vec3 centre = transform_point(pose.world[fit.node] * fit.node_from_fit, fit.box.centre());
    vec3 half = fit.box.size() * (0.5f * head.radii.y / fit.radii.y);
    return {centre - half, centre + half};
}

void snap_head(const HeadFit& fit, const NodeTree& tree, const Camera& camera, Pose& pose) {
    const Head head = posed_head(fit, pose);
    const Seen seen = seen_by(camera, head.centre + head.forward * head.radii.z);
    if (head.radii.x == 0 || !(seen.depth > camera.near)) return;
    const vec2 metres = (glm::round(seen.pixel()) - seen.pixel()) * (seen.scaled.z / camera.focal);
    for (std::vector<int> waiting{fit.node}; !waiting.empty();) {
        const int node = waiting.back();
        waiting.pop_back();
        pose.world[node][3] += vec4(camera.right * metres.x - camera.up * metres.y, 0);
        waiting.insert(waiting.end(), tree.nodes[node].children.begin(), tree.nodes[node].children.end());
    }
}

}  // namespace ramptoon
