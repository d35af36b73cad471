#pragma once

#include <memory>

#include "asset/node_tree.h"

namespace ramptoon {

struct Track {
    /// The first four are glTF's. An offset is a translation from rest, and an IK switch is 0 where that node's is off.
    enum class Property { Translation, Rotation, Scale, MorphWeights, Offset, IkSwitch, Expression, Gaze };
    enum class Mode { Linear, Step, Cubic };

    std::string
        target;  // one of unique_names, or an expression's name; nothing for the gaze, which is a rotation of +Z
    Property property;
    Mode mode;
    size_t width;               // numbers in a value
    std::vector<float> times;   // rising, and at least one
    std::vector<float> values;  // for Cubic, each between its arriving and leaving tangents
    /// Paces a linear track, as MMD does: the two control points of a Bezier curve from (0, 0) to (1, 1), on the way to
    /// each key. A rotation has one curve a key, and anything else one for each number.
    std::vector<vec4> easings{};
    bool is_prefix = false;  // the file had no room for all of the target's name

    void add_key(float time, std::span<const float> value) {
        times.push_back(time);
        values.insert(values.end(), value.begin(), value.end());
    }
    void add_key(float time, vec3 value) { add_key(time, std::array{value.x, value.y, value.z}); }
    void add_key(float time, quat value) { add_key(time, std::array{value.x, value.y, value.z, value.w}); }

    [[nodiscard]] bool is_constant() const;
    /// All but the first.
    void drop_keys_if_constant();

    [[nodiscard]] bool names(std::string_view name) const {
        return is_prefix ? name.starts_with(target) : name == target;
    }
    [[nodiscard]] bool moves_a_node() const { return property != Property::Expression && property != Property::Gaze; }
};

/// A motion that stands alone: it needs nothing else of the file that it came from.
struct Clip {
    std::string name;
    std::vector<Track> tracks;
    float duration = 0;
    /// What it was made on, from whose rest pose it is retargeted. The clips of one file share it.
    std::shared_ptr<const NodeTree> skeleton{};
};

/// How far along its way an eased value is, at a share of its time.
float eased(vec4 easing, float time);

/// For each track, the node of `tree` that it names, or NONE.
std::vector<int> nodes_of_tracks(const Clip& clip, const NodeTree& tree);

}  // namespace ramptoon
