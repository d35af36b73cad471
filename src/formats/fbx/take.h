#pragma once

#include "formats/fbx/curve.h"

namespace ramptoon::fbx {

/// The curves of one animation stack, layer over layer. A Take with none gives each property's saved value.
class Take {
public:
    Take() = default;
    Take(const Object& stack, const Scene& scene);
    Take(Take&&) = default;  // a copy would point into this one's curves

    /// How one layer moves one property.
    struct Layered {
        size_t layer;
        std::array<const Curve*, 3> curves;  // null for a number that it holds at `held`
        dvec3 held;
    };
    using Stack = std::span<const Layered>;

    /// From the lowest layer up. Empty if the property is not animated.
    [[nodiscard]] Stack find(const Object& object, std::string_view property) const;

    /// A property's value, given its saved one.
    [[nodiscard]] dvec3 value(Stack stack, dvec3 saved, double time) const;
    [[nodiscard]] dvec3 scale(Stack stack, dvec3 saved, double time) const;
    [[nodiscard]] dquat rotation(Stack stack, dvec3 saved_degrees, ivec3 order, double time) const;

    /// The times at which to sample those properties, so that straight lines between them follow the curves.
    [[nodiscard]] std::vector<double> sample_times(std::span<const Stack> stacks) const;

    [[nodiscard]] double start() const { return start_; }
    [[nodiscard]] double stop() const { return stop_; }
    [[nodiscard]] bool is_empty() const { return animated_.empty(); }

private:
    struct Layer {
        bool adds;
        bool composes_rotations;  // and does not blend their angles
        bool multiplies_scales;
        double weight;
        const Curve* weight_curve;  // may be null

        [[nodiscard]] double weight_at(double time) const;
    };

    void read_layer(const Object& layer, const Scene& scene);
    void find_range(const Object& stack);

    ModelSource* source_ = nullptr;  // null if there are no curves
    std::map<const Object*, Curve> curves_;
    std::vector<Layer> layers_;
    std::map<const Object*, std::map<std::string_view, std::vector<Layered>>> animated_;
    double start_ = 0;
    double stop_ = 0;
    double frame_ = 1.0 / 30;  // seconds
};

}  // namespace ramptoon::fbx
