#pragma once

#include <QElapsedTimer>
#include <QWidget>

#include "session.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QSlider;
class QToolButton;

namespace studio {

/// The choice of clip, and where in it the picture is.
class Timeline : public QWidget {
public:
    static constexpr int FPS = 24;

    explicit Timeline(Session& session);
    void toggle_play();
    void use_clip_file(const QString& file);

private:
    void choose_clip(int index);
    void refresh();
    void show_time();

    Session& session_;
    QComboBox* clips_;
    QToolButton* play_;
    QSlider* frames_;
    QLabel* counter_;
    QTimer ticks_;
    QElapsedTimer clock_;
    int first_played_ = 0;
};

/// A slider for each expression of the first model.
class ExpressionPanel : public QWidget {
public:
    explicit ExpressionPanel(Session& session);

private:
    void refresh();

    Session& session_;
    QFormLayout* form_;
    std::vector<std::string> names_{""};
    std::vector<QSlider*> sliders_;
};

}  // namespace studio
