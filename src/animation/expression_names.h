#pragma once

#include "asset/asset.h"

namespace ramptoon {

/// The name of the model's expression that does what one of that name would: itself, or the same blink, vowel or mood
/// as VRM, VRoid, MMD or a lip-sync tool would call it. Empty if it has none. `is_prefix` is as in Track.
std::string expression_like(const Asset& asset, const std::string& name, bool is_prefix = false);

}  // namespace ramptoon
