#pragma once

#include "image/pixels.h"

namespace ramptoon {

/// Redraws the lines of a picture as a pixel artist would: one pixel wide, with no doubled corner and no stray.
/// `bare` is the picture with no lines and no background, and `ink` its lines. All are 8-bit and not antialiased.
void draw_pixel_lines(const Picture& picture, const Picture& bare, const Picture& ink, Rgba background);

}  // namespace ramptoon
