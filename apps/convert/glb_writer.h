#pragma once

#include <assimp/scene.h>

#include <filesystem>
#include <string>

namespace convert {

/// In metres with Y up. Textures that are not embedded are named from the folder of `file`.
std::string write_glb(const aiScene& scene, const std::filesystem::path& file);

}  // namespace convert
