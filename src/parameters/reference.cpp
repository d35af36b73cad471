#include <fmt/format.h>

#include "core/text.h"
#include "parameters/parameters.h"

namespace ramptoon {
namespace {

std::string values_of(const Parameter& p) {
    switch (p.kind) {
        case Kind::Number:
        case Kind::Integer:
            return fmt::format("{} to {}{}{}", p.least, p.greatest, p.detail.empty() ? "" : " ", p.detail);
        case Kind::Flag: return "`true`, `false`";
        case Kind::Choice: return "`" + join(choices_of(p), "`, `") + "`";
        case Kind::Set:
            return p.detail.starts_with('0') ? "list of 0 to " + choices_of(p).back()
                                             : "list of `" + join(choices_of(p), "`, `") + "`";
        case Kind::Color:
        case Kind::Backdrop: return "colour";
        case Kind::Direction: return "`[x, y, z]`";
        case Kind::Position: return "`[x, y, z]` m";
        case Kind::Text: return "text";
        case Kind::DiffuseRamp: return "diffuse ramp";
        case Kind::SpecularRamp: return "specular ramp";
        case Kind::Texture: return "colour map";
        case Kind::Matcap:
        case Kind::NormalMap: return "image";
        case Kind::Brush: return "`" + join(choices_of(p), "`, `") + "`, image";
        default: return "map";
    }
}

std::string section(Table table, std::string_view title) {
    constexpr std::string_view HEAD = "\n| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
    std::string text = fmt::format("\n## {}\n", title);
    const Parameter* previous = nullptr;
    for (const Parameter& p : parameters(table)) {
        if (!previous || p.group != previous->group) {
            text += fmt::format("{}{}", p.group.empty() ? "" : fmt::format("\n### {}\n", p.group), HEAD);
        }
        std::string initial = p.initial.empty() ? "" : "`" + replace_all(std::string(p.initial), "'", "\"") + "`";
        text += fmt::format("| `{}` | {} | {} | {} |\n", p.name, values_of(p), initial, p.help);
        previous = &p;
    }
    return text;
}

}  // namespace

std::string parameter_reference() {
    return "# Parameters\n\n"
           "Made by `ramptoon look --reference`. [The look file](looks.md) explains colours, maps, ramps and merging.\n"
           "The defaults are those of the `blank` look. `false` unsets a key that has no default.\n" +
           section(Table::Camera, "`[camera]`") + section(Table::Output, "`[output]`") +
           section(Table::Scene, "`[scene]`") + section(Table::Model, "`[models.NAME]`") +
           section(Table::Light, "`[lights.NAME]`") +
           section(Table::Material, "`[defaults]`, `[materials.GLOB]`, `[meshes.GLOB]`, `[parts.NAME]`");
}

}  // namespace ramptoon
