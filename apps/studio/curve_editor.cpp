// What the mouse and the keys do to a ramp. curve_painting.cpp draws it.
#include "curve_editor.h"

#include <QMouseEvent>

namespace studio {
namespace {

using ramptoon::Curve;
using ramptoon::Key;

float rounded(double value) { return static_cast<float>(std::round(value * 1000) / 1000); }

}  // namespace

CurveEditor::CurveEditor() {
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(260, 150);
    setToolTip(
        "Double-click to add a key or a colour stop, or to recolour a stop.\nDrag to move it; with Alt, one half of a "
        "step. Right-click or Delete removes it.");
}

void CurveEditor::show_ramp(const ramptoon::Ramp& ramp, const std::array<float, 3>& base,
                            const std::array<float, 3>& shade) {
    base_ = base;
    shade_ = shade;
    update();
    if (grip_) return;
    ramp_ = ramp;
    if (std::ranges::any_of(selected_, [&](auto key) { return key.second >= ramp_.curves.at(key.first).size(); }))
        selected_.clear();
    top_ = 1;
    for (const Curve& curve : ramp_.curves) {
        for (const Key& key : curve) top_ = std::max(top_, key.value);
    }
    Q_EMIT selection_changed();
}

void CurveEditor::set_marker(std::optional<float> position) {
    marker_ = position;
    update();
}

void CurveEditor::set_channel(int channel) {
    channel_ = channel;
    selected_.clear();
    update();
    Q_EMIT selection_changed();
}

const Key* CurveEditor::selected_key() const {
    return selected_.empty() ? nullptr : &ramp_.curves.at(selected_[0].first)[selected_[0].second];
}

void CurveEditor::commit() {
    update();
    Q_EMIT edited();
}

bool CurveEditor::select_at(QPointF point) {
    selected_.clear();
    bool on_strip = point.y() < graph().top() - 7;
    double nearest = 10;
    for (int channel = 0; channel < (on_strip ? 3 : 4); ++channel) {
        for (size_t i = 0; const Key& key : ramp_.curves.at(channel)) {
            // A step's two stops stand side by side.
            double side = i > 0 && (&key - 1)->position == key.position ? 0.01 : 0;
            double distance =
                on_strip ? std::abs(stop_point(key.position).x() + side - point.x())
                         : QLineF(point_of(key.position, key.value), point).length() + (channel == channel_ ? 0 : 3);
            if (distance < nearest) selected_.clear();
            if (distance < nearest || (on_strip && distance == nearest)) selected_.emplace_back(channel, i);
            nearest = std::min(nearest, distance);
            ++i;
        }
    }
    if (!on_strip && !selected_.empty()) channel_ = selected_[0].first;
    update();
    Q_EMIT selection_changed();
    return !selected_.empty();
}

size_t CurveEditor::add_key(int channel, float position, float value) {
    Curve& curve = ramp_.curves.at(channel);
    // An empty curve is 1 everywhere, and one key alone would change all of it.
    if (curve.empty()) curve = {{0, 1}, {1, 1}};
    auto added = curve.insert(std::ranges::upper_bound(curve, position, {}, &Key::position), {position, value});
    return added - curve.begin();
}

void CurveEditor::shift_key(float position, std::optional<float> value, bool whole_step) {
    float least = 0;
    float greatest = 1;
    std::vector<Key*> moving;
    for (auto [channel, index] : selected_) {
        Curve& curve = ramp_.curves.at(channel);
        if (value) curve[index].value = std::clamp(*value, 0.0f, channel == 3 ? 1 : 1000.0f);
        for (size_t i = 0; i < curve.size(); ++i) {
            if (i == index || (whole_step && curve[i].position == curve[index].position)) {
                moving.push_back(&curve[i]);
            } else {
                i < index ? least = std::max(least, curve[i].position)
                          : greatest = std::min(greatest, curve[i].position);
            }
        }
    }
    for (Key* key : moving) key->position = std::clamp(position, least, greatest);
    commit();
}

void CurveEditor::move_key(float position, float value) {
    shift_key(position, selected_.size() == 1 ? std::optional(value) : std::nullopt, true);
}

void CurveEditor::remove_key() {
    for (auto [channel, index] : std::exchange(selected_, {}))
        ramp_.curves.at(channel).erase(ramp_.curves.at(channel).begin() + static_cast<ptrdiff_t>(index));
    commit();
}

void CurveEditor::set_interpolation(ramptoon::Interpolation mode) {
    for (auto [channel, index] : selected_)
        ramp_.curves.at(channel)[index].mode = mode == ramp_.interpolation ? std::nullopt : std::optional(mode);
    if (selected_.empty()) {
        ramp_.interpolation = mode;
        for (Curve& curve : ramp_.curves) std::ranges::for_each(curve, [](Key& key) { key.mode.reset(); });
    }
    commit();
}

void CurveEditor::set_stop_color(const QColor& color) {
    if (selected_.empty()) return;
    float position = selected_key()->position;
    for (int channel = 0; float srgb : {color.redF(), color.greenF(), color.blueF()}) {
        if (std::ranges::count(selected_, channel, &std::pair<int, size_t>::first) == 0)
            selected_.emplace_back(channel, add_key(channel, position, 0));
        ramp_.curves.at(channel)[std::ranges::find(selected_, channel, &std::pair<int, size_t>::first)->second].value =
            decoded(std::round(srgb * 255) / 255);
        ++channel;
    }
    commit();
}

void CurveEditor::make_steps(int levels) {
    Curve& curve = ramp_.curves.at(channel_);
    Key first = curve.size() < 2 ? Key{0.5, 0} : curve.front();
    Key last = curve.size() < 2 ? Key{0.5, 1} : curve.back();
    float middle = (first.position + last.position) / 2;
    float width = std::min(std::max(last.position - first.position, 0.14f * static_cast<float>(levels - 1)), 1.0f);
    auto level = [&](int i) {
        return rounded(std::lerp(first.value, last.value, static_cast<float>(i) / static_cast<float>(levels - 1)));
    };
    curve.clear();
    for (int i = 1; i < levels; ++i) {
        float position = std::clamp(rounded(middle + width * ((i - 0.5) / (levels - 1) - 0.5)), 0.0f, 1.0f);
        curve.insert(curve.end(), {{position, level(i - 1)}, {position, level(i)}});
    }
    selected_.clear();
    commit();
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
    if (!select_at(event->position())) return;
    if (event->button() == Qt::RightButton) return remove_key();
    grip_ = point_of(selected_key()->position, selected_key()->value) - event->position();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
    if (!grip_ || selected_.empty()) return;
    QPointF point = event->position() + *grip_;
    bool is_stop = selected_.size() > 1 || point.y() - event->position().y() > 12;
    auto [position, value] = place_of(point);
    // It keeps its value until the cursor has clearly left it, so that a sideways drag is only that.
    bool level = std::abs(point.y() - point_of(0, selected_key()->value).y()) < 4;
    shift_key(rounded(position), is_stop || level ? std::nullopt : std::optional(rounded(value)),
              !event->modifiers().testFlag(Qt::AltModifier));
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    grip_.reset();
    Q_EMIT selection_changed();
}

void CurveEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    bool on_strip = event->position().y() < graph().top() - 7;
    auto [position, value] = place_of(event->position());
    position = std::clamp(rounded(position), 0.0f, 1.0f);
    if (!select_at(event->position())) {
        for (int channel : on_strip ? std::vector{0, 1, 2} : std::vector{channel_}) {
            selected_.emplace_back(channel,
                                   add_key(channel, position,
                                           on_strip ? value_at(channel, position)
                                                    : std::clamp(rounded(value), 0.0f, channel == 3 ? 1 : top_)));
        }
        commit();
    }
    if (on_strip && selected_key()) Q_EMIT color_wanted(color_at(selected_key()->position));
}

void CurveEditor::keyPressEvent(QKeyEvent* event) {
    static const std::map<int, QPointF> NUDGES{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, 1}}, {Qt::Key_Down, {0, -1}}};
    const Key* key = selected_key();
    if (key && (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace)) return remove_key();
    if (!key || !NUDGES.contains(event->key())) return QWidget::keyPressEvent(event);
    move_key(rounded(key->position + 0.005 * NUDGES.at(event->key()).x()),
             rounded(key->value + 0.01 * NUDGES.at(event->key()).y()));
}

}  // namespace studio
