#pragma once

#include "asset/asset.h"
#include "formats/model_source.h"

namespace ramptoon {

/// FBX 7, binary or ASCII.
Asset read_fbx(ModelSource& source);

}  // namespace ramptoon
