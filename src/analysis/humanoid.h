#pragma once

#include "analysis/character.h"

namespace ramptoon {

/// The one that the file states, or else one from its nodes' names. Empty unless they make an upright figure.
Humanoid find_humanoid(const NodeTree& tree);

/// By the names alone, in whatever pose the nodes are. It may be any part of a figure, or an animal.
Humanoid bones_by_name(const NodeTree& tree);

/// A bone, and then those that must move with it. Some files give each skin its own copy of the skeleton, and some
/// weigh the mesh to deform bones that lie beside the ones that are animated.
std::vector<int> twins_of_bone(const NodeTree& tree, const Pose& pose, int bone);

/// Puts in the bones that a look names. Throws if there is no such bone or node.
void name_bones(const NodeTree& tree, const BoneNames& chosen, Humanoid& humanoid);

}  // namespace ramptoon
