#pragma once

#include "analysis/analysed_model.h"
#include "animation/retarget.h"
#include "animation/rigid_bodies.h"
#include "animation/sampling.h"
#include "animation/springs.h"

namespace ramptoon {

/// All that a look's `[models]` say one model is to do.
struct Choreography {
    Settings settings{};
    ValuesByName expressions{};
    std::shared_ptr<const Clip> clip{};  // null if there is none

    bool operator==(const Choreography&) const = default;
};

/// Where a model stands in the look's world, given its settings at a time.
dvec3 place_of(const Asset& asset, const Settings& now);

struct ModelState {
    Pose pose;
    std::vector<float> expressions;  // a weight for each of the asset's
};

/// A model over time: clip, placement, gaze, expressions, constraints, IK and physics, in that order. Thread-safe.
class Animator {
public:
    /// `stance` is the pose of whatever a borrowed clip does not move. Its root is what the placement is applied to.
    /// Poses are measured from `origin`, a point of the look's world.
    Animator(std::shared_ptr<const AnalysedModel> model, Choreography choreography, Pose stance, dvec3 origin);
    Animator(const Animator&) = delete;
    Animator& operator=(const Animator&) = delete;

    /// `camera` is where to look, if the model looks at the camera.
    [[nodiscard]] ModelState at(double time, std::optional<vec3> camera = std::nullopt) const;

    /// Without its rigid bodies, which would take too long to run through a whole dance only to frame it.
    [[nodiscard]] Pose rough_pose(double time) const;

    /// Where it is in its own first clip, by which its cameras and lights change. 0 unless it plays that.
    [[nodiscard]] float first_clips_time(double time) const;

    /// Until its clip and its keyframes end.
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] bool loops() const { return loops_; }
    [[nodiscard]] bool watches_camera() const { return choreography_.settings.get(ModelKey::look_at_camera) != 0; }

    /// Of expressions and gaze that are asked for and can change nothing.
    [[nodiscard]] Warnings warnings() const;

private:
    void start_clip(const Clip& clip);
    [[nodiscard]] float clip_time(double time) const;
    FaceSample play_clip(double time, Pose& pose) const;
    [[nodiscard]] ModelState without_physics(double time, std::optional<vec3> camera) const;

    std::shared_ptr<const AnalysedModel> model_;
    const Asset& asset_;
    Choreography choreography_;
    Pose stance_;
    dvec3 origin_;
    std::optional<BoundClip> clip_;
    bool plays_own_clip_ = false;
    std::optional<Retargeter> retargeter_;
    std::map<std::string, std::string> shown_as_;  // the model's name for each of the clip's expressions, if it has one
    double duration_ = 0;
    bool loops_ = false;
    std::optional<Simulation<Springs>> springs_;
    std::optional<Simulation<RigidBodies>> bodies_;
};

}  // namespace ramptoon
