#pragma once

#include "frame/records.h"
#include "stage/draws.h"

namespace ramptoon {

/// One a model.
using Heads = std::vector<std::shared_ptr<const HeadFit>>;

/// The mesh's own fit, unless the look gives its segments other parts.
std::shared_ptr<const HeadFit> head_for(const StagedModel& model, const std::shared_ptr<const MeshAnalysis>& mesh,
                                        std::span<const Segment> segments);

/// In world space. Its radii are 0 if there is no head.
Head posed_head(const HeadFit& fit, const Pose& pose);

/// What a close shot holds. Empty if there is no head.
Box posed_head_box(const HeadFit& fit, const Pose& pose);

/// Moves a head by less than a pixel, to the same place in one as in every other frame. Without antialiasing its eyes
/// would else be drawn anew with each bob.
void snap_head(const HeadFit& fit, const NodeTree& tree, const Camera& camera, Pose& pose);

}  // namespace ramptoon
