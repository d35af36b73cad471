#include "animation/sampling.h"

#include <algorithm>

#include "animation/bone_drivers.h"
#include "core/text.h"

namespace ramptoon {
namespace {

/// A time within a track: between the keys `first` and `second`, a share `t` of the way.
struct Span {
    size_t first;
    size_t second;
    float t;
    float seconds;
};

Span span_at(const Track& track, float time) {
    size_t next = std::ranges::upper_bound(track.times, time) - track.times.begin();
    if (next == 0) return {0, 0, 0, 0};
    if (next == track.times.size() || track.mode == Track::Mode::Step) return {next - 1, next - 1, 0, 0};
    float seconds = track.times[next] - track.times[next - 1];
    return {next - 1, next, (time - track.times[next - 1]) / seconds, seconds};
}

float progress(const Track& track, const Span& span, size_t component) {
    if (track.easings.empty() || span.t == 0) return span.t;
    const size_t curves = track.easings.size() / track.times.size();
    return eased(track.easings[span.second * curves + component], span.t);
}

float component(const Track& track, const Span& span, size_t i) {
    auto value = [&](size_t index) { return track.values[index * track.width + i]; };
    if (track.mode != Track::Mode::Cubic)
        return std::lerp(value(span.first), value(span.second), progress(track, span, i));
    // A cubic Hermite spline, as in appendix C of the glTF specification.
    float t = span.t;
    float s = 1 - t;
    return s * s * (1 + 2 * t) * value(3 * span.first + 1) + t * t * (1 + 2 * s) * value(3 * span.second + 1) +
           span.seconds * s * t * (s * value(3 * span.first + 2) - t * value(3 * span.second));
}

quat rotation_at(const Track& track, const Span& span) {
    auto at = [&](const Span& where) {
        return glm::normalize(quat(component(track, where, 3), component(track, where, 0), component(track, where, 1),
                                   component(track, where, 2)));
    };
    if (track.mode != Track::Mode::Linear) return at(span);
    return glm::normalize(
        glm::slerp(at({span.first, span.first, 0, 0}), at({span.second, span.second, 0, 0}), progress(track, span, 0)));
}

}  // namespace

void BoundClip::pose_at(float time, Pose& pose) const {
    for (size_t index = 0; index < nodes_.size(); ++index) {
        if (nodes_[index] == NONE) continue;
        const Track& track = clip_.tracks[index];
        Span span = span_at(track, time);
        auto vector = [&] {
            return vec3(component(track, span, 0), component(track, span, 1), component(track, span, 2));
        };
        Transform& local = pose.local[nodes_[index]];
        if (track.property == Track::Property::Translation) local.translation = vector();
        if (track.property == Track::Property::Offset)
            local.translation = tree_.nodes[nodes_[index]].rest.translation + vector();
        if (track.property == Track::Property::IkSwitch) pose.ik_is_off[nodes_[index]] = component(track, span, 0) == 0;
        if (track.property == Track::Property::Rotation) local.rotation = rotation_at(track, span);
        if (track.property == Track::Property::Scale) local.scale = vector();
        if (track.property == Track::Property::MorphWeights) {
            std::vector<float>& weights = pose.weights[nodes_[index]];
            for (size_t i = 0; i < std::min(weights.size(), track.width); ++i) weights[i] = component(track, span, i);
        }
    }
}

FaceSample BoundClip::face_at(float time) const {
    FaceSample face;
    for (const Track& track : clip_.tracks) {
        if (track.property == Track::Property::Expression)
            face.weights[track.target] = component(track, span_at(track, time), 0);
        if (track.property == Track::Property::Gaze) face.gaze = rotation_at(track, span_at(track, time));
    }
    return face;
}

Pose played_pose(const BoundClip& clip, const NodeTree& skeleton, Pose start, float time) {
    clip.pose_at(time, start);
    update_world(skeleton, start);
    drive_bones(skeleton, start, Phase::BeforePhysics);
    return start;
}

bool is_loop(const Clip& clip) {
    // A loop that was keyed by hand or compressed does not close exactly.
    constexpr float SAME_TURN = 0.9995f;  // the cosine of half of 3.6 degrees
    constexpr float SAME_SHARE = 0.01f;   // of the skeleton's size, or of a scale
    constexpr float SAME_WEIGHT = 0.02f;
    auto same_turn = [](quat a, quat b) { return std::abs(glm::dot(a, b)) > SAME_TURN; };
    auto same_weight = [](float a, float b) { return std::abs(a - b) < SAME_WEIGHT; };

    const NodeTree& tree = *clip.skeleton;
    const BoundClip bound(clip, tree);
    const Pose start = played_pose(bound, tree, saved_pose(tree, mat4(1)), 0);
    const Pose end = played_pose(bound, tree, saved_pose(tree, mat4(1)), clip.duration);
    Box box;
    for (int node : tree.order) box.add(start.position(node));
    auto node_returns = [&](int node) {
        return same_turn(start.local[node].rotation, end.local[node].rotation) &&
               glm::distance(start.position(node), end.position(node)) <=
                   SAME_SHARE * glm::length(box.size()) + 1e-5f &&
               glm::distance(start.local[node].scale, end.local[node].scale) <=
                   SAME_SHARE * glm::length(start.local[node].scale) &&
               std::ranges::equal(start.weights[node], end.weights[node], same_weight);
    };

    const FaceSample first = bound.face_at(0);
    const FaceSample last = bound.face_at(clip.duration);
    auto weight_returns = [&](const auto& entry) { return same_weight(entry.second, last.weights.at(entry.first)); };
    return clip.duration > 0 && std::ranges::all_of(tree.order, node_returns) &&
           std::ranges::all_of(first.weights, weight_returns) &&
           same_turn(first.gaze.value_or(NO_ROTATION), last.gaze.value_or(NO_ROTATION));
}

bool has_motion(const Clip& clip) { return !std::ranges::all_of(clip.tracks, &Track::is_constant); }

const Clip& find_clip(const Asset& asset, const std::string& name) {
    const std::vector<Clip>& clips = asset.clips;
    if (clips.empty())
        fail("{} has no clips{}", asset.name, name.empty() ? "" : ", and there is no file " + in_quotes(name));
    if (auto exact = std::ranges::find(clips, name, &Clip::name); exact != clips.end()) return *exact;
    std::vector<std::string> names;
    for (const Clip& clip : clips) {
        // Blender and FBX put the armature's name before a bar.
        if (name.empty() || same_name(split(clip.name, '|').back(), name) || name == std::to_string(names.size()))
            return clip;
        names.push_back(clip.name);
    }
    fail("{} has no clip \"{}\", and there is no such file{} Its clips are: {}", asset.name, name,
         suggestion(name, names), join(names));
}

}  // namespace ramptoon
