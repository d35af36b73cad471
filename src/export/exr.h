#pragma once

#include <ramptoon/renderer.h>

#include "base/files.h"

namespace ramptoon {

struct Layer {
    Pass pass;
    Picture picture;
};

/// The first layer is the file's own R, G, B and A; the others' channels start with their pass's name.
Bytes encode_exr(std::span<const Layer> layers);

}  // namespace ramptoon
