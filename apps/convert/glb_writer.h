#pragma once

#include <assimp/scene.h>

#include <filesystem>
#include <set>
#include <string>

namespace convert {

/// In metres with Y up. Textures that are not embedded are named from the folder of `file`. The
/// `named` files are listed as images that nothing uses.
std::string write_glb(const aiScene& scene, const std::filesystem::path& file, const std::set<std::string>& named);

}  // namespace convert
