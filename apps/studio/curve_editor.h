#pragma once

#include <QWidget>

#include "convert.h"

namespace studio {

/// A ramp as a strip with colour stops, above its four curves.
class CurveEditor : public QWidget {
    Q_OBJECT

public:
    CurveEditor();

    /// `base` and `shade` are the colours that the strip shows it mixing.
    void show_ramp(const ramptoon::Ramp& ramp, const std::array<float, 3>& base, const std::array<float, 3>& shade);
    void set_marker(std::optional<float> position);
    void set_channel(int channel);
    void set_caption(const QString& caption) { caption_ = caption; }

    /// These change the selected key, or with none the whole ramp.
    void set_interpolation(ramptoon::Interpolation mode);
    void move_key(float position, float value);
    void set_stop_color(const QColor& color);
    /// Replaces the channel's curve with this many flat levels over the span in which it rises.
    void make_steps(int levels);

    [[nodiscard]] const ramptoon::Ramp& ramp() const { return ramp_; }
    [[nodiscard]] int channel() const { return channel_; }
    /// Null if there is none.
    [[nodiscard]] const ramptoon::Key* selected_key() const;
    [[nodiscard]] QPointF point_of(float position, float value) const;
    [[nodiscard]] QPointF stop_point(float position) const;

Q_SIGNALS:
    void edited();
    void selection_changed();
    void color_wanted(const QColor& current);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QRectF strip() const;
    [[nodiscard]] QRectF graph() const;
    [[nodiscard]] std::pair<float, float> place_of(QPointF point) const;
    [[nodiscard]] float value_at(int channel, float position) const;
    [[nodiscard]] QColor color_at(float position) const;
    bool select_at(QPointF point);
    size_t add_key(int channel, float position, float value);
    void shift_key(float position, std::optional<float> value, bool whole_step);
    void remove_key();
    void commit();
    void paint_strip(QPainter& painter) const;
    void paint_curve(QPainter& painter, int channel) const;

    ramptoon::Ramp ramp_;
    std::array<float, 3> base_{1, 1, 1};
    std::array<float, 3> shade_{};
    std::optional<float> marker_;
    QString caption_;
    float top_ = 1;  // the value at the top of the graph
    int channel_ = 3;
    std::vector<std::pair<int, size_t>> selected_;  // channel and index: one key, or a stop's three
    std::optional<QPointF> grip_;                   // from the cursor to the key that is being dragged
};

}  // namespace studio
