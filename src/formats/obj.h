#pragma once

#include "asset/asset.h"
#include "formats/model_source.h"

namespace ramptoon {

Asset read_obj(ModelSource& source);

}  // namespace ramptoon
