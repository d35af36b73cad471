#include "formats/fbx/curve.h"

#include <algorithm>

namespace ramptoon::fbx {
namespace {

using Key = Curve::Key;
using Shape = Curve::Shape;

// The bits of KeyAttrFlags.
constexpr int HOLDS = 0x2, CUBIC = 0x8, TAKES_NEXT = 0x100;
constexpr int TCB = 0x200, USER = 0x400, CLAMPED = 0x1000, EVEN = 0x2000, NO_OVERSHOOT = 0x4000;
constexpr int LEAVING_WEIGHT = 0x1000000, ARRIVING_WEIGHT = 0x2000000;

/// What a run of keys shares. Its floats are slopes and weights, or tension, continuity and bias.
struct KeyStyle {
    int flags = 0;
    std::array<float, 4> data{};
};

/// An ASCII file since 2012 gives each float's bits as an integer. Weights are packed into the bits of one, so none
/// may be read as a number, which would be tamed.
std::vector<float> style_data(const Record& saved, const Scene& scene) {
    Record record{saved.name, saved.fields, {}};
    Array* array = record.fields.empty() ? nullptr : std::get_if<Array>(&record.fields.front());
    if (array && array->type == 'f') {
        array->type = 'i';
    } else if (scene.document().is_binary || scene.document().version < 7200) {
        return record.numbers<float>(scene.source());
    }
    std::vector<float> data;
    for (int bits : record.numbers<int>(scene.source())) data.push_back(std::bit_cast<float>(bits));
    return data;
}

std::vector<KeyStyle> styles_of(const Object& curve, size_t keys, const Scene& scene) {
    const auto flags = curve["KeyAttrFlags"].numbers<int>(scene.source());
    const auto runs = curve["KeyAttrRefCount"].numbers<int>(scene.source());
    const std::vector<float> data = style_data(curve["KeyAttrDataFloat"], scene);
    std::vector<KeyStyle> styles;
    for (size_t run = 0; run < std::min(flags.size(), runs.size()); ++run) {
        KeyStyle style{flags[run]};
        if (data.size() >= 4 * run + 4) std::copy_n(&data[4 * run], 4, style.data.begin());
        styles.resize(std::min<size_t>(styles.size() + std::max(runs[run], 0), keys), style);
    }
    styles.resize(keys);
    return styles;
}

double slope_between(const Key& a, const Key& b) {
    return b.time > a.time ? (b.value - a.value) / (b.time - a.time) : 0;
}

/// The slopes with which an automatic key is reached and left. The file's own may be stale.
glm::dvec2 automatic_slopes(std::span<const Key> keys, size_t i, const KeyStyle& style) {
    const bool is_end = i == 0 || i + 1 == keys.size();
    const Key& before = keys[i == 0 ? i : i - 1];
    const Key& after = keys[i + 1 == keys.size() ? i : i + 1];
    const double across = slope_between(before, after);
    const double arriving = i == 0 ? across : slope_between(before, keys[i]);
    const double leaving = i + 1 == keys.size() ? across : slope_between(keys[i], after);
    if ((style.flags & TCB) != 0) {  // Kochanek and Bartels' spline
        const double loose = (1 - tamed(style.data[0])) / (is_end ? 1 : 2);
        const double continuity = tamed(style.data[1]);
        const double bias = tamed(style.data[2]);
        const double earlier = (1 + bias) * slope_between(before, keys[i]);
        const double later = (1 - bias) * slope_between(keys[i], after);
        return loose * glm::dvec2((1 - continuity) * earlier + (1 + continuity) * later,
                                  (1 + continuity) * earlier + (1 - continuity) * later);
    }
    double slope = across;
    if ((style.flags & EVEN) == 0 && !is_end && after.time > before.time)
        slope = (across + std::lerp(arriving, leaving, (keys[i].time - before.time) / (after.time - before.time))) / 2;
    if ((style.flags & CLAMPED) != 0 && (arriving == 0 || leaving == 0)) slope = 0;
    if ((style.flags & NO_OVERSHOOT) != 0) {
        const double steepest =
            is_end || arriving * leaving <= 0 ? 0 : 3 * std::min(std::abs(arriving), std::abs(leaving));
        slope = std::clamp(slope, -steepest, steepest);
    }
    return glm::dvec2(slope);
}

void shape_keys(std::span<Key> keys, std::span<const KeyStyle> styles) {
    auto is_automatic = [](const KeyStyle& style) { return (style.flags & CUBIC) != 0 && (style.flags & USER) == 0; };
    for (size_t i = 0; i + 1 < keys.size(); ++i) {
        const auto& [flags, data] = styles[i];
        Key& key = keys[i];
        key.slopes = glm::dvec2(slope_between(key, keys[i + 1]));
        if ((flags & HOLDS) != 0) {
            key.shape = (flags & TAKES_NEXT) != 0 ? Shape::ConstantNext : Shape::Constant;
            key.slopes = glm::dvec2(0);
        } else if ((flags & CUBIC) != 0) {
            key.shape = Shape::Cubic;
            key.slopes.x = is_automatic(styles[i]) ? automatic_slopes(keys, i, styles[i]).y : tamed(data[0]);
            key.slopes.y =
                is_automatic(styles[i + 1]) ? automatic_slopes(keys, i + 1, styles[i + 1]).x : tamed(data[1]);
            const auto weights = std::bit_cast<uint32_t>(data[2]);  // two of 16 bits, in ten thousandths
            if ((flags & LEAVING_WEIGHT) != 0) key.weights.x = std::min((weights & 0xffff) * 1e-4, 1.0);
            if ((flags & ARRIVING_WEIGHT) != 0) key.weights.y = std::min((weights >> 16) * 1e-4, 1.0);
        }
    }
}

double cubic_between(const Key& a, const Key& b, double share) {
    double t = share;
    if (a.weights != glm::dvec2(1.0 / 3)) t = bezier_parameter(a.weights.x, 1 - a.weights.y, share);
    const glm::dvec2 reach = a.slopes * a.weights * (b.time - a.time);
    const double s = 1 - t;
    return s * s * s * a.value + 3 * s * t * (s * (a.value + reach.x) + t * (b.value - reach.y)) + t * t * t * b.value;
}

}  // namespace

Curve::Curve(const Object& curve, const Scene& scene) {
    const auto times = curve["KeyTime"].numbers<int64_t>(scene.source());
    const auto values = curve["KeyValueFloat"].numbers<double>(scene.source());
    if (times.size() != values.size()) fail("damaged: a curve has {} times and {} values", times.size(), values.size());
    scene.source().spend(uint64_t{sizeof(Key)} * times.size());
    keys_.reserve(times.size());
    for (size_t i = 0; i < times.size(); ++i) {
        const double time = static_cast<double>(times[i]) / TICKS_A_SECOND;
        keys_.push_back({i > 0 ? std::max(time, keys_.back().time) : time, values[i]});
    }
    shape_keys(keys_, styles_of(curve, keys_.size(), scene));
    for (auto [name, way] : {std::pair("Pre-Extrapolation", &before_), std::pair("Post-Extrapolation", &after_)}) {
        const Record& type = curve[name]["Type"];
        const char letter = type.text().empty() ? static_cast<char>(type.integer()) : type.text().front();
        const double repeats = curve[name]["Repetition"].number();
        if (std::string_view("RMKA").find(letter) != std::string_view::npos)
            *way = {letter, repeats < 0 ? HUGE_VAL : repeats};
    }
}

double Curve::at(double time) const {
    return time < keys_.front().time  ? beyond(time, before_)
           : time > keys_.back().time ? beyond(time, after_)
                                      : within(time);
}

double Curve::within(double time) const {
    const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
    if (next == keys_.begin()) return keys_.front().value;
    const Key& key = *(next - 1);
    if (next == keys_.end() || key.shape == Shape::Constant || time == key.time) return key.value;
    if (key.shape == Shape::ConstantNext) return next->value;
    const double share = (time - key.time) / (next->time - key.time);
    return key.shape == Shape::Linear ? std::lerp(key.value, next->value, share) : cubic_between(key, *next, share);
}

double Curve::beyond(double time, const Extrapolation& way) const {
    const bool is_after = time > keys_.back().time;
    const Key& near = is_after ? keys_.back() : keys_.front();
    const Key& far = is_after ? keys_.front() : keys_.back();
    if (way.type == 'C' || near.time == far.time) return near.value;
    if (way.type == 'K') return near.value + (time - near.time) * (is_after ? (&near - 1)->slopes.y : near.slopes.x);
    const double rounds = std::min((time - near.time) / (near.time - far.time), way.repeats);
    const double round = std::ceil(rounds);  // counted from 1
    const double share = rounds - (round - 1);
    const bool runs_back = way.type == 'M' && std::fmod(round, 2) == 1;
    const double value = within(std::lerp(far.time, near.time, runs_back ? 1 - share : share));
    return way.type == 'A' ? value + round * (near.value - far.value) : value;
}

}  // namespace ramptoon::fbx
