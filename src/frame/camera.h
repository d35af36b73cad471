#pragma once

#include "frame/subject.h"
#include "look/settings.h"

namespace ramptoon {

struct LineWidths {
    float share = 0;  // of the picture's height
    float metres = 0;
};

LineWidths widest_lines(const Palette& palette);

/// `orbit` is in turns. If it is given, the subject is framed so that it fits from every side.
Camera place_camera(const Settings& settings, const Subject& subject, LineWidths lines, ivec2 size,
                    std::optional<float> orbit);

}  // namespace ramptoon
