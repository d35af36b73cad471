// Where the parts of a CurveEditor lie, and how they are drawn.
#include <QPainter>
#include <QPainterPath>

#include "curve_editor.h"

namespace studio {
namespace {

const std::array<QColor, 4> CHANNEL_COLORS{QColor(0xf2777a), QColor(0x8fd694), QColor(0x79a8f5), QColor(0xf0f0f0)};

}  // namespace

QRectF CurveEditor::strip() const { return {12, 4, width() - 24.0, 30}; }
QRectF CurveEditor::graph() const { return {12, 62, width() - 24.0, height() - 84.0}; }

QPointF CurveEditor::point_of(float position, float value) const {
    return {graph().left() + position * graph().width(), graph().bottom() - value / top_ * graph().height()};
}
QPointF CurveEditor::stop_point(float position) const { return {point_of(position, 0).x(), strip().bottom() + 10}; }

std::pair<float, float> CurveEditor::place_of(QPointF point) const {
    return {(point.x() - graph().left()) / graph().width(), (graph().bottom() - point.y()) / graph().height() * top_};
}

float CurveEditor::value_at(int channel, float position) const {
    return ramptoon::evaluate(ramp_.curves.at(channel), ramp_.interpolation, position);
}
QColor CurveEditor::color_at(float position) const {
    return color_of(std::array{value_at(0, position), value_at(1, position), value_at(2, position)});
}

void CurveEditor::paint_strip(QPainter& painter) const {
    QImage colors(static_cast<int>(strip().width() * devicePixelRatioF()), 1, QImage::Format_RGB32);
    for (int x = 0; x < colors.width(); ++x) {
        std::array<float, 4> mixed = ramp_.at((static_cast<float>(x) + 0.5f) / static_cast<float>(colors.width()));
        for (size_t c = 0; c < 3; ++c) mixed.at(c) *= std::lerp(shade_.at(c), base_.at(c), mixed[3]);
        colors.setPixelColor(x, 0, color_of(mixed));
    }
    painter.drawImage(strip(), colors);
    for (int channel = 0; channel < 3; ++channel) {
        for (const ramptoon::Key& key : ramp_.curves.at(channel)) {
            bool selected = selected_.size() > 1 && selected_key()->position == key.position;
            painter.setPen(QPen(selected ? palette().highlight().color() : QColor(0x101114), selected ? 2 : 1));
            painter.setBrush(color_at(key.position));
            painter.drawPolygon(
                QPolygonF({{0, -9}, {6, -3}, {6, 7}, {-6, 7}, {-6, -3}}).translated(stop_point(key.position)));
        }
    }
}

void CurveEditor::paint_curve(QPainter& painter, int channel) const {
    QColor color = CHANNEL_COLORS.at(channel);
    color.setAlphaF(channel == channel_ ? 1 : 0.45f);
    QPainterPath path(point_of(0, value_at(channel, 0)));
    for (int x = 1; x <= 2 * width(); ++x) {
        float u = static_cast<float>(x) / static_cast<float>(2 * width());
        path.lineTo(point_of(u, std::clamp(value_at(channel, u), -0.04f, top_ * 1.04f)));
    }
    painter.strokePath(path, QPen(color, channel == channel_ ? 2 : 1.2));
    for (size_t i = 0; const ramptoon::Key& key : ramp_.curves.at(channel)) {
        bool selected = std::ranges::count(selected_, std::pair(channel, i++)) > 0;
        painter.setPen(QColor(0x101114));
        painter.setBrush(selected ? palette().highlight().color() : color);
        double radius = selected ? 6 : channel == channel_ ? 5 : 3;
        painter.drawEllipse(point_of(key.position, key.value), radius, radius);
    }
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(graph(), palette().base());
    for (int i = 0; i <= 4; ++i) {
        float share = static_cast<float>(i) / 4;
        painter.setPen(QColor(i == 2 ? 0x4a4d58 : 0x30323a));
        painter.drawLine(point_of(share, 0), point_of(share, top_));
        painter.drawLine(point_of(0, share), point_of(1, share));
    }
    painter.setPen(palette().placeholderText().color());
    QRectF captions(graph().left(), graph().bottom() + 6, graph().width(), 16);
    painter.drawText(captions, Qt::AlignLeft, "0  dark side");
    painter.drawText(captions, Qt::AlignHCenter, "0.5");
    painter.drawText(captions, Qt::AlignRight, "lit side  1");
    painter.drawText(graph().adjusted(6, 6, -6, -6), Qt::AlignRight | Qt::AlignBottom, caption_);
    painter.setRenderHint(QPainter::Antialiasing);
    paint_strip(painter);
    for (int step = 1; step <= 4; ++step) paint_curve(painter, (channel_ + step) % 4);
    if (!marker_) return;
    painter.setPen(QPen(palette().highlight(), 1.5, Qt::DashLine));
    painter.drawLine(QPointF(point_of(*marker_, 0).x(), strip().top()), point_of(*marker_, 0));
}

}  // namespace studio
