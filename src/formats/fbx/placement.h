#pragma once

#include "formats/fbx/take.h"

namespace ramptoon::fbx {

/// Where a model is within its parent over a take, from all the properties that have a say in that.
class Placement {
public:
    Placement(const Object& model, const Take& take);

    /// Its pivots and offsets are in the translation. Its scale is its own, however it inherits its parent's.
    [[nodiscard]] Transform at(double time) const { return with_rotation(time, true); }

    /// With no rotation but the fixed ones before and after, which is how Maya's joints rest.
    [[nodiscard]] Transform unturned() const { return with_rotation(0, false); }

    [[nodiscard]] vec3 scale_at(double time) const { return take_.scale(stacks_[SCALING], saved_[SCALING], time); }

    [[nodiscard]] std::span<const Take::Stack> stacks() const { return stacks_; }
    [[nodiscard]] Take::Stack scale_stack() const { return stacks_[SCALING]; }

private:
    enum Property {
        TRANSLATION,
        ROTATION,
        SCALING,
        PRE_ROTATION,
        POST_ROTATION,
        ROTATION_OFFSET,
        ROTATION_PIVOT,
        SCALING_OFFSET,
        SCALING_PIVOT,
        COUNT
    };

    [[nodiscard]] Transform with_rotation(double time, bool turns) const;

    const Take& take_;
    std::array<dvec3, COUNT> saved_{};
    std::array<Take::Stack, COUNT> stacks_;
    bool has_rotation_space_;
    ivec3 order_{0, 1, 2};
};

/// What moves a model's geometry but not its children.
mat4 geometric_transform(const Object& model);

}  // namespace ramptoon::fbx
