#pragma once

#include <ramptoon/picture.h>

#include <string_view>

#include "core/bytes.h"

namespace ramptoon {

struct PsdLayer {
    std::string_view name;
    Picture pixels;
    std::string_view blend = "norm";  // Photoshop's four letters
    bool is_clipped = false;          // to the nearest one below that is not
    bool is_hidden = false;
};

/// The layers go from the bottom up. All pictures are 8-bit and of one size, and `merged` gives the dpi.
Bytes encode_psd(std::span<const PsdLayer> layers, const Picture& merged);

}  // namespace ramptoon
