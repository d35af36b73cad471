#pragma once

#include "scene/scene.h"

namespace ramptoon {

/// Reads a model file, or makes "builtin:demo" or "builtin:ball". Errors and warnings name the file.
Scene import_model(const Path& path);

}  // namespace ramptoon
