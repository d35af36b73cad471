#pragma once

#include "animation/footing.h"

namespace ramptoon {

/// Carries a pose of a clip's skeleton over to a model: humanoids bone by bone from their T-poses, and others by the
/// names of their nodes.
class Retargeter {
public:
    /// Throws if they have nothing in common.
    Retargeter(const Clip& clip, const Asset& target, const Character& character, bool keeps_footing);
    Retargeter(const Retargeter&) = delete;
    Retargeter& operator=(const Retargeter&) = delete;

    /// The clip's skeleton before the clip moves it.
    [[nodiscard]] const Pose& source_start() const { return source_start_; }

    /// `played` is source_start as the clip has posed it. Sets all of `pose` but `world`.
    void apply(const Pose& played, Pose& pose) const;

private:
    /// How one of the model's nodes follows the performer.
    struct Bond {
        int source = NONE;
        int bone = NONE;            // of the model's humanoid, which is the node itself unless that is its twin
        quat offset = NO_ROTATION;  // from the source's rotation in the world to the node's
    };
    struct LooseFoot {
        int node;
        int shin;
        vec3 ankle;  // in the shin's frame
    };

    void match_by_names(const Clip& clip);
    void match_bones();
    void carry(const Pose& played, const Footing::Correction& correction, Pose& pose) const;

    const NodeTree& target_;
    Figure performer_;
    Figure model_;
    Pose source_start_;
    bool by_names_;
    std::vector<Bond> bonds_;            // one for each of the model's nodes
    std::vector<LooseFoot> loose_feet_;  // that are not children of their legs
    std::vector<int> overruled_;         // bones whose IK would undo the clip
    std::optional<Footing> footing_;

    // A point of each figure's hips follows the other's, as far as its legs are longer.
    vec3 performers_anchor_{0};  // in the space of its pelvis
    vec3 models_anchor_{0};      // in that of its hips
    float stride_ = 1;
    float rise_ = 0;
};

}  // namespace ramptoon
