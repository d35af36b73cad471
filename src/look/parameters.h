#pragma once

#include <ramptoon/parameters.h>

#include <vector>

#include "shading/dialect.h"

namespace ramptoon {

constexpr int SHOT_FULL = 0, SHOT_BUST = 1, SHOT_FACE = 2;
constexpr int FACING_FILE = 0, FACING_AUTO = 1;
constexpr int POSE_REST = 0, POSE_RELAXED = 1;

#include "shading/fields.glsl"

struct CameraSettings {
#include "look/camera.def"
};

struct SceneSettings {
#include "look/scene.def"
};

struct ModelSettings {
#include "look/model.def"
};

#undef PARAMETER
#undef GROUP

constexpr size_t TABLE_COUNT = 6;

/// Null if there is none of that name.
const Parameter* find_parameter(Table table, std::string_view name);

std::vector<std::string> choices_of(const Parameter& parameter);

inline bool is_ramp(Kind kind) { return kind == Kind::DiffuseRamp || kind == Kind::SpecularRamp; }
inline bool is_map(Kind kind) { return kind >= Kind::Texture; }

}  // namespace ramptoon
