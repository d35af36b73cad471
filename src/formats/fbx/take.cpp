#include "formats/fbx/take.h"

#include <algorithm>

namespace ramptoon::fbx {
namespace {

double frame_rate(const Properties& settings) {
    // By TimeMode. The default and the custom rate are 0.
    constexpr std::array<double, 19> RATES{0,  120, 100, 60,     50, 48, 30, 30,    29.97, 29.97,
                                           25, 24,  0,   23.976, 0,  96, 72, 59.94, 119.88};
    const double rate = RATES.at(std::clamp<int64_t>(settings.integer("TimeMode"), 0, RATES.size() - 1));
    const double custom = settings.number("CustomFrameRate");
    return rate > 0 ? rate : custom >= 1 && custom <= 240 ? custom : 30;
}

dvec3 sampled(const Take::Layered& layered, double time) {
    dvec3 value = layered.held;
    for (int i = 0; i < 3; ++i) {
        if (const Curve* curve = layered.curves.at(i)) value[i] = tamed(curve->at(time));
    }
    return value;
}

}  // namespace

Take::Take(const Object& stack, const Scene& scene)
    : source_(&scene.source()), frame_(1 / frame_rate(scene.settings())) {
    const std::vector<const Object*> layers = stack.sources_that_are("AnimationLayer");
    auto is_solo = [](const Object* layer) { return layer->properties.integer("Solo") != 0; };
    const bool has_solo = std::ranges::any_of(layers, is_solo);
    for (const Object* layer : layers) {
        if (layer->properties.integer("Mute") == 0 && (!has_solo || is_solo(layer) || layer == layers.front()))
            read_layer(*layer, scene);
    }
    find_range(stack);
}

void Take::read_layer(const Object& layer, const Scene& scene) {
    const Properties& properties = layer.properties;
    layers_.push_back({properties.integer("BlendMode") == 0 && !layers_.empty(),
                       properties.integer("RotationAccumulationMode") == 0,
                       properties.integer("ScaleAccumulationMode") == 0, properties.number("Weight", 100), nullptr});
    scene.source().spend(uint64_t{64} * layer.sources.size());
    for (const auto& [node, layer_property] : layer.sources) {
        if (!node->is("AnimationCurveNode")) continue;
        scene.source().spend(uint64_t{256} * (node->sources.size() + node->destinations.size()));
        std::array<const Curve*, 3> curves{};
        for (const auto& [curve, channel] : node->sources) {
            if (!curve->is("AnimationCurve")) continue;
            const Curve& read = curves_.try_emplace(curve, *curve, scene).first->second;
            if (!read.keys().empty()) curves.at(channel == "d|Y" ? 1 : channel == "d|Z" ? 2 : 0) = &read;
        }
        for (const auto& [object, property] : node->destinations) {
            if (object == &layer && property == "Weight") layers_.back().weight_curve = curves[0];
            if (property.empty() || object == &layer) continue;
            dvec3 held = object->properties.vector(property, dvec3(property == "Lcl Scaling" ? 1 : 0));
            for (int i = 0; const char* channel : {"d|X", "d|Y", "d|Z"}) {
                if (node->properties.own().contains(channel)) held[i] = node->properties.number(channel);
                ++i;
            }
            std::vector<Layered>& stack = animated_[object][property];
            constexpr size_t MOST_LAYERS = 64;
            if (stack.size() >= MOST_LAYERS)
                fail(ErrorKind::OverLimit, "a take has more than the limit of {} layers", MOST_LAYERS);
            if (stack.empty() || stack.back().layer + 1 < layers_.size())
                stack.push_back({layers_.size() - 1, curves, held});
        }
    }
}

/// A take states its range, or else has that of its keys.
void Take::find_range(const Object& stack) {
    auto seconds = [&](std::string_view name) {
        return static_cast<double>(stack.properties.integer(name)) / TICKS_A_SECOND;
    };
    start_ = seconds("LocalStart");
    stop_ = seconds("LocalStop");
    if (stop_ > start_) return;
    start_ = HUGE_VAL;
    stop_ = -HUGE_VAL;
    for (const auto& [object, curve] : curves_) {
        if (curve.keys().empty()) continue;
        start_ = std::min(start_, curve.keys().front().time);
        stop_ = std::max(stop_, curve.keys().back().time);
    }
    if (stop_ < start_) start_ = stop_ = 0;
}

Take::Stack Take::find(const Object& object, std::string_view property) const {
    auto properties = animated_.find(&object);
    if (properties == animated_.end()) return {};
    auto found = properties->second.find(property);
    return found == properties->second.end() ? Stack() : found->second;
}

double Take::Layer::weight_at(double time) const {
    return std::clamp(tamed(weight_curve ? weight_curve->at(time) : weight) / 100, 0.0, 1.0);
}

dvec3 Take::value(Stack stack, dvec3 saved, double time) const {
    for (const Layered& layered : stack) {
        const Layer& layer = layers_[layered.layer];
        const double weight = layered.layer == 0 ? 1 : layer.weight_at(time);
        saved = sampled(layered, time) * weight + saved * (layer.adds ? 1 : 1 - weight);
    }
    return saved;
}

dvec3 Take::scale(Stack stack, dvec3 saved, double time) const {
    auto power = [](dvec3 base, double exponent) {
        return glm::sign(base) * glm::pow(glm::abs(base), dvec3(exponent));
    };
    for (const Layered& layered : stack) {
        const Layer& layer = layers_[layered.layer];
        const double weight = layer.weight_at(time);
        if (layered.layer == 0 || !layer.multiplies_scales) {
            saved = value({&layered, 1}, saved, time);
        } else if (weight > 0) {
            saved = power(sampled(layered, time), weight) * (layer.adds   ? saved
                                                             : weight < 1 ? power(saved, 1 - weight)
                                                                          : dvec3(1));
        }
    }
    return saved;
}

dquat Take::rotation(Stack stack, dvec3 saved_degrees, ivec3 order, double time) const {
    auto turn_by = [&](dvec3 degrees) { return from_euler(glm::radians(degrees), order); };
    dvec3 degrees = saved_degrees;
    for (const Layered& layered : stack) {
        const Layer& layer = layers_[layered.layer];
        if (layered.layer == 0 || !layer.composes_rotations) {
            degrees = value({&layered, 1}, degrees, time);
            continue;
        }
        const dquat below = turn_by(degrees);
        const dquat own = turn_by(sampled(layered, time));
        degrees =
            glm::degrees(euler_of(glm::slerp(below, layer.adds ? below * own : own, layer.weight_at(time)), order));
    }
    return turn_by(degrees);
}

std::vector<double> Take::sample_times(std::span<const Stack> stacks) const {
    constexpr double INSTANT = 1e-3;  // of a frame, in which a step is taken
    std::vector<double> keyed{start_, stop_};
    bool is_constant = true;
    auto add_keys = [&](const Curve* curve) {
        if (!curve) return;
        const std::vector<Curve::Key>& keys = curve->keys();
        source_->spend(sizeof(double) * (keys.size() + keyed.size()));
        auto is_flat = [&](const Curve::Key& key) { return key.value == keys[0].value && key.slopes == glm::dvec2(0); };
        if (std::ranges::all_of(keys, is_flat)) return;
        is_constant = false;
        const auto earlier = static_cast<ptrdiff_t>(keyed.size());
        auto add = [&](double time) { keyed.push_back(std::clamp(time, start_, stop_)); };
        for (size_t i = 0; i < keys.size(); ++i) {
            if (i > 0 && keys[i - 1].shape == Curve::Shape::Constant)
                add(std::max(keys[i].time - INSTANT * frame_, keys[i - 1].time));
            add(keys[i].time);
            if (keys[i].shape == Curve::Shape::ConstantNext)
                add(std::min(keys[i].time + INSTANT * frame_, keys[i + 1].time));
        }
        std::inplace_merge(keyed.begin(), keyed.begin() + earlier, keyed.end());
        keyed.erase(std::unique(keyed.begin(), keyed.end()), keyed.end());
    };
    for (Stack stack : stacks) {
        for (const Layered& layered : stack) {
            std::ranges::for_each(layered.curves, add_keys);
            add_keys(layers_[layered.layer].weight_curve);
        }
    }
    if (is_constant) return {start_};
    // A key on every frame was sampled from something else, and needs nothing between. Other gaps get half frames.
    std::vector<double> times{start_};
    for (double next : keyed) {
        const double last = times.back();
        const auto steps = static_cast<int>(next - last < 1.5 * frame_ ? 1 : std::round(2 * (next - last) / frame_));
        for (int step = 1; step <= steps && next > last; ++step)
            times.push_back(std::lerp(last, next, step * 1.0 / steps));
    }
    source_->spend(uint64_t{32} * times.size());  // for the work of sampling at each, too
    return times;
}

}  // namespace ramptoon::fbx
