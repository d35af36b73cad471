#include "parameters/settings.h"

#include <algorithm>
#include <cassert>

namespace ramptoon {
namespace {

/// Setting `key` clears what earlier layers said about the keys that would contradict it.
struct Override {
    Table table;
    std::string_view key;
    std::vector<std::string_view> clears;
};

const std::vector<Override>& overrides() {
    static const std::vector<Override> ALL{
        {Table::Material,
         MaterialKey::outline_width.name,
         {MaterialKey::outline_mode.name, MaterialKey::outline_distance.name}},
        {Table::Material, MaterialKey::shadow_tint.name, {MaterialKey::warm_tint.name}},
        {Table::Camera,
         CameraKey::position.name,
         {CameraKey::authored.name, CameraKey::file.name, CameraKey::yaw.name, CameraKey::pitch.name,
          CameraKey::zoom.name}},
        {Table::Camera,
         CameraKey::shot.name,
         {CameraKey::authored.name, CameraKey::file.name, CameraKey::position.name, CameraKey::target.name}},
        {Table::Camera, CameraKey::target.name, {CameraKey::authored.name, CameraKey::file.name}},
        {Table::Camera, CameraKey::yaw.name, {CameraKey::authored.name, CameraKey::file.name}},
        {Table::Camera, CameraKey::pitch.name, {CameraKey::authored.name, CameraKey::file.name}},
        {Table::Camera, CameraKey::file.name, {CameraKey::fov.name, CameraKey::ortho_height.name}},
        {Table::Camera, CameraKey::fov.name, {CameraKey::ortho_height.name}},
    };
    return ALL;
}

template <typename Record>
Record record_of(Table table, const Settings& settings) {
    Record record{};
    for (const Settings* layer : {&default_settings(table), &settings}) {
        for (const auto& entry : layer->by_name) {
            const Parameter* parameter = find_parameter(table, entry.first);
            assert(parameter && "settings of one table were taken for another's");
            auto copy = [&]<typename T>(T Record::*member) {
                if (const T* value = std::get_if<T>(&entry.second)) record.*member = *value;
            };
            std::visit(copy, field_of<Record>(*parameter));
        }
    }
    return record;
}

}  // namespace

void merge(Table table, Settings& settings, const Settings& layer) {
    for (const Override& rule : overrides()) {
        if (rule.table != table || !layer.by_name.contains(rule.key)) continue;
        for (std::string_view name : rule.clears) settings.by_name.erase(std::string(name));
    }
    if (table == Table::Light) settings.erase(LightKey::stand_in);
    for (const auto& [name, value] : layer.by_name) {
        const auto* map = std::get_if<MapSource>(&value);
        if (std::holds_alternative<std::monostate>(value)) {
            settings.by_name.erase(name);
        } else if (!map || map->source != NONE) {
            settings.by_name[name] = value;
        } else if (settings.find(ParameterKey<MapSource>{table, name})) {
            std::get<MapSource>(settings.by_name[name]).strength = map->strength;
        }
    }
}

ValuesByName at_time(ValuesByName values, double time) {
    for (auto& [name, value] : values) {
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
    return values;
}

Settings at_time(Settings settings, double time) {
    settings.by_name = at_time(std::move(settings.by_name), time);
    return settings;
}

double last_key_time(const ValuesByName& values) {
    double last = 0;
    for (const auto& [name, value] : values) {
        if (const auto* keyed = std::get_if<Keyframes>(&value))
            last = std::max<double>(last, keyed->curves[0].back().position);
    }
    return last;
}

Settings with_role_defaults(Settings light) {
    int role = light.get(LightKey::role);
    light.set_if_unset(LightKey::shadows, role == ROLE_KEY ? 1 : 0);
    light.set_if_unset(LightKey::shade, role == ROLE_KEY ? 1.0f : 0.0f);
    light.set_if_unset(LightKey::rim, role == ROLE_FILL ? 0.0f : 1.0f);
    return light;
}

Material material_record(const Settings& settings) { return record_of<Material>(Table::Material, settings); }
Light light_record(const Settings& settings) { return record_of<Light>(Table::Light, with_role_defaults(settings)); }
Output output_record(const Settings& settings) { return record_of<Output>(Table::Output, settings); }

}  // namespace ramptoon
