#pragma once

#include <QDoubleSpinBox>

#include "scope.h"

namespace studio {

/// The widget for one parameter, which sets it through its scope.
struct Field {
    QWidget* widget;
    /// Shows a value without setting it. Null means that it has none.
    std::function<void(const ramptoon::Setting*)> show;
};

Field make_field(const Scope& scope, const ramptoon::Parameter& parameter);

/// It changes on Enter or on leaving it, shows no trailing zeros, and lets the wheel scroll past it.
QDoubleSpinBox* make_number_box(double least, double greatest);

/// A dialog that calls `preview` with each colour tried. On Cancel, the edits that this made are undone.
void choose_color(Session& session, QWidget* parent, const QColor& start,
                  const std::function<void(const QColor&)>& preview);

/// A file's path as the look is to name it.
std::string toml_path(const Session& session, const QString& file);

}  // namespace studio
