#pragma once

#include "frame/draws.h"
#include "frame/frame.h"

namespace ramptoon {

/// Turns each draw's settings into a shader's material, decoding the textures and baking the ramps that they use.
/// A damaged texture is left out with a warning.
Palette make_palette(std::span<const Draw> draws, const LookData& look, Warnings& warnings);

}  // namespace ramptoon
