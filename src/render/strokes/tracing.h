#pragma once

#include "render/strokes/marks.h"
#include "render/strokes/stroke.h"

namespace ramptoon {

/// Adds a short stroke for each stretch of a mark that can be seen, with the width that each point earns by itself.
void trace(const Sight& sight, std::span<const Mark> marks, Search& search, std::vector<Stroke>& strokes);

}  // namespace ramptoon
