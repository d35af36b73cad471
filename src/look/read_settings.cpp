#include <algorithm>

#include "core/text.h"
#include "look/read_values.h"

namespace ramptoon {
namespace {

const std::array<std::string, TABLE_COUNT> TABLE_NAMES{"material", "light", "camera", "scene", "output", "model"};
const std::array<std::string, TABLE_COUNT> TABLE_HEADERS{
    "[defaults] or [materials.\"*\"]", "[lights.NAME]", "[camera]", "[scene]", "[output]", "[models.NAME]"};

vec2 read_pair(const Entry& entry) {
    if (!entry.node().is_array()) return vec2(number_now(entry));
    auto pair = entry.items(2, 2, "one number or two");
    return {number_now(pair[0]), number_now(pair[1])};
}

std::shared_ptr<const Image> read_image(const Entry& entry, Kind kind, std::vector<Path>& files) {
    Path path = files.emplace_back(entry.file());
    return concerning(entry.where() + ": error", [&] {
        auto image = Image::open(path);
        concerning(path.string(), [&] { image->mips(holds_color(kind)); });
        return image;
    });
}

MapSource read_map(const Entry& entry, Kind kind, std::vector<Path>& files) {
    static const std::vector<std::string> KEYS{"file",   "pattern", "vertex_color", "channel", "strength", "space",
                                               "uv_set", "scale",   "offset",       "angle",   "wrap",     "filter"};
    static const std::vector<std::string> CHANNELS{"r", "g", "b", "a"};
    static const std::vector<std::string> PATTERNS{"noise", "dots", "hatching"};
    if (entry.node().is_string()) return {.image = read_image(entry, kind, files)};

    MapSource map{.source = NONE};
    std::optional<vec2> scale;
    bool on_screen = false;
    auto choose = [&](const Entry& member, int source) {
        if (map.source != NONE) member.reject("a map takes only one of file, pattern and vertex_color");
        map.source = source;
    };
    for (const Entry& member : entry.members()) {
        std::string name = member.name();
        if (name == "file") {
            choose(member, SOURCE_IMAGE);
            map.image = read_image(member, kind, files);
        } else if (name == "pattern") {
            choose(member, SOURCE_NOISE + member.choice(PATTERNS));
        } else if (name == "vertex_color") {
            if (member.node().is_string()) map.channel = member.choice(CHANNELS);
            if (member.node().is_string() || member.flag()) choose(member, SOURCE_VERTEX);
        } else if (name == "channel") {
            map.channel = member.choice(CHANNELS);
        } else if (name == "strength") {
            map.strength = number_now(member, -100, 100);
        } else if (name == "space") {
            on_screen = member.choice(std::vector<std::string>{"uv", "screen"}) == 1;
        } else if (name == "uv_set") {
            map.uv_set = member.integer(0, limits::UV_SETS - 1);
        } else if (name == "scale") {
            scale = read_pair(member);
        } else if (name == "offset") {
            map.offset = read_pair(member);
        } else if (name == "angle") {
            map.rotation = glm::radians(number_now(member, -360, 360));
        } else if (name == "wrap") {
            map.wrap = ivec2(member.choice(std::vector<std::string>{"repeat", "clamp", "mirror"}));
        } else if (name == "filter") {
            map.nearest = member.choice(std::vector<std::string>{"linear", "nearest"}) == 1;
        } else {
            member.reject_key("map", KEYS);
        }
    }
    if (on_screen) map.uv_set = UV_SCREEN;
    map.scale = scale.value_or(vec2(map.source < SOURCE_NOISE                 ? 1
                                    : on_screen && map.source != SOURCE_NOISE ? 120
                                                                              : 24));
    if (map.source == NONE && (entry.members().size() != 1 || entry.members()[0].name() != "strength")) {
        entry.reject("a map needs a file, a pattern or a vertex_color");
    }
    if ((kind == Kind::Matcap || kind == Kind::NormalMap) && map.source > SOURCE_IMAGE) {
        entry.reject(fmt::format("\"{}\" takes an image file", entry.key()));
    }
    return map;
}

/// A word with no extension is meant as a built-in brush.
MapSource read_brush(const Parameter& parameter, const Entry& entry, std::vector<Path>& files) {
    if (Path(entry.text()).has_extension()) return {.image = read_image(entry, parameter.kind, files)};
    return {.source = SOURCE_PEN + entry.choice(choices_of(parameter))};
}

int read_set(const Parameter& parameter, const Entry& entry) {
    std::vector<std::string> choices = choices_of(parameter);
    if (entry.node().is_string() && same_name(entry.text(), "all")) return ~0;
    int bits = 0;
    for (const Entry& item : entry.node().is_array() ? entry.items(0, 100, "a list") : std::vector{entry}) {
        bits |= 1 << (item.node().is_number() && choices[0] == "0"
                          ? item.integer(0, static_cast<double>(choices.size() - 1))
                          : item.choice(choices));
    }
    return bits;
}

/// A clip is a file if there is one of that name. Any file may have a #name after it.
std::string read_file_or_name(const Parameter& parameter, const Entry& entry) {
    std::string text = entry.node().is_integer() ? std::to_string(entry.integer(0, 1e6)) : entry.text();
    const auto [file, name] = split_reference(text, entry.folder());
    if (!name.empty()) return file.string() + "#" + name;
    return parameter.name != "file" || text.starts_with("builtin:") ? file.string() : entry.file().string();
}

Value read_fixed_value(const Parameter& parameter, const Entry& entry, std::vector<Path>& files) {
    if (parameter.initial.empty() && parameter.kind != Kind::Flag && entry.node().value_exact<bool>() == false)
        return {};
    switch (parameter.kind) {
        case Kind::Number: return entry.number(parameter.least, parameter.greatest);
        case Kind::Integer: return entry.integer(parameter.least, parameter.greatest);
        case Kind::Flag: return entry.flag() ? 1 : 0;
        case Kind::Choice: return entry.choice(choices_of(parameter));
        case Kind::Set: return read_set(parameter, entry);
        case Kind::Color: return entry.color();
        case Kind::Backdrop:
            return entry.node().is_string() && same_name(entry.text(), "transparent") ? vec4(0)
                                                                                      : vec4(entry.color(), 1);
        case Kind::Direction:
            if (unit_or(entry.vector(), vec3(0)) == vec3(0))
                entry.reject(fmt::format("\"{}\" cannot be zero", entry.key()));
            return glm::normalize(entry.vector());
        case Kind::Position: return entry.vector();
        case Kind::Text: return read_file_or_name(parameter, entry);
        case Kind::DiffuseRamp:
        case Kind::SpecularRamp: return read_ramp_choice(entry, files);
        case Kind::Brush: return read_brush(parameter, entry, files);
        default: return read_map(entry, parameter.kind, files);
    }
}

Keyframes read_keyframes(const Parameter& parameter, const Entry& entry, std::vector<Path>& files) {
    constexpr std::string_view EXPECTED = "a list of keys, each [seconds, value]";
    Keyframes keyed{std::vector<Curve>(parameter.kind == Kind::Number ? 1 : 3), Interpolation::Linear, parameter.kind};
    if (parameter.kind == Kind::Number) keyed.range = {parameter.least, parameter.greatest};
    if (parameter.kind == Kind::Color || parameter.kind == Kind::Backdrop) keyed.range.x = 0;
    for (const Entry& member : entry.members()) {
        if (member.name() == "interpolation") {
            keyed.interpolation = static_cast<Interpolation>(member.choice(INTERPOLATION_NAMES));
            continue;
        }
        if (member.name() != "keys") member.reject_key("keyframe", std::vector<std::string>{"keys", "interpolation"});
        for (const Entry& key : member.items(1, limits::FRAMES, EXPECTED)) {
            std::vector<Entry> fields = key.items(2, 2, EXPECTED);
            Value value =
                parameter.kind == Kind::Backdrop ? fields[1].color() : read_fixed_value(parameter, fields[1], files);
            if (std::holds_alternative<std::monostate>(value)) key.reject("a key needs a value");
            vec3 numbers = parameter.kind == Kind::Number ? vec3(std::get<float>(value)) : std::get<vec3>(value);
            for (int i = 0; i < std::ssize(keyed.curves); ++i)
                keyed.curves[i].push_back({fields[0].number(0, limits::SECONDS), numbers[i]});
        }
    }
    if (keyed.curves[0].empty())
        entry.reject(fmt::format("\"{}\" needs keys, as in {{ keys = [[0, ...], [2, ...]] }}", entry.key()));
    for (Curve& curve : keyed.curves) std::ranges::stable_sort(curve, {}, &Key::position);
    return keyed;
}

Value value_now(Kind kind, float least, float greatest, const Entry& entry) {
    std::vector<Path> no_files;
    ValuesByName keyed{{"", read_keyframes({"", "", kind, "0", least, greatest, "", ""}, entry, no_files)}};
    LookClock* clock = entry.clock();
    if (clock) clock->last_key = std::max(clock->last_key, last_key_time(keyed));
    return at_time(keyed, clock ? clock->now : 0).at("");
}

[[noreturn]] void reject_parameter(Table table, const Entry& entry) {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters(table)) names.emplace_back(parameter.name);
    std::string message = fmt::format("unknown {} key \"{}\"{}", TABLE_NAMES.at(static_cast<size_t>(table)),
                                      entry.key(), suggestion(entry.key(), names));
    for (size_t other = 0; other < TABLE_NAMES.size(); ++other) {
        if (find_parameter(static_cast<Table>(other), entry.name()))
            message += " There is one under " + TABLE_HEADERS[other] + ".";
    }
    if (entry.node().is_table()) message += " A name that holds a dot needs quotes.";
    entry.reject(message);
}

}  // namespace

