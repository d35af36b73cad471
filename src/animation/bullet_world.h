#pragma once

#include "animation/rigid_bodies.h"

namespace ramptoon {

/// A rig's bodies and joints in Bullet, which MMD uses too, over a floor.
class BulletWorld {
public:
    BulletWorld(const Rig& rig, std::span<const RigidBodies::Body> bodies);
    ~BulletWorld();

    /// Takes one step of a Simulation, in which the bodies that follow bones move to their places in `carried`.
    void step(std::span<const Transform> carried, float floor_height, std::span<RigidBodies::Body> bodies);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace ramptoon
