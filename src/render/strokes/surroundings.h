#pragma once

#include <optional>

#include "render/strokes/marks.h"

namespace ramptoon {

/// What lies over and behind a point of a line, and what follows from that.
struct Surroundings {
    float opacity = 1;   // of its own surface, and through those in front
    float gap = 0;       // pixels of depth to the surface behind it, or HUGE_FLOAT
    float openness = 1;  // from 0 where a fold has only just closed over itself
    float strength = 1;  // multiplies its width
    bool is_solid = true;
    bool is_outline = false;
    bool is_inner = false;
};

/// Looks round the points of one mark after another.
class Surveyor {
public:
    explicit Surveyor(const Sight& sight) : sight_(sight) {}

    void start(const Mark& mark);
    /// The line curves `bulge` pixels out from the point.
    [[nodiscard]] Surroundings survey(const Seen& seen, vec3 weights, vec2 inward, float bulge, Search& search);

private:
    /// The hidden side of a contour.
    struct Fold {
        float openness;
        float depth;  // metres
    };

    [[nodiscard]] Fold measure_fold() const;
    void judge_against(const Facet& behind, vec3 position, float pixel_size, Surroundings& around);
    [[nodiscard]] float brow_behind(float depth) const;

    const Sight& sight_;
    const Mark* mark_ = nullptr;
    std::optional<Fold> fold_;
    std::vector<Layer> layers_;
};

}  // namespace ramptoon
