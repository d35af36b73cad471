// What the host needs of the shading's projection and grade, for one point or colour at a time.
#pragma once

#include "frame/records.h"

namespace ramptoon {

/// A point of the world as the camera sees it. It mixes linearly, even through the plane of the eye.
struct Seen {
    vec3 scaled;  // the pixel times w, and then w, which is the depth in perspective and else 1
    float depth;

    [[nodiscard]] vec2 pixel() const { return vec2(scaled) / scaled.z; }
};

inline Seen between(const Seen& a, const Seen& b, float share) {
    return {glm::mix(a.scaled, b.scaled, share), glm::mix(a.depth, b.depth, share)};
}

inline Seen seen_by(const Camera& camera, vec3 position) {
    const vec3 offset = position - camera.eye;
    const float depth = -glm::dot(offset, camera.back);
    const float w = camera.orthographic != 0 ? 1 : depth;
    return {{camera.centre * w + vec2(glm::dot(offset, camera.right), -glm::dot(offset, camera.up)) * camera.focal, w},
            depth};
}

inline vec3 graded(const Output& finish, vec3 color) {
    const vec3 exposed = color * std::exp2(finish.exposure);
    return glm::clamp(glm::mix(vec3(glm::dot(exposed, vec3(0.2126f, 0.7152f, 0.0722f))), exposed, finish.saturation),
                      0.0f, 1.0f);
}

}  // namespace ramptoon
