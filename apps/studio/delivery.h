// Making files: the Render dialog and the exports.
#pragma once

#include <QDialog>
#include <atomic>

#include "session.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QProgressBar;
class QSpinBox;

namespace studio {

class RenderDialog : public QDialog {
public:
    /// `save` saves the look if it must, since a command can only name a file, and says whether it is saved.
    RenderDialog(Session& session, ramptoon::Device device, const std::function<bool()>& save, QWidget* parent);
    ~RenderDialog() override { cancelled_ = true; }

    void reject() override;

private:
    enum Product { STILL, VIDEO, TURNTABLE, SHEET };

    [[nodiscard]] int frames() const;
    void choose_product();

    [[nodiscard]] QString command() const;
    void start();
    void finish(const QString& message);

    Session& session_;
    ramptoon::Device device_;
    QFormLayout* form_;
    QComboBox* product_;
    QSpinBox* width_;
    QSpinBox* height_;
    QSpinBox* count_;  // of frames, or of a sheet's directions
    QLineEdit* output_;
    QLabel* message_;
    QProgressBar* progress_;
    QPushButton* start_;
    QPushButton* close_;
    std::atomic<bool> cancelled_ = false;
    Worker worker_{[this](const QString& message) { finish(message); }};
};

/// Asks where to, exports, and reports what could not be carried.
void export_from(Session& session, ramptoon::Target target, QWidget* parent);

}  // namespace studio
