#include <algorithm>

#include "look/ramp_files.h"
#include "look/read_values.h"

namespace ramptoon {
namespace {

Interpolation read_interpolation(const Entry& entry) {
    return static_cast<Interpolation>(entry.choice(INTERPOLATION_NAMES));
}

/// Reads the curve `channel`, or with `from_colors` that channel of a list of colours.
Curve read_curve(const Entry& entry, int channel, bool from_colors) {
    constexpr std::string_view EXPECTED =
        "a list of keys, each [position, value] or [position, value, mode, arrive, leave]";
    Curve curve;
    for (const Entry& item : entry.items(0, MOST_RAMP_KEYS, EXPECTED)) {
        auto fields = item.items(2, 5, EXPECTED);
        if (fields.size() == 4) item.reject("a key takes both tangents or neither");
        Key key{number_now(fields[0], 0, 1),
                from_colors ? color_now(fields[1])[channel] : number_now(fields[1], 0, channel == 3 ? 1 : 1e6f)};
        if (fields.size() > 2) key.mode = read_interpolation(fields[2]);
        if (fields.size() > 3) key.tangents = {number_now(fields[3]), number_now(fields[4])};
        curve.push_back(key);
    }
    std::ranges::stable_sort(curve, {}, &Key::position);
    return curve;
}

}  // namespace

std::vector<Ramp> read_named_ramps(const Entry& entry, bool as_data, std::optional<Interpolation> interpolation,
                                   std::vector<Path>& files) {
    Path path = files.emplace_back(entry.file());
    return concerning(entry.where() + ": error", [&] { return read_ramp_file(path, as_data, interpolation); });
}

RampChoice read_ramp_choice(const Entry& entry, std::vector<Path>& files) {
    std::string where = entry.where() + ": error";
    if (entry.node().is_number()) return {entry.integer(0, 1e6), where};
    if (!entry.node().is_string()) entry.reject(fmt::format("\"{}\" takes a ramp's name, row or file", entry.key()));
    if (!is_ramp_file(entry.text())) return {entry.text(), where};
    bool as_data = entry.name() == "key_ramp" || entry.name() == "fill_ramp" || entry.name() == "kick_ramp";
    return {read_named_ramps(entry, as_data, std::nullopt, files).front(), where};
}

void read_ramp(const Entry& entry, Atlas& atlas, std::vector<Path>& files) {
    // In the order in which they apply.
    static const std::vector<std::string> KEYS{"from", "file",  "row",           "color",      "r",   "g",
                                               "b",    "alpha", "interpolation", "color_axis", "data"};
    std::map<std::string, Entry> given;
    for (const Entry& member : entry.members()) {
        if (std::ranges::find(KEYS, member.name()) == KEYS.end()) member.reject_key("ramp", KEYS);
        given.emplace(member.name(), member);
    }
    auto find = [&](const char* key) { return given.contains(key) ? &given.at(key) : nullptr; };

    std::optional<Ramp> start;
    std::optional<Interpolation> interpolation;
    if (const Entry* mode = find("interpolation")) interpolation = read_interpolation(*mode);
    if (const Entry* from = find("from")) start = atlas.find(read_ramp_choice(*from, files));
    if (const Entry* file = find("file")) {
        std::vector<Ramp> rows = read_named_ramps(*file, find("data") && find("data")->flag(), interpolation, files);
        start = rows[find("row") ? find("row")->integer(0, static_cast<double>(rows.size() - 1)) : 0];
    }

    Ramp& ramp = concerning(entry.where() + ": error", [&]() -> Ramp& { return atlas.define(entry.key()); });
    if (start) ramp = *start;
    for (int channel = 0; channel < 4; ++channel) {
        if (const Entry* colors = find("color"); colors && channel < 3)
            ramp.curves[channel] = read_curve(*colors, channel, true);
        if (const Entry* curve = find(KEYS[4 + channel].c_str()))
            ramp.curves[channel] = read_curve(*curve, channel, false);
    }
    ramp.interpolation = interpolation.value_or(ramp.interpolation);
    if (const Entry* axis = find("color_axis"))
        ramp.color_follows_alpha = axis->choice(std::vector<std::string>{"position", "alpha"}) == 1;
}

}  // namespace ramptoon
