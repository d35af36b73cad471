#pragma once

#include <ramptoon/picture.h>

#include "base/files.h"

namespace ramptoon {

Bytes encode_png(const Picture& picture);

}  // namespace ramptoon
