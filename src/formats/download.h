// A zip, as a model comes from the web.
#pragma once

#include "formats/readers.h"

namespace ramptoon {

bool is_zip(const ModelSource& source);

/// Turns the source of a zip into that of the file in it which `entry` names, or of the only one that could be meant.
/// The error lists them.
void open_download(ModelSource& source, const std::string& entry, Wanted wanted);

}  // namespace ramptoon
