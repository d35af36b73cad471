#include "animation/figure.h"

#include "analysis/facing.h"
#include "analysis/humanoid.h"
#include "animation/sampling.h"

namespace ramptoon {
namespace {

bool has_limbs(const Humanoid& humanoid) {
    return std::ranges::all_of(std::array{"hips", "leftUpperLeg", "rightUpperLeg", "leftUpperArm", "rightUpperArm"},
                               [&](const char* bone) { return humanoid.node(bone) != NONE; });
}

/// Both sides' together. Zero if it lacks either bone.
vec3 direction_between(const Pose& pose, const Humanoid& humanoid, const std::string& from, const std::string& to) {
    vec3 sum(0);
    for (const std::string side : {"left", "right"}) {
        if (humanoid.node(side + from) == NONE || humanoid.node(side + to) == NONE) return vec3(0);
        sum += unit_or(pose.position(humanoid.node(side + to)) - pose.position(humanoid.node(side + from)), vec3(0)) /
               2.0f;
    }
    return sum;
}

vec3 back_of(const Pose& pose, const Humanoid& humanoid) {
    return unit_or(direction_between(pose, humanoid, "UpperLeg", "UpperArm"), vec3(0));
}

/// 1 if its legs run straight on from its back, and 0 if they stand across it, as an animal's do.
float straightness(const Pose& pose, const Humanoid& humanoid) {
    return glm::dot(back_of(pose, humanoid), direction_between(pose, humanoid, "Foot", "UpperLeg"));
}

void straighten_limbs(const NodeTree& tree, const Humanoid& humanoid, Pose& pose) {
    // Degrees within which a bone is left as it is. Hands and legs are seldom modelled dead straight.
    constexpr float ARM_TOLERANCE = 4;
    constexpr float HAND_AND_LEG_TOLERANCE = 15;
    for (const std::string side : {"left", "right"}) {
        auto straighten = [&](const char* bone, const char* next, vec3 along, float tolerance) {
            int node = humanoid.node(side + bone);
            int tail = humanoid.node(side + next);
            if (node == NONE || tail == NONE || !is_within(tree, tail, node)) return;
            vec3 direction = unit_or(pose.position(tail) - pose.position(node), along);
            if (glm::dot(direction, along) > std::cos(glm::radians(tolerance))) return;
            for (int twin : twins_of_bone(tree, pose, node)) {
                turn_in_world(tree, pose, twin, arc(direction, along));
                update_subtree(tree, pose, twin);
            }
        };
        vec3 outward = side == "left" ? AXIS_X : -AXIS_X;
        straighten("UpperArm", "LowerArm", outward, ARM_TOLERANCE);
        straighten("LowerArm", "Hand", outward, ARM_TOLERANCE);
        straighten("Hand", "MiddleProximal", outward, HAND_AND_LEG_TOLERANCE);
        straighten("UpperLeg", "LowerLeg", -AXIS_Y, HAND_AND_LEG_TOLERANCE);
        straighten("LowerLeg", "Foot", -AXIS_Y, HAND_AND_LEG_TOLERANCE);
    }
}

/// Some rest with their hips at the origin, or in mid-air. Their soles are then a little under their lowest joint.
void find_floor(Figure& figure) {
    constexpr float THICKEST_SOLE = 0.25f;  // these are shares of the leg
    constexpr float USUAL_SOLE = 0.02f;
    constexpr float USUAL_ANKLE = 0.09f;
    float lowest = figure.seat(figure.t_pose).y;
    const std::vector<bool> legs = subtrees(*figure.tree, {figure.node("leftUpperLeg"), figure.node("rightUpperLeg"),
                                                           figure.node("leftFoot"), figure.node("rightFoot")});
    for (int node : figure.tree->order) lowest = legs[node] ? std::min(lowest, figure.t_pose.position(node).y) : lowest;
    const float leg = figure.seat(figure.t_pose).y - lowest;
    const int foot = figure.node("leftFoot");
    figure.rests_on_floor = foot == NONE ? lowest > 0 : lowest > -2 * USUAL_SOLE * leg && lowest < THICKEST_SOLE * leg;
    if (figure.rests_on_floor) return;
    figure.floor = foot == NONE ? lowest
                                : std::min(lowest - USUAL_SOLE * leg,
                                           figure.t_pose.position(foot).y -
                                               (figure.t_pose.position(foot).y > lowest ? 0 : USUAL_ANKLE * leg));
}

/// A VRM rests in a T-pose by rule; any other has its limbs straightened.
Figure stood_up(const NodeTree& tree, Humanoid humanoid, const mat4& root, Pose standing) {
    if (!has_limbs(humanoid)) return {&tree, {}, root};
    if (tree.humanoid.bones.empty() || tree.is_mmd) straighten_limbs(tree, humanoid, standing);
    const int pelvis = common_ancestor(tree, humanoid.node("leftUpperLeg"), humanoid.node("rightUpperLeg"));
    Figure figure{&tree, std::move(humanoid), root, std::move(standing), pelvis};
    if (pelvis == NONE) figure.pelvis = figure.node("hips");
    find_floor(figure);
    return figure;
}

/// The nearest rotation that takes axes to axes.
quat squared_up(quat rotation) {
    auto nearest_axis = [](vec3 direction) {
        const vec3 size = glm::abs(direction);
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        return mat3(1)[axis] * (direction[axis] < 0 ? -1.0f : 1.0f);
    };
    const vec3 x = nearest_axis(rotation * AXIS_X);
    const vec3 y = nearest_axis((rotation * AXIS_Y) * (1.0f - glm::abs(x)));
    return glm::quat_cast(mat3(x, y, glm::cross(x, y)));
}

/// Some exporters point every bone along one axis, and leave to the motion the right angles that make a body of them.
/// So each joint takes its mean turn, to the nearest right angle. An ankle or a thumb has no such angle.
void unfold(const NodeTree& tree, const Humanoid& humanoid, std::span<const Pose> samples, Pose& pose) {
    const std::vector<bool> as_found =
        subtrees(tree, {humanoid.node("leftFoot"), humanoid.node("rightFoot"), humanoid.node("leftThumbMetacarpal"),
                        humanoid.node("rightThumbMetacarpal")});
    for (int node : tree.order) {
        quat sum(0, 0, 0, 0);
        for (const Pose& sample : samples)
            sum += sample.local[node].rotation * (glm::dot(sum, sample.local[node].rotation) < 0 ? -1.0f : 1.0f);
        pose.local[node].rotation = as_found[node] ? glm::normalize(sum) : squared_up(glm::normalize(sum));
        if (node != humanoid.node("hips")) pose.local[node].translation = samples.front().local[node].translation;
    }
    update_world(tree, pose);
}

/// Turns the whole body upright and to the front, by right angles.
void set_upright(const NodeTree& tree, const Humanoid& humanoid, Pose& pose) {
    const vec3 up = back_of(pose, humanoid);
    const vec3 across = pose.position(humanoid.node("leftUpperLeg")) - pose.position(humanoid.node("rightUpperLeg"));
    const vec3 ahead = unit_or(glm::cross(across, up), AXIS_Z);
    turn_in_world(tree, pose, humanoid.node("hips"),
                  glm::inverse(squared_up(glm::quat_cast(mat3(glm::cross(up, ahead), up, ahead)))));
    update_world(tree, pose);
}

}  // namespace

std::vector<Pose> sample_poses(const Clip& clip, const mat4& root) {
    constexpr int SAMPLES = 48;
    const BoundClip bound(clip, *clip.skeleton);
    const Pose start = saved_pose(*clip.skeleton, root);
    std::vector<Pose> samples;
    for (int i = 0; i <= (clip.duration > 0 ? SAMPLES : 0); ++i)
        samples.push_back(played_pose(bound, *clip.skeleton, start, clip.duration * static_cast<float>(i) / SAMPLES));
    return samples;
}

Figure figure_of(const NodeTree& model, const Character& character) {
    const mat4 root = character.facing_root(model);
    return stood_up(model, character.humanoid, root, rest_pose(model, root));
}

Figure performer_of(const Clip& clip) {
    constexpr float FAIRLY = 0.6f;  // a cosine
    const NodeTree& tree = *clip.skeleton;
    const Humanoid upright = find_humanoid(tree);
    const Humanoid named = upright.bones.empty() ? bones_by_name(tree) : upright;
    Pose pose = rest_pose(tree, tree.root);
    const bool has_feet = has_limbs(named) && named.node("leftFoot") != NONE && named.node("rightFoot") != NONE;
    const bool is_folded = has_feet && tree.humanoid.bones.empty() && straightness(pose, named) < FAIRLY;
    if (!has_feet || (!upright.bones.empty() && !is_folded)) {
        const mat4 root = turn_about_y(turn_by_bones(tree, upright)) * tree.root;
        return stood_up(tree, upright, root, rest_pose(tree, root));
    }

    const std::vector<Pose> samples = sample_poses(clip, tree.root);
    float straightest = -1;
    vec3 back(0);
    for (const Pose& sample : samples) {
        straightest = std::max(straightest, straightness(sample, named));
        back += back_of(sample, named);
    }
    if (is_folded && upright.bones.empty() && straightest < FAIRLY) return {&tree, {}, tree.root};  // an animal
    if (is_folded) unfold(tree, named, samples, pose);
    const bool has_z_up = unit_or(back, AXIS_Y).z > FAIRLY && std::abs(unit_or(back, AXIS_Y).y) < 1 - FAIRLY;
    pose.root = (has_z_up ? glm::mat4_cast(arc(AXIS_Z, AXIS_Y)) : mat4(1)) * tree.root;
    update_world(tree, pose);
    set_upright(tree, named, pose);
    return stood_up(tree, named, pose.root, pose);
}

}  // namespace ramptoon
