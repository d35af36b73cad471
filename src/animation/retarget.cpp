#include "animation/retarget.h"

#include <algorithm>

#include "analysis/humanoid.h"
#include "animation/bone_drivers.h"

namespace ramptoon {
namespace {

/// Some rigs have no hips but their root, and MMD's centre may be anywhere.
bool has_true_hips(const Figure& figure) {
    const vec3 hips = figure.t_pose.position(figure.node("hips"));
    return !figure.tree->is_mmd && glm::distance(hips, figure.seat(figure.t_pose)) < 0.5f * figure.seat_height();
}

bool can_stand(const Figure& figure) {
    return figure.node("leftFoot") != NONE && figure.node("rightFoot") != NONE && figure.seat_height() > 0;
}

/// Then the clip was made for the model, and is right as it is.
bool have_the_same_legs(const Figure& a, const Figure& b) {
    return std::ranges::all_of(std::array{"leftUpperLeg", "leftLowerLeg", "leftFoot"}, [&](const char* bone) {
        return a.node(bone) != NONE && b.node(bone) != NONE &&
               glm::distance(a.t_pose.position(a.node(bone)), b.t_pose.position(b.node(bone))) <
                   0.005f * a.seat_height();
    });
}

}  // namespace

Retargeter::Retargeter(const Clip& clip, const Asset& target, const Character& character, bool keeps_footing)
    : target_(target),
      performer_(performer_of(clip)),
      model_(figure_of(target, character)),
      source_start_(saved_pose(*clip.skeleton, performer_.root)),
      by_names_(performer_.humanoid.bones.empty() || model_.humanoid.bones.empty()),
      bonds_(target.nodes.size()) {
    if (by_names_) {
        match_by_names(clip);
    } else {
        match_bones();
    }
    for (const BoneDriver& driver : target.drivers) {
        auto is_moved = [&](const IkChain::Link& link) { return bonds_[link.node].source != NONE; };
        if (driver.ik && std::ranges::any_of(driver.ik->links, is_moved)) overruled_.push_back(driver.node);
    }
    if (keeps_footing && !by_names_ && can_stand(performer_) && can_stand(model_) &&
        !have_the_same_legs(performer_, model_))
        footing_.emplace(clip, performer_, model_, target);
}

void Retargeter::match_bones() {
    const Pose& from = performer_.t_pose;
    const Pose& to = model_.t_pose;
    const Pose rest = rest_pose(target_, model_.root);
    for (const auto& [bone, node] : model_.humanoid.bones) {
        const int source = bone == "hips" ? performer_.pelvis : performer_.node(bone);
        // Only MMD's motions aim the eyes by their bones alone.
        if (source == NONE || (bone.ends_with("Eye") && !performer_.tree->is_mmd)) continue;
        for (int twin : twins_of_bone(target_, rest, node)) {
            if (twin == node || !is_driven(target_, twin))
                bonds_[twin] = {source, node,
                                glm::inverse(rotation_of(from.world[source])) * rotation_of(to.world[twin])};
        }
    }
    for (const std::string side : {"left", "right"}) {
        int foot = model_.node(side + "Foot");
        int shin = model_.node(side + "LowerLeg");
        if (foot != NONE && shin != NONE && !is_within(target_, foot, shin))
            loose_feet_.push_back({foot, shin, transform_point(glm::inverse(rest.world[shin]), rest.position(foot))});
    }
    const bool by_hips = has_true_hips(performer_) && has_true_hips(model_);  // as VRM specifies
    const vec3 theirs = by_hips ? from.position(performer_.node("hips")) : performer_.seat(from);
    const vec3 ours = by_hips ? to.position(model_.node("hips")) : model_.seat(to);
    performers_anchor_ = transform_point(glm::inverse(from.world[performer_.pelvis]), theirs);
    models_anchor_ = transform_point(glm::inverse(to.world[model_.node("hips")]), ours);
    if (theirs.y > performer_.floor) stride_ = (ours.y - model_.floor) / (theirs.y - performer_.floor);
    rise_ = ours.y - theirs.y * stride_;
}

void Retargeter::match_by_names(const Clip& clip) {
    const NodeTree& source = *clip.skeleton;
    std::map<std::string, int> by_name;
    for (int node = 0; node < std::ssize(source.nodes); ++node) by_name.emplace(source.nodes[node].name, node);
    by_name.erase("");
    std::vector<bool> is_matched(source.nodes.size());
    for (size_t node = 0; node < target_.nodes.size(); ++node) {
        auto found = by_name.find(target_.nodes[node].name);
        if (found == by_name.end()) continue;
        bonds_[node].source = found->second;
        is_matched[found->second] = true;
    }
    if (std::ranges::any_of(nodes_of_tracks(clip, source), [&](int node) { return node != NONE && is_matched[node]; }))
        return;
    fail(
        "{} cannot move {}: {} has no humanoid skeleton that ramptoon recognises, and the nodes that move share no "
        "names",
        source.name, target_.name, model_.humanoid.bones.empty() ? "the model" : "the clip");
}

void Retargeter::carry(const Pose& played, const Footing::Correction& correction, Pose& pose) const {
    const vec3 anchor = transform_point(played.world[performer_.pelvis], performers_anchor_) * stride_ +
                        AXIS_Y * (rise_ + correction.lift);
    const int hips = model_.node("hips");
    for (int node : target_.order) {
        const mat4& parent = pose.parent_world(target_, node);
        Transform& local = pose.local[node];
        if (const Bond& bond = bonds_[node]; bond.source != NONE) {
            quat wanted = rotation_of(played.world[bond.source]) * bond.offset;
            if (auto turn = correction.turns.find(bond.bone); turn != correction.turns.end())
                wanted = turn->second * wanted;
            turn_in_world(target_, pose, node, wanted * glm::inverse(rotation_of(parent * local.matrix())));
            if (bond.bone == hips)
                local.translation =
                    transform_point(glm::inverse(parent), anchor) - mat3(local.matrix()) * models_anchor_;
        }
        pose.world[node] = parent * local.matrix();
    }
    for (const auto& [foot, shin, ankle] : loose_feet_) {
        pose.local[foot].translation =
            transform_point(glm::inverse(pose.parent_world(target_, foot)), transform_point(pose.world[shin], ankle));
        update_subtree(target_, pose, foot);
    }
}

void Retargeter::apply(const Pose& played, Pose& pose) const {
    for (int node : overruled_) pose.ik_is_off[node] = true;
    if (by_names_) {
        for (int node : target_.order) {
            if (bonds_[node].source != NONE) pose.local[node] = played.local[bonds_[node].source];
        }
        return;
    }
    const mat4 root = std::exchange(pose.root, model_.root);
    carry(played, {}, pose);
    if (footing_) carry(played, footing_->correct(played, pose), pose);
    pose.root = root;
}

}  // namespace ramptoon
