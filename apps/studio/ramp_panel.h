#pragma once

#include "curve_editor.h"
#include "scope.h"

class QButtonGroup;
class QComboBox;
class QDoubleSpinBox;
class QHBoxLayout;

class QListWidget;

namespace studio {

/// One ramp of the selected materials in a CurveEditor, beside the atlas to choose it from.
class RampPanel : public QWidget {
public:
    explicit RampPanel(Session& session);

    void mark(const QList<float>& coordinates);
    /// Adds a file's ramps to the look, and gives the first to the selected materials.
    void import_file(const QString& file);

private:
    QHBoxLayout* make_controls();
    [[nodiscard]] const ramptoon::Parameter& slot() const;
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string unused_name(const ramptoon::LookText& text, const std::string& wanted) const;
    [[nodiscard]] ramptoon::LookText with_ramp(ramptoon::LookText text, const std::string& name,
                                               const ramptoon::Ramp& ramp) const;
    void store_edit();
    void refresh();
    void refresh_atlas();
    void refresh_key();

    Scope scope_;
    CurveEditor* curves_ = new CurveEditor;
    QComboBox* slots_;
    QListWidget* atlas_;

    QButtonGroup* channels_;
    QComboBox* interpolation_;
    QDoubleSpinBox* position_;
    QDoubleSpinBox* value_;
    std::string name_;                    // of the ramp that is shown; empty if it is not in the atlas
    std::vector<ramptoon::Ramp> listed_;  // that the atlas's icons show
};

}  // namespace studio
