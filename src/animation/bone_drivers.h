#pragma once

#include "asset/pose.h"

namespace ramptoon {

enum class Phase { BeforePhysics, AfterPhysics };

/// Lets MMD's bones inherit from others and solve their IK. `world` must be up to date, and is kept so.
void drive_bones(const NodeTree& tree, Pose& pose, Phase phase);

/// Whether it inherits from another bone.
bool is_driven(const NodeTree& tree, int node);

}  // namespace ramptoon
