// Input past these limits is refused before anything is allocated for it. docs/models.md lists them.
// They are 64 bits wide, as is all arithmetic on a size that a file states, so that none can wrap where size_t has 32.
#pragma once

#include <cstdint>

namespace ramptoon::limits {

constexpr uint64_t FILE_BYTES = uint64_t{2} << 30;
constexpr uint64_t LOOK_BYTES = uint64_t{4} << 20;
constexpr uint64_t NESTING = 256;
constexpr uint64_t JSON_VALUES = 10'000'000;
constexpr uint64_t ZIP_FILES = 65'535;
constexpr uint64_t NAMED_FILES = 16'384;
constexpr uint64_t NODES = 500'000;
constexpr int NODE_DEPTH = 1000;
constexpr uint64_t SPRING_PAIRS = 500'000;  // of a joint and a collider
constexpr uint64_t RIGID_BODIES = 3000;
constexpr uint64_t BODY_JOINTS = 10'000;
constexpr uint64_t IK_STEPS = 200'000;  // over all chains, their rounds times their links
constexpr int CLIP_SECONDS = 3600;
constexpr uint64_t TEXELS = 540'000'000;
constexpr uint64_t VERTICES = 30'000'000;
constexpr uint64_t TRIANGLES = 30'000'000;
constexpr uint64_t UV_SETS = 8;
constexpr uint64_t LIGHTS = 1024;
constexpr uint64_t RAMPS = 1024;
constexpr uint64_t CONSTRAINTS = 10'000;
constexpr int BLENDED_LAYERS = 1024;  // over one point of a picture
constexpr int FRAMES = 1'000'000;
constexpr int SECONDS = 86400;
constexpr int TEXTURE_SIDE = 16384;
constexpr int PICTURE_SIDE = 16384;
constexpr int DPI = 30000;

}  // namespace ramptoon::limits
