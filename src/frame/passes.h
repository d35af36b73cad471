#pragma once

#include "frame/frame.h"

namespace ramptoon {

/// One of the PASS_ constants that users cannot ask for.
constexpr Pass own_pass(int pass) { return static_cast<Pass>(pass); }

/// Throws unless it is one that they can.
void check_pass(Pass pass);

/// The frame, set up to draw these passes: once for each way of sampling that they need, which is at most three times.
/// The copies share all of its arrays. A pass that is named twice is drawn once.
std::vector<Frame> frames_for_passes(const Frame& frame, std::span<const Pass> passes, PixelFormat format);

/// Just the picture.
Frame frame_for_picture(const Frame& frame, PixelFormat format);

}  // namespace ramptoon
