#include "look/parameters.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ramptoon {
namespace {

using Tables = std::array<std::vector<Parameter>, TABLE_COUNT>;

Tables declare_tables() {
    Tables tables;
    std::vector<Parameter>* table = tables.data();
    std::string_view group;
#define GROUP(title) group = title;
#define PARAMETER(kind, name, initial, least, greatest, detail, help) \
    table->push_back({group, #name, Kind::kind, initial, least, greatest, detail, help, offsetof(Record, name)});
    // In the order of Table.
    {
        using Record = Material;
#include "shading/material.def"
    }
    group = "";
    ++table;
    {
        using Record = Light;
#include "shading/light.def"
    }
    ++table;
    {
        using Record = CameraSettings;
#include "look/camera.def"
    }
    ++table;
    {
        using Record = SceneSettings;
#include "look/scene.def"
    }
    ++table;
    {
        using Record = Output;
#include "shading/output.def"
    }
    ++table;
    {
        using Record = ModelSettings;
#include "look/model.def"
    }
    return tables;
}

}  // namespace

std::span<const Parameter> parameters(Table table) {
    static const Tables TABLES = declare_tables();
    return TABLES.at(static_cast<size_t>(table));
}

const Parameter* find_parameter(Table table, std::string_view name) {
    auto all = parameters(table);
    auto found = std::ranges::find(all, name, &Parameter::name);
    return found == all.end() ? nullptr : &*found;
}

std::vector<std::string> choices_of(const Parameter& parameter) { return split(parameter.detail, '|'); }

}  // namespace ramptoon
