#pragma once

#include "engines/kit.h"

namespace ramptoon {

/// Named as in the shader. An image has a `file` instead of numbers.
struct Uniform {
    std::string name;
    std::string type;
    std::vector<float> numbers{};
    std::string file{};
    bool is_color = false;
};

struct ShaderText {
    std::string functions;
    std::vector<Uniform> uniforms;
};

/// The `entries` of files/portable.glsl, with all that they call. No text of the user's
/// goes into it.
ShaderText shader_text(const Kit& kit, const Coat& coat, const std::vector<std::string>& entries);

/// As a literal that is a float in every one of the languages.
std::string float_text(float value);
std::string floats_text(std::span<const float> values);

}  // namespace ramptoon
