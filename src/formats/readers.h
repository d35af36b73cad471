#pragma once

#include "asset/asset.h"
#include "formats/model_source.h"

namespace ramptoon {

/// What to take from a zip that holds both.
enum class Wanted { Model, Motion };

/// Reads a model or a motion, or `FILE#NAME` within a zip, or makes "builtin:demo" or "builtin:ball". Errors and
/// warnings name the file.
Asset read_asset(const Path& reference, const std::stop_token& stop = {}, Wanted wanted = Wanted::Model);

/// `entry` is the NAME within a zip, if there is one.
Asset read_asset(ModelSource source, const std::string& entry = "", Wanted wanted = Wanted::Model);

/// What every asset needs once it is filled in. `read_asset` does this for its readers.
void finish_asset(Asset& asset);

}  // namespace ramptoon
