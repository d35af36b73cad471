// The ball in the viewport's corner that shows where the selected light comes from, and aims it.
#pragma once

#include <QPainter>

#include "session.h"

namespace studio {

/// The camera's right, up and back.
using Axes = std::array<std::array<float, 3>, 3>;

void paint_light_ball(QPainter& painter, const QRectF& box, Session& session, const Axes& axes);

/// Swings the light by so many degrees to the right of the picture and down it.
void swing_light(Session& session, const Axes& axes, QPointF degrees);

}  // namespace studio
