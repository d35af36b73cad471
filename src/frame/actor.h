#pragma once

#include "character/portions.h"
#include "look/look.h"
#include "motion/performance.h"

namespace ramptoon {

/// A model as a look takes it: understood, placed and set moving.
struct Actor {
    std::shared_ptr<const Scene> scene;
    std::string name;
    Character character;
    HeadDivision head;
    std::shared_ptr<const Performance> performance;
    Pose still;  // its stance at the origin with no clip, by which its mesh is welded and its shadow tree split
    bool is_set = false;
    bool is_ground = false;
};

using Actors = std::vector<Actor>;

/// One for each role, and then the ground if `scene`, the look's `[scene]`, has one.
Actors cast_actors(std::span<const Role> roles, const Settings& scene);

/// Points that hold an actor's mesh, near enough, through its whole performance up to `duration`.
/// `visit` is called with each pose that is tried.
std::vector<vec3> swept_points(const Actor& actor, double duration, const std::function<void(const Pose&)>& visit);

}  // namespace ramptoon
