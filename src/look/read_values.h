#pragma once

#include "look/atlas.h"
#include "look/entry.h"

namespace ramptoon {

/// A value inside a map or a ramp, which may be keyframes, at the time of the entry's clock.
float number_now(const Entry& entry, float least = -1e9f, float greatest = 1e9f);
vec3 color_now(const Entry& entry);

/// Each of these adds the files that it reads to `files`.
Value read_value(const Parameter& parameter, const Entry& entry, std::vector<Path>& files);
Settings read_settings(Table table, std::span<const Entry> members, std::vector<Path>& files);
void read_ramp(const Entry& entry, Atlas& atlas, std::vector<Path>& files);
std::vector<Ramp> read_named_ramps(const Entry& entry, bool as_data, std::optional<Interpolation> interpolation,
                                   std::vector<Path>& files);
RampChoice read_ramp_choice(const Entry& entry, std::vector<Path>& files);

}  // namespace ramptoon
