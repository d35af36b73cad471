// A typed key for each parameter, such as MaterialKey::base_color, so that a wrong name or type does not compile.
#pragma once

#include <string>

#include "parameters/parameters.h"

namespace ramptoon {

struct MapSource;
struct RampChoice;

template <typename T>
struct ParameterKey {
    Table table;
    std::string_view name;
};

/// The type of each kind's value in Settings.
namespace value_types {
using Number = float;
using Integer = int;
using Flag = int;
using Choice = int;  // its place in the list
using Set = int;     // a bit for each choice
using Color = vec3;
using Backdrop = vec4;
using Direction = vec3;
using Position = vec3;
using Text = std::string;
using DiffuseRamp = RampChoice;
using SpecularRamp = RampChoice;
using Texture = MapSource;
using Matcap = MapSource;
using Mask = MapSource;
using SharpMask = MapSource;
using OffsetMap = MapSource;
using FaceMap = MapSource;
using NormalMap = MapSource;
using Brush = MapSource;
}  // namespace value_types

#define GROUP(title)
#define PARAMETER(kind, name, initial, least, greatest, detail, help) \
    static constexpr ParameterKey<value_types::kind> name{TABLE, #name};

struct MaterialKey {
    static constexpr Table TABLE = Table::Material;
#include "parameters/material.def"
};

struct LightKey {
    static constexpr Table TABLE = Table::Light;
#include "parameters/light.def"
};

struct CameraKey {
    static constexpr Table TABLE = Table::Camera;
#include "parameters/camera.def"
};

struct SceneKey {
    static constexpr Table TABLE = Table::Scene;
#include "parameters/scene.def"
};

struct OutputKey {
    static constexpr Table TABLE = Table::Output;
#include "parameters/output.def"
};

struct ModelKey {
    static constexpr Table TABLE = Table::Model;
#include "parameters/model.def"
};

#undef GROUP
#undef PARAMETER

}  // namespace ramptoon
