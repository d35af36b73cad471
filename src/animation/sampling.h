#pragma once

#include <algorithm>

#include "animation/expressions.h"

namespace ramptoon {

/// What a clip asks of a face at one time.
struct FaceSample {
    ExpressionWeights weights;
    std::optional<quat> gaze;
};

/// A clip with its tracks tied, by their names, to the nodes of a tree. Times outside the clip hold its ends.
class BoundClip {
public:
    BoundClip(const Clip& clip, const NodeTree& tree) : clip_(clip), tree_(tree), nodes_(nodes_of_tracks(clip, tree)) {}

    /// Sets what the clip moves, in all of the pose but `world`.
    void pose_at(float time, Pose& pose) const;
    [[nodiscard]] FaceSample face_at(float time) const;
    [[nodiscard]] bool moves_any_node() const { return std::ranges::count(nodes_, NONE) < std::ssize(nodes_); }

private:
    const Clip& clip_;
    const NodeTree& tree_;
    std::vector<int> nodes_;
};

/// The clip's own skeleton as it plays it, with its IK solved.
Pose played_pose(const BoundClip& clip, const NodeTree& skeleton, Pose start, float time);

/// Whether it ends as it starts.
bool is_loop(const Clip& clip);

/// False for the clip with which some files start, that only holds the rest pose.
bool has_motion(const Clip& clip);

/// By name, or else by number; the first if `name` is empty. The error lists the clips.
const Clip& find_clip(const Asset& asset, const std::string& name);

}  // namespace ramptoon