float number_now(const Entry& entry, float least, float greatest) {
    return entry.node().is_table() ? std::get<float>(value_now(Kind::Number, least, greatest, entry))
                                   : entry.number(least, greatest);
}

vec3 color_now(const Entry& entry) {
    return entry.node().is_table() ? std::get<vec3>(value_now(Kind::Color, 0, 0, entry)) : entry.color();
}

Value read_value(const Parameter& parameter, const Entry& entry, std::vector<Path>& files) {
    Kind kind = parameter.kind;
    bool can_change = kind == Kind::Number || kind == Kind::Color || kind == Kind::Backdrop ||
                      kind == Kind::Direction || kind == Kind::Position;
    return can_change && entry.node().is_table() ? read_keyframes(parameter, entry, files)
                                                 : read_fixed_value(parameter, entry, files);
}

Settings read_settings(Table table, std::span<const Entry> members, std::vector<Path>& files) {
    Settings settings;
    for (const Entry& member : members) {
        const Parameter* parameter = find_parameter(table, member.name());
        if (!parameter) reject_parameter(table, member);
        bool is_fixed = table == Table::Scene || parameter->name.starts_with("clip");
        if (is_fixed && member.node().is_table())
            member.reject(fmt::format("\"{}\" cannot have keyframes", member.key()));
        if (!settings.by_name.emplace(parameter->name, read_value(*parameter, member, files)).second) {
            member.reject(fmt::format("\"{}\" is set twice", parameter->name));
        }
    }
    return settings;
}

}  // namespace ramptoon
