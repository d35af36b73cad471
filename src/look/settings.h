#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>

#include "base/image.h"
#include "look/parameters.h"
#include "look/ramp.h"

namespace ramptoon {

struct MapSource {
    int source = SOURCE_IMAGE;  // NONE only changes the strength of the map that an earlier layer set
    std::shared_ptr<const Image> image{};
    int channel = NONE;
    int uv_set = 0;
    ivec2 wrap{WRAP_REPEAT};
    bool nearest = false;
    vec2 offset{0};  // with the next two, as in KHR_texture_transform
    vec2 scale{1};
    float rotation = 0;
    float strength = 1;

    bool operator==(const MapSource&) const = default;
};

struct RampChoice {
    std::variant<int, std::string, Ramp> ramp;  // a row, a name, or one that was made for a model's material
    std::string where{};                        // for the error if there is no such ramp

    bool operator==(const RampChoice&) const = default;
};

/// A number, or the three of a colour or a vector, over time. The keys' positions are seconds.
struct Keyframes {
    std::vector<Curve> curves;
    Interpolation interpolation = Interpolation::Linear;
    Kind kind = Kind::Number;
    vec2 range{-HUGE_FLOAT, HUGE_FLOAT};  // that a cubic must not overshoot

    bool operator==(const Keyframes&) const = default;
};

/// Flags and choices are ints. The empty state unsets what an earlier layer set.
using Value = std::variant<std::monostate, float, int, vec3, vec4, MapSource, RampChoice, std::string, Keyframes>;

/// One layer of values for a table, by parameter name. It holds only what the layer sets.
using Settings = std::map<std::string, Value, std::less<>>;

/// Lays `layer` over `settings`, key by key.
void merge(Table table, Settings& settings, const Settings& layer);

/// The settings with each keyframed value as it is at that time.
Settings at_time(const Settings& settings, double time);
double last_key_time(const Settings& settings);

/// A light's settings with the defaults that depend on its role.
Settings with_role_defaults(Settings light);

/// The defaults of a table.
const Settings& initial_settings(Table table);

template <typename T>
const T* find_value(const Settings& settings, std::string_view name) {
    auto found = settings.find(name);
    return found == settings.end() ? nullptr : std::get_if<T>(&found->second);
}

/// Writes the defaults and then the settings into a table's record. Ramps and maps are left to the caller.
void fill_record(Table table, const Settings& settings, void* record);

template <typename Record>
Record record_of(Table table, const Settings& settings) {
    Record record{};
    fill_record(table, settings, &record);
    return record;
}

}  // namespace ramptoon
