#include "light_ball.h"

#include <QGuiApplication>
#include <QPalette>
#include <QQuaternion>

#include "scope.h"

namespace studio {
namespace {

/// The selected light as the camera sees it. A point light swings about the origin.
struct Aim {
    Aim(const ramptoon::Values& light, const Axes& axes) : is_point(light.at("type").text == "point") {
        auto vector = [](std::span<const float> v) { return QVector3D(v[0], v[1], v[2]); };
        if (light.at("space").text == "world")
            to_space = QQuaternion::fromAxes(vector(axes[0]), vector(axes[1]), vector(axes[2]));
        seen = to_space.inverted() * vector(light.at(key()).numbers);
    }
    [[nodiscard]] std::string key() const { return is_point ? "position" : "direction"; }

    bool is_point;
    QQuaternion to_space;
    QVector3D seen;
};

}  // namespace

void paint_light_ball(QPainter& painter, const QRectF& box, Session& session, const Axes& axes) {
    std::vector<ramptoon::Values> lights = Scope(session, ramptoon::Table::Light).values();
    if (lights.empty()) return;
    QVector3D towards = Aim(lights[0], axes).seen.normalized();
    QPointF spot = box.center() + QPointF(towards.x(), -towards.y()) * (box.width() / 2);
    QColor color = color_of(lights[0].at("color").numbers);
    QRadialGradient glow(spot, box.width() * (0.5 + 0.35 * towards.z()));
    glow.setStops({{0, color}, {0.7, color.darker(130)}, {1, QColor(0x2a2c34)}});
    painter.setBrush(glow);
    painter.setPen(QColor(0x17181c));
    painter.drawEllipse(box);
    QColor accent = QGuiApplication::palette().highlight().color();
    painter.setPen(QPen(accent, 2));
    painter.setBrush(towards.z() >= 0 ? QBrush(accent) : QBrush());
    painter.drawEllipse(spot, 5, 5);
    painter.setPen(Qt::white);
    painter.drawText(box.translated(0, box.height() + 4).adjusted(-16, 0, 16, 0), Qt::AlignHCenter,
                     session.selected_light());
}

void swing_light(Session& session, const Axes& axes, QPointF degrees) {
    Scope scope(session, ramptoon::Table::Light);
    std::vector<ramptoon::Values> lights = scope.values();
    if (lights.empty()) return;
    Aim aim(lights[0], axes);
    QVector3D v = aim.seen;
    double yaw = std::atan2(v.x(), v.z()) + qDegreesToRadians(degrees.x());
    double pitch =
        std::clamp(std::atan2(v.y(), std::hypot(v.x(), v.z())) - qDegreesToRadians(degrees.y()), -1.55, 1.55);
    QVector3D moved =
        aim.to_space *
        QVector3D(static_cast<float>(std::sin(yaw) * std::cos(pitch)), static_cast<float>(std::sin(pitch)),
                  static_cast<float>(std::cos(yaw) * std::cos(pitch))) *
        v.length();
    auto rounded = [](float x) { return std::round(x * 1000) / 1000; };
    scope.set(aim.key(), toml_vector(rounded(moved.x()), rounded(moved.y()), rounded(moved.z())));
}

}  // namespace studio
