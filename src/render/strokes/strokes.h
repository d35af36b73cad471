// From a frame to its lines. This runs on the host for both back ends, which only lay the ink down.
#pragma once

#include <stop_token>

#include "frame/frame.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// From far to near.
std::vector<Stroke> find_strokes(const Frame& frame);

/// Fills in the frame's ink.
void add_ink(Frame& frame, const std::stop_token& stop = {});

}  // namespace ramptoon
