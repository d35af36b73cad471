#pragma once

#include "asset/asset.h"
#include "formats/model_source.h"

namespace ramptoon {

/// Biovision's format for motion capture: a skeleton and one clip. It states no unit, which retargeting does not need.
Asset read_bvh(ModelSource& source);

}  // namespace ramptoon
