// MikuMikuDance's formats: two of models, one of motions and one of poses.
#pragma once

#include "asset/asset.h"
#include "formats/model_source.h"

namespace ramptoon {

Asset read_pmx(ModelSource& source);
Asset read_pmd(ModelSource& source);
Asset read_vmd(ModelSource& source);
Asset read_vpd(ModelSource& source);

}  // namespace ramptoon
