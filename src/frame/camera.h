#pragma once

#include "frame/frame.h"
#include "look/settings.h"

namespace ramptoon {

/// What a camera may have to hold in frame.
struct Subject {
    std::vector<vec3> points;
    Box box;
    Box head;   // empty if there is no character
    Box world;  // with the scenery, which need not be in frame but must not be cut away
    bool has_figure = false;
};

struct LineWidths {
    float share = 0;  // of the picture's height
    float metres = 0;
};

LineWidths widest_lines(const Palette& palette);

/// `orbit` is in turns. If it is given, the subject is framed so that it fits from every side.
Camera place_camera(const Settings& settings, const Subject& subject, LineWidths lines, ivec2 size,
                    std::optional<float> orbit);

}  // namespace ramptoon
