#pragma once

#include "animation/simulation.h"
#include "asset/asset.h"

namespace ramptoon {

class BulletWorld;

/// A Solver for MMD's rigid bodies and joints. It works in MMD's units, whatever the model's scale.
class RigidBodies {
public:
    struct Body {
        Transform now;
        Transform before;  // the last step
        vec3 velocity{0};
        vec3 spin{0};
    };

    /// Bullet remembers contacts from step to step, and they cannot be copied. So a copy starts without them.
    class Cache {
    public:
        Cache() = default;
        Cache(const Cache&) {}
        Cache& operator=(const Cache& other);
        ~Cache() = default;

        std::shared_ptr<BulletWorld> world;
    };

    struct State {
        std::vector<Body> bodies;
        Cache cache;
    };

    explicit RigidBodies(const Asset& asset);

    [[nodiscard]] State start(const Pose& pose) const;
    void step(State& state, const Pose& pose) const;
    void apply(const State& state, float share, Pose& pose) const;

private:
    /// Where each body would be if it followed its bone.
    [[nodiscard]] std::vector<Transform> carried_by(const Pose& pose) const;

    const Asset& asset_;
    std::vector<mat4> bone_from_body_;
    std::vector<int> body_of_node_;  // that moves it, or NONE
};

}  // namespace ramptoon
