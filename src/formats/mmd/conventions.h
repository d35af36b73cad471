// From MMD's conventions to ours. Its axes are left-handed and its models face -Z, so everything is mirrored in Z.
#pragma once

#include "asset/node_tree.h"
#include "asset/rig.h"
#include "core/byte_reader.h"
#include "platform/system.h"

namespace ramptoon::mmd {

inline vec3 mirrored(vec3 v) { return {v.x, v.y, -v.z}; }
inline vec3 in_metres(vec3 v) { return mirrored(v) * MMD_UNIT; }
inline quat rotation_from(vec4 xyzw) { return glm::normalize(quat(xyzw.w, -xyzw.x, -xyzw.y, xyzw.z)); }
inline vec3 angles_from(vec3 radians) { return -mirrored(radians); }

/// The brightness of MMD's light unless a motion changes it, which our light of 1 stands for.
constexpr float DEFAULT_LIGHT = 0.6f;

/// Roll, then pitch, then yaw.
inline const ivec3 EULER_ORDER{2, 0, 1};

/// A mirror swaps the ends of a range.
inline Box move_limits(vec3 low, vec3 high) { return {{low.x, low.y, -high.z}, {high.x, high.y, -low.z}}; }
inline Box turn_limits(vec3 low, vec3 high) { return {{-high.x, -high.y, low.z}, {-low.x, -low.y, high.z}}; }

/// A knee bends backwards, and is never quite straight.
inline const Box KNEE_LIMITS{{glm::radians(0.5f), 0, 0}, {TAU / 2, 0, 0}};

/// The text in a field of that many bytes, still in Shift JIS.
inline std::string_view read_raw_name(ByteReader& file, size_t bytes) {
    const std::string_view field = as_text(file.take(bytes));
    return field.substr(0, field.find('\0'));
}

inline std::string read_fixed_text(ByteReader& file, size_t bytes) {
    return utf8_from(Encoding::ShiftJis, read_raw_name(file, bytes));
}

/// The bones that have MMD's standard names. Empty unless those make a body.
Humanoid standard_humanoid(const NodeTree& tree);

/// A motion names bones but has none, so this is the figure that it is played on for a model that is not MMD's.
void add_standard_skeleton(NodeTree& tree);

}  // namespace ramptoon::mmd
