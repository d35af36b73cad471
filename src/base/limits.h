// Input past these limits is refused before anything is allocated for it. docs/models.md lists them.
#pragma once

#include <cstddef>

namespace ramptoon::limits {

constexpr size_t FILE_BYTES = size_t{2} << 30;
constexpr size_t LOOK_BYTES = size_t{4} << 20;
constexpr size_t NESTING = 256;
constexpr size_t JSON_VALUES = 10'000'000;
constexpr size_t NODES = 500'000;
constexpr int NODE_DEPTH = 1000;
constexpr size_t SPRING_PAIRS = 500'000;  // of a joint and a collider
constexpr int CLIP_SECONDS = 3600;
constexpr size_t TEXELS = 540'000'000;
constexpr size_t VERTICES = 30'000'000;
constexpr size_t TRIANGLES = 30'000'000;
constexpr size_t UV_SETS = 8;
constexpr size_t LIGHTS = 1024;
constexpr size_t RAMPS = 1024;
constexpr size_t CONSTRAINTS = 10'000;
constexpr int BLENDED_LAYERS = 1024;  // over one point of a picture
constexpr int FRAMES = 1'000'000;
constexpr int SECONDS = 86400;
constexpr int TEXTURE_SIDE = 16384;
constexpr int PICTURE_SIDE = 16384;

}  // namespace ramptoon::limits
