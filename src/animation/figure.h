#pragma once

#include "analysis/character.h"
#include "asset/clip.h"

namespace ramptoon {

/// A humanoid standing in a T-pose and facing +Z, from which retargeting measures every turn.
struct Figure {
    const NodeTree* tree;
    Humanoid humanoid;  // empty if it is none, and then only `root` is set
    mat4 root;          // under which its motions are played
    Pose t_pose{};
    int pelvis = NONE;            // carries both legs
    float floor = 0;              // the height of its soles in the T-pose
    bool rests_on_floor = false;  // so that its motions' floor is at 0 too

    [[nodiscard]] int node(std::string_view bone) const { return humanoid.node(bone); }

    /// Midway between the hip joints.
    [[nodiscard]] vec3 seat(const Pose& pose) const {
        return (pose.position(node("leftUpperLeg")) + pose.position(node("rightUpperLeg"))) / 2.0f;
    }
    [[nodiscard]] float seat_height() const { return seat(t_pose).y - floor; }
};

/// A few dozen poses of its own skeleton, spread over a clip.
std::vector<Pose> sample_poses(const Clip& clip, const mat4& root);

Figure figure_of(const NodeTree& model, const Character& character);

/// The one that a clip was made on. Motion capture often has no rest pose worth the name, and then the motion tells.
Figure performer_of(const Clip& clip);

}  // namespace ramptoon
