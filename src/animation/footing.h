#pragma once

#include "animation/figure.h"

namespace ramptoon {

/// Keeps a model on the floor where a performer of other proportions is. The same turns of its joints would not.
class Footing {
public:
    /// What to add to the plain retargeting.
    struct Correction {
        float lift = 0;               // of the whole body
        std::map<int, quat> turns{};  // in the world, of some of the model's bones but not of their children
    };

    /// Both figures must outlive it, and have feet.
    Footing(const Clip& clip, const Figure& performer, const Figure& model, const Asset& asset);

    [[nodiscard]] Correction correct(const Pose& played, const Pose& posed) const;

private:
    /// Points that touch the floor when a foot stands, each in the space of its node.
    using Sole = std::vector<std::pair<int, vec3>>;

    [[nodiscard]] float height_for_seat(const Pose& played) const;
    void bend_limb(const Pose& posed, const std::array<std::string, 3>& bones, float raise, vec3 bends_to,
                   Correction& correction) const;

    const Figure& performer_;
    const Figure& model_;
    std::array<Sole, 2> performers_soles_;
    std::array<Sole, 2> models_soles_;
    float performers_floor_ = 0;  // in its motion
    float models_floor_ = 0;
};

}  // namespace ramptoon
