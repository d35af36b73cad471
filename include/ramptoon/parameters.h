#pragma once

#include <ramptoon/api.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace ramptoon {

/// A table of the look file. `[defaults]` and the three kinds of rule all take Material parameters.
enum class Table { Material, Light, Camera, Scene, Output, Model };

enum class Kind {
    Number,
    Integer,
    Flag,
    Choice,
    Set,  ///< some of the choices, or "all"
    Color,
    Backdrop,  ///< a colour, or "transparent"
    Direction,
    Position,
    Text,  ///< a file, or a name
    DiffuseRamp,
    SpecularRamp,
    Texture,    ///< a map of colours
    Matcap,     ///< an image that is looked up by the normal
    Mask,       ///< a map of one channel that multiplies
    SharpMask,  ///< likewise, and feeds a threshold
    OffsetMap,  ///< a map of one channel that adds
    FaceMap,    ///< an image of one channel, which is also read mirrored
    NormalMap,
    Brush,  ///< one of the choices, or an image
};

struct Parameter {
    std::string_view group;
    std::string_view name;
    Kind kind;
    std::string_view initial;  ///< the default as a look file writes it; empty if it has none
    double least;
    double greatest;
    std::string_view detail;  ///< a number's unit, or a choice's values between bars
    std::string_view help;    ///< Markdown
};

/// In the order of the manual. They last as long as the program.
RAMPTOON_API std::span<const Parameter> parameters(Table table);

/// Every parameter, as a Markdown page.
RAMPTOON_API std::string parameter_reference();

}  // namespace ramptoon
