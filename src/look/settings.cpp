#include "look/settings.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace ramptoon {
namespace {

/// Setting `key` clears what earlier layers said about the keys that would contradict it.
struct Override {
    Table table;
    std::string_view key;
    std::vector<std::string> clears;
};

const std::vector<Override>& overrides() {
    static const std::vector<Override> ALL{
        {Table::Material, "outline_width", {"outline_mode", "outline_distance"}},
        {Table::Material, "shadow_tint", {"warm_tint"}},
        {Table::Camera, "position", {"authored", "yaw", "pitch", "zoom"}},
        {Table::Camera, "shot", {"authored", "position", "target"}},
        {Table::Camera, "target", {"authored"}},
        {Table::Camera, "yaw", {"authored"}},
        {Table::Camera, "pitch", {"authored"}},
        {Table::Camera, "fov", {"ortho_height"}},
    };
    return ALL;
}

void write_fields(Table table, const Settings& settings, void* record) {
    for (const auto& [name, value] : settings) {
        const Parameter* parameter = find_parameter(table, name);
        if (!parameter) throw std::logic_error("no parameter is called " + name);
        void* field = static_cast<char*>(record) + parameter->offset;
        std::visit(
            [field]<typename T>(const T& plain) {
                if constexpr (std::is_trivially_copyable_v<T> && !std::is_empty_v<T>)
                    std::memcpy(field, &plain, sizeof plain);
            },
            value);
    }
}

}  // namespace

void merge(Table table, Settings& settings, const Settings& layer) {
    for (const Override& rule : overrides()) {
        if (rule.table != table || !layer.contains(rule.key)) continue;
        for (const std::string& name : rule.clears) settings.erase(name);
    }
    if (table == Table::Light) settings.erase("stand_in");
    for (const auto& [name, value] : layer) {
        const auto* map = std::get_if<MapSource>(&value);
        if (std::holds_alternative<std::monostate>(value)) {
            settings.erase(name);
        } else if (!map || map->source != NONE) {
            settings[name] = value;
        } else if (find_value<MapSource>(settings, name)) {
            std::get<MapSource>(settings[name]).strength = map->strength;
        }
    }
}

Settings at_time(const Settings& settings, double time) {
    Settings now = settings;
    for (auto& [name, value] : now) {
        const auto* keyed = std::get_if<Keyframes>(&value);
        if (!keyed) continue;
        vec3 numbers(0);
        for (int i = 0; i < std::ssize(keyed->curves); ++i) {
            numbers[i] = std::clamp(evaluate(keyed->curves[i], keyed->interpolation, static_cast<float>(time)),
                                    keyed->range.x, keyed->range.y);
        }
        Kind kind = keyed->kind;
        value = kind == Kind::Number     ? Value(numbers.x)
                : kind == Kind::Backdrop ? Value(vec4(numbers, 1))
                                         : Value(kind == Kind::Direction ? unit_or(numbers, AXIS_Y) : numbers);
    }
    return now;
}

double last_key_time(const Settings& settings) {
    double last = 0;
    for (const auto& [name, value] : settings) {
        if (const auto* keyed = std::get_if<Keyframes>(&value))
            last = std::max<double>(last, keyed->curves[0].back().position);
    }
    return last;
}

Settings with_role_defaults(Settings light) {
    int role = record_of<Light>(Table::Light, light).role;
    light.insert({{"shadows", role == ROLE_KEY ? 1 : 0},
                  {"shade", role == ROLE_KEY ? 1.0f : 0.0f},
                  {"rim", role == ROLE_FILL ? 0.0f : 1.0f}});
    return light;
}

void fill_record(Table table, const Settings& settings, void* record) {
    write_fields(table, initial_settings(table), record);
    write_fields(table, settings, record);
}

}  // namespace ramptoon
