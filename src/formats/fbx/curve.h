#pragma once

#include "formats/fbx/objects.h"

namespace ramptoon::fbx {

/// The file's times are in ticks.
constexpr double TICKS_A_SECOND = 46'186'158'000;

/// One number over time.
class Curve {
public:
    enum class Shape { Constant, ConstantNext, Linear, Cubic };

    /// With what follows it, up to the next.
    struct Key {
        double time;
        double value;
        Shape shape = Shape::Linear;
        glm::dvec2 slopes{0};         // leaving this key, and arriving at the next
        glm::dvec2 weights{1.0 / 3};  // how far each of those reaches, as a share of the time between
    };

    Curve(const Object& curve, const Scene& scene);

    /// It must have keys.
    [[nodiscard]] double at(double time) const;
    [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

private:
    struct Extrapolation {
        char type = 'C';  // Constant, Repeat, Mirror, Keep the slope, or repeat and Accumulate
        double repeats = 0;
    };

    [[nodiscard]] double within(double time) const;
    [[nodiscard]] double beyond(double time, const Extrapolation& way) const;

    std::vector<Key> keys_;
    Extrapolation before_;
    Extrapolation after_;
};

}  // namespace ramptoon::fbx
