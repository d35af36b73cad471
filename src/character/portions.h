#pragma once

#include "character/character.h"

namespace ramptoon {

/// Those of a primitive's triangles that play one part.
struct Portion {
    int part;
    Primitive mesh;
};

struct HeadDivision {
    /// For the primitives that are not all of their material's part.
    std::map<const Primitive*, std::vector<Portion>> portions;
    /// The face is one surface with the body. It keeps the body's part, or their shades would meet in a seam.
    bool face_is_other = false;
};

/// Tells the face from the hair where one material covers both, as on a model with a single texture atlas.
HeadDivision divide_head(const Scene& scene, const Character& character);

}  // namespace ramptoon
