// One pixel of a picture at a time.
#pragma once

#include <ramptoon/picture.h>

#include "core/math.h"

namespace ramptoon {

using Rgba = glm::u8vec4;

/// Of an 8-bit picture.
inline Rgba& rgba_at(const Picture& picture, ivec2 pixel) {
    return reinterpret_cast<Rgba*>(picture.bytes().data())[size_t{1} * pixel.y * picture.width() + pixel.x];
}

inline vec4 shares_of(Rgba bytes) { return vec4(bytes) * (1.0f / 255); }
inline Rgba bytes_of(vec4 shares) { return glm::clamp(shares, 0.0f, 1.0f) * 255.0f + 0.5f; }

/// Linear, in either format.
inline vec4 premultiplied_at(const Picture& picture, ivec2 pixel) {
    if (picture.format() == PixelFormat::Float)
        return reinterpret_cast<vec4*>(picture.floats().data())[size_t{1} * pixel.y * picture.width() + pixel.x];
    const vec4 stored = shares_of(rgba_at(picture, pixel));
    return {(picture.content() == PixelContent::Color ? linear_from_srgb(vec3(stored)) : vec3(stored)) * stored.a,
            stored.a};
}

/// In a picture of colours.
inline void set_premultiplied(const Picture& picture, ivec2 pixel, vec4 color) {
    if (picture.format() == PixelFormat::Float) {
        reinterpret_cast<vec4*>(picture.floats().data())[size_t{1} * pixel.y * picture.width() + pixel.x] = color;
    } else {
        rgba_at(picture, pixel) = bytes_of({srgb_from_linear(vec3(color) / std::max(color.a, 1e-9f)), color.a});
    }
}

}  // namespace ramptoon
