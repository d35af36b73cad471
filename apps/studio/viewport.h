#pragma once

#include <QWidget>

#include "session.h"

namespace studio {

/// The picture, and the mouse's ways of moving the camera, aiming a light and picking a material.
class Viewport : public QWidget {
    Q_OBJECT

public:
    explicit Viewport(Session& session);

    void set_device(ramptoon::Device device);
    void set_pass(ramptoon::Pass pass);
    /// Shows the base look on the left of a line that can be dragged.
    void set_comparing(bool comparing);
    /// Undoes the zoom and the pan.
    void frame_subject();

    [[nodiscard]] ramptoon::Device device() const { return device_; }
    [[nodiscard]] const QImage& picture() const { return picture_; }
    /// Whether that is the whole-size picture of the look as it now is.
    [[nodiscard]] bool settled() const;

Q_SIGNALS:
    void drawn(const QString& how);
    /// Where the pixel under the cursor falls on the diffuse, key, fill and kick ramps. Empty off the model.
    void hovered(const QList<float>& coordinates);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Drag { None, Click, Orbit, Pan, Light, Divider };

    void invalidate();
    [[nodiscard]] ramptoon::View view_at(QSize pixels) const;
    void draw();
    void probe();
    void answer_cursor();
    ramptoon::Renderer& renderer(ramptoon::Device device);
    [[nodiscard]] QRectF light_ball() const;
    [[nodiscard]] float camera(const char* key) const;
    void move_camera(const QString& title, const std::map<std::string, double>& values);

    Session& session_;
    ramptoon::Device device_ = ramptoon::Device::Auto;
    ramptoon::Pass pass_ = ramptoon::Pass::Picture;
    std::optional<double> divider_;  // as a share of the width

    QImage picture_;
    QImage before_;
    std::array<std::array<float, 3>, 3> axes_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    uint64_t version_ = 1;  // of what there is to show
    uint64_t sharp_version_ = 0;
    double scale_ = 1;  // at which a picture is quick enough to follow a drag
    QTimer rest_;

    std::vector<ramptoon::Picture> probes_;  // the passes Id, Ramp and LightData
    uint64_t probed_version_ = 0;
    std::optional<QPointF> cursor_;
    std::optional<std::pair<QPointF, bool>> click_;  // that waits for those, and whether it adds to the selection

    Drag drag_ = Drag::None;
    QPointF last_;

    std::optional<std::pair<ramptoon::Device, ramptoon::Renderer>> renderer_;  // the worker's alone
    Worker worker_{[this](const QString& message) { Q_EMIT session_.problem(message); }};
};

}  // namespace studio
