#include "motion_panels.h"

#include <QtWidgets>

#include "fields.h"

namespace studio {
namespace {

using ramptoon::LookText;

/// The first model that is not scenery, and the name under which the look is to speak of it.
std::optional<ramptoon::ModelValues> lead_model(const Session& session) {
    std::vector<ramptoon::ModelValues> models =
        session.stage() ? ramptoon::models_of(*session.stage()) : std::vector<ramptoon::ModelValues>();
    std::erase_if(models, [](const ramptoon::ModelValues& model) { return model.values.at("set").numbers[0] != 0; });
    if (models.size() == 1 && !session.text().has({"models", models[0].name})) models[0].name = "*";
    return models.empty() ? std::nullopt : std::optional(models[0]);
}

void set_clip(Session& session, const std::string& value) {
    std::optional<ramptoon::ModelValues> model = lead_model(session);
    if (!model) return;
    session.edit("Choose clip", [&](const LookText& text) {
        return value.empty() ? text.without({"models", model->name, "clip"})
                             : text.with({"models", model->name, "clip"}, value);
    });
    session.set_time(0);
}

}  // namespace

Timeline::Timeline(Session& session)
    : session_(session),
      clips_(new QComboBox),
      play_(new QToolButton),
      frames_(new QSlider(Qt::Horizontal)),
      counter_(new QLabel) {
    clips_->setObjectName("clips");
    clips_->setFixedWidth(220);
    frames_->setObjectName("frames");
    play_->setCheckable(true);
    play_->setText("Play");
    play_->setToolTip("Space");
    counter_->setMinimumWidth(70);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 4, 6, 4);
    for (QWidget* widget : std::initializer_list<QWidget*>{clips_, play_, frames_, counter_}) row->addWidget(widget);
    connect(&session, &Session::changed, this, &Timeline::refresh);
    connect(&session, &Session::picture_changed, this, &Timeline::show_time);
    connect(clips_, &QComboBox::activated, this, &Timeline::choose_clip);
    connect(frames_, &QSlider::valueChanged, this,
            [this](int frame) { session_.set_time(static_cast<double>(frame) / FPS); });
    connect(frames_, &QSlider::sliderPressed, this, [this] { play_->setChecked(false); });
    connect(play_, &QToolButton::toggled, this, [this](bool playing) {
        first_played_ = frames_->value();
        clock_.start();
        playing ? ticks_.start(1000 / FPS / 4) : ticks_.stop();
        session_.set_playing(playing);
    });
    connect(&ticks_, &QTimer::timeout, this, [this] {
        frames_->setValue(static_cast<int>((first_played_ + clock_.elapsed() * FPS / 1000) % (frames_->maximum() + 1)));
    });
}

void Timeline::toggle_play() { play_->click(); }

void Timeline::use_clip_file(const QString& file) { set_clip(session_, toml_path(session_, file)); }

void Timeline::choose_clip(int index) {
    if (index + 1 < clips_->count()) {
        if (!clips_->itemData(index).toBool()) set_clip(session_, index == 0 ? "" : toml_text(clips_->itemText(index)));
        return;
    }
    QString file = QFileDialog::getOpenFileName(this, "Choose a clip", {},
                                                "Clips (*.vrma *.glb *.gltf *.fbx *.vmd *.vpd *.bvh *.zip)");
    file.isEmpty() ? refresh() : use_clip_file(file);
}

void Timeline::refresh() {
    std::optional<ramptoon::ModelValues> model = lead_model(session_);
    setEnabled(model.has_value());
    if (!model || clips_->view()->isVisible()) return;
    QString chosen = model->values.contains("clip") ? qt(model->values.at("clip").text) : "";
    clips_->clear();
    clips_->addItem("No clip");
    for (const std::string& name : model->clips) clips_->addItem(qt(name));
    int index = chosen.isEmpty() ? 0 : clips_->findText(chosen);
    if (index < 0) clips_->addItem(QFileInfo(chosen).fileName(), true);
    clips_->setCurrentIndex(index < 0 ? clips_->count() - 1 : index);
    clips_->addItem("From a file…");
    frames_->setMaximum(session_.stage()->frame_count(FPS) - 1);
    if (frames_->maximum() == 0) play_->setChecked(false);
    play_->setEnabled(frames_->maximum() > 0);
    frames_->setEnabled(frames_->maximum() > 0);
    show_time();
}

void Timeline::show_time() {
    QSignalBlocker quiet(frames_);
    frames_->setValue(static_cast<int>(std::lround(session_.time() * FPS)));
    counter_->setText(QString("%1 / %2").arg(frames_->value()).arg(frames_->maximum()));
}

ExpressionPanel::ExpressionPanel(Session& session) : session_(session), form_(new QFormLayout(this)) {
    connect(&session, &Session::changed, this, &ExpressionPanel::refresh);
}

void ExpressionPanel::refresh() {
    std::optional<ramptoon::ModelValues> model = lead_model(session_);
    if (!model) return;
    if (!std::ranges::equal(names_, model->expressions, {}, {}, &std::pair<std::string, float>::first)) {
        while (form_->rowCount() > 0) form_->removeRow(0);
        names_.clear();
        sliders_.clear();
        if (model->expressions.empty()) form_->addRow(new QLabel("This model has no expressions."));
        for (const auto& expression : model->expressions) {
            QSlider* slider = sliders_.emplace_back(new QSlider(Qt::Horizontal));
            slider->setObjectName(qt(names_.emplace_back(expression.first)));
            slider->setRange(0, 100);
            auto* label = new QLabel(slider->objectName());
            label->setTextFormat(Qt::PlainText);
            label->setMaximumWidth(170);
            form_->addRow(label, slider);
            connect(slider, &QSlider::valueChanged, this, [this, name = expression.first](int percent) {
                ramptoon::KeyPath path{"models", lead_model(session_)->name, "expressions", name};
                session_.edit("Expression", [&](const LookText& text) {
                    return percent == 0 ? text.without(path) : text.with(path, toml_number(percent / 100.0));
                });
            });
        }
    }
    for (size_t i = 0; i < sliders_.size() && !session_.busy(); ++i) {
        QSignalBlocker quiet(sliders_[i]);
        sliders_[i]->setValue(static_cast<int>(std::lround(100 * model->expressions[i].second)));
    }
}

}  // namespace studio
