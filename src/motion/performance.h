#pragma once

#include "motion/face.h"
#include "motion/retarget.h"
#include "motion/springs.h"

namespace ramptoon {

/// A model, and all that a look's `[models]` say it is to do.
struct Role {
    std::shared_ptr<const Scene> scene;
    std::string name{};
    Settings settings{};
    Settings expressions{};
    BoneNames bones{};
    std::shared_ptr<const Scene> clip_source{};  // null if there is no clip; may be `scene`
    std::string clip_name{};

    bool operator==(const Role&) const = default;
};

/// Where a role's model stands in the look's world, given its settings at a time.
dvec3 place_of(const Role& role, const ModelSettings& now);

struct Moment {
    Pose pose;
    std::vector<float> expressions;  // a weight for each of the scene's
};

/// A role over time: clip, placement, gaze, expressions, constraints and springs, in that order. Thread-safe.
class Performance {
public:
    /// `stance` is the pose of whatever the clip does not move. Its root is what the placement is applied to.
    /// Poses are measured from `origin`, a point of the look's world.
    Performance(Role role, Character character, Pose stance, dvec3 origin);
    Performance(const Performance&) = delete;
    Performance& operator=(const Performance&) = delete;

    /// `camera` is where to look, if the role looks at the camera.
    [[nodiscard]] Moment at(double time, std::optional<vec3> camera = std::nullopt) const;

    /// Until its clip and its keyframes end.
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] bool loops() const { return loops_; }
    [[nodiscard]] bool watches_camera() const { return settings_.look_at_camera != 0; }
    /// Whether one moment may differ from another.
    [[nodiscard]] bool moves() const { return duration_ > 0 || watches_camera(); }

    /// Of expressions and gaze that are asked for and can change nothing.
    [[nodiscard]] Warnings warnings() const;

private:
    [[nodiscard]] Moment without_springs(double time, std::optional<vec3> camera) const;

    Role role_;
    Character character_;
    Pose stance_;
    dvec3 origin_;
    ModelSettings settings_;
    const Clip* clip_ = nullptr;
    std::optional<Retargeter> retargeter_;
    double duration_ = 0;
    bool loops_ = false;
    std::optional<Springs> springs_;
};

}  // namespace ramptoon
