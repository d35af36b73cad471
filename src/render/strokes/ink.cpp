#include "render/strokes/ink.h"

#include "render/strokes/cells.h"
#include "render/strokes/hand.h"

namespace ramptoon {

void set_segments(const Sight& sight, std::span<const Stroke> strokes, Ink& ink) {
    const vec3 slant(0.48f, 0.8f, 0.36f);  // few lines of a model run square to this
    std::vector<InkSegment> segments;
    for (const Stroke& stroke : strokes) {
        for (size_t i = 1; i < stroke.size(); ++i) {
            const StrokePoint &a = stroke[i - 1], &b = stroke[i];
            if (!is_inked(a, b)) continue;
            vec2 widths(a.width, b.width);
            if (sight.data.finish.antialias == 0) {  // a line under a pixel wide would be a row of dots
                if (a.width + b.width < 1) continue;
                widths = glm::max(widths, 1.01f);
            }
            const Material& material = sight.material(b.triangle);
            const int brush = brush_of(sight.data, material);
            segments.push_back(
                {vec4(a.color + b.color, a.opacity + b.opacity) / 2.0f,
                 a.at,
                 b.at,
                 widths / 2.0f,
                 {glm::dot(a.place, slant), glm::dot(b.place, slant)},
                 1 / (sight.pixel_size(b.depth) * std::max(b.full_width, 1.0f)),
                 seed_of(sight.frame, material),
                 brush == SOURCE_IMAGE || brush == SOURCE_PENCIL ? material.first_map + material.line_brush : NONE,
                 0});
        }
    }
    std::vector<Rect> rects;
    rects.reserve(segments.size());
    for (const InkSegment& segment : segments)
        rects.push_back(Rect::around(segment.from, segment.to, std::max(segment.radii.x, segment.radii.y) + INK_REACH));
    ink.cells = share(list_by_cell(rects, sight.data.size));
    ink.segments = share(std::move(segments));
}

}  // namespace ramptoon
