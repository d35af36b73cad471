// The lashes, brows, irises and mouth that a face has only in its textures.
#pragma once

#include "frame/frame.h"

namespace ramptoon {

/// Those of one model.
struct PaintedLines {
    int model;
    vec3 color;
    ivec2 corner;  // of the part of the picture that they are in
    ivec2 size;
    std::vector<uint8_t> coverage;
};

/// `features` is the frame's PASS_FEATURES.
std::vector<PaintedLines> find_painted_lines(const Frame& frame, const Picture& features);

/// Puts them under what an ink pass holds already.
void add_painted_lines(std::span<const PaintedLines> faces, const Picture& ink);

}  // namespace ramptoon
