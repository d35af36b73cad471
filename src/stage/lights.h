#pragma once

#include "frame/records.h"
#include "stage/mounts.h"

namespace ramptoon {

/// The models' own lights in world space, if the look's `[scene]` asks for them. `points` are what they shine on.
/// Their scale is set by how they are `at_first`, so that it does not change as they move.
std::vector<Light> authored_lights(std::span<const Mount> mounts, std::span<const Mount> at_first,
                                   const Settings& settings, std::span<const vec3> points);

/// The look's lights in world space, and then the models'.
std::vector<Light> place_lights(const LookData& look, std::span<const Light> authored, const Camera& camera,
                                dvec3 origin);

}  // namespace ramptoon
