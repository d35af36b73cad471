#include "formats/fbx/placement.h"

#include <algorithm>

namespace ramptoon::fbx {
namespace {

dquat from_xyz(dvec3 degrees) {
    return degrees == dvec3(0) ? dquat(1, 0, 0, 0) : from_euler(glm::radians(degrees), {0, 1, 2});
}

}  // namespace

Placement::Placement(const Object& model, const Take& take)
    : take_(take),
      has_rotation_space_(model.properties.integer("RotationActive") != 0 &&
                          model.properties.integer("RotationSpaceForLimitOnly") == 0) {
    constexpr std::array<std::string_view, COUNT> NAMES{"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                        "PreRotation",     "PostRotation",  "RotationOffset",
                                                        "RotationPivot",   "ScalingOffset", "ScalingPivot"};
    for (size_t i = 0; i < COUNT; ++i) {
        saved_.at(i) = model.properties.vector(NAMES.at(i), dvec3(i == SCALING ? 1 : 0));
        stacks_.at(i) = take.find(model, NAMES.at(i));
    }
    const std::array<ivec3, 7> orders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}, {0, 1, 2}}};
    if (has_rotation_space_) order_ = orders.at(std::clamp<int64_t>(model.properties.integer("RotationOrder"), 0, 6));
}

Transform Placement::with_rotation(double time, bool turns) const {
    auto value = [&](Property property) { return take_.value(stacks_.at(property), saved_.at(property), time); };
    dquat rotation = turns ? take_.rotation(stacks_[ROTATION], saved_[ROTATION], order_, time) : dquat(1, 0, 0, 0);
    if (has_rotation_space_)
        rotation = from_xyz(value(PRE_ROTATION)) * rotation * glm::conjugate(from_xyz(value(POST_ROTATION)));
    const dvec3 scale = take_.scale(stacks_[SCALING], saved_[SCALING], time);
    // It scales about one pivot and then turns about the other, and each is followed by its offset.
    const dvec3 scaled_origin = value(SCALING_OFFSET) + value(SCALING_PIVOT) * (1.0 - scale);
    const dvec3 pivot = value(ROTATION_PIVOT);
    return {value(TRANSLATION) + value(ROTATION_OFFSET) + pivot + rotation * (scaled_origin - pivot), quat(rotation),
            scale};
}

mat4 geometric_transform(const Object& model) {
    const Properties& properties = model.properties;
    return Transform{properties.vector("GeometricTranslation"), quat(from_xyz(properties.vector("GeometricRotation"))),
                     properties.vector("GeometricScaling", dvec3(1))}
        .matrix();
}

}  // namespace ramptoon::fbx
