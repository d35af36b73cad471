#include "ramp_panel.h"

#include <QtWidgets>

#include "fields.h"

namespace studio {
namespace {

using ramptoon::Kind;
using ramptoon::LookText;

/// As in Viewport::hovered, and then the one that it cannot place.
const std::array<std::string_view, 5> SLOTS{"diffuse_ramp", "key_ramp", "fill_ramp", "kick_ramp", "specular_ramp"};

QIcon ball_icon(const ramptoon::Ramp& ramp, bool specular) {
    constexpr int SIDE = 72;
    std::array<QRgb, 256> colors{};
    for (size_t i = 0; i < colors.size(); ++i) {
        std::array<float, 4> v = ramp.at(static_cast<float>(i) / 255);
        for (size_t c = 0; c < 3; ++c)
            v.at(c) = specular ? 0.8f * v.at(c) + std::array{0.06f, 0.1f, 0.22f}.at(c)
                               : v.at(c) * std::lerp(std::array{0.24f, 0.17f, 0.28f}.at(c),
                                                     std::array{0.95f, 0.8f, 0.68f}.at(c), v[3]);
        colors.at(i) = color_of(v).rgb();
    }
    QImage image(SIDE, SIDE, QImage::Format_ARGB32);
    for (int i = 0; i < SIDE * SIDE; ++i) {
        QPoint at(i % SIDE, i / SIDE);
        QVector2D p = QVector2D(QPointF(at) + QPointF(0.5, 0.5)) * (2.0f / SIDE) - QVector2D(1, 1);
        float cosine =
            QVector3D::dotProduct({p, std::sqrt(std::max(1 - p.lengthSquared(), 0.0f))},
                                  specular ? QVector3D(-0.3f, -0.3f, 0.905f) : QVector3D(-0.7f, -0.5f, 0.51f));
        float u = specular ? std::pow(std::max(cosine, 0.0f), 14.0f) : cosine / 2 + 0.5f;
        image.setPixel(at, p.length() > 1 ? 0 : colors.at(std::clamp(static_cast<int>(255 * u), 0, 255)));
    }
    return QPixmap::fromImage(image);
}

std::array<float, 3> color_in(const ramptoon::Values& values, const std::string& key) {
    const std::vector<float>& n = values.at(key).numbers;
    return {n[0], n[1], n[2]};
}

}  // namespace

RampPanel::RampPanel(Session& session)
    : scope_(session, ramptoon::Table::Material),
      slots_(new QComboBox),
      atlas_(new QListWidget),
      channels_(new QButtonGroup(this)),
      interpolation_(new QComboBox),
      position_(make_number_box(0, 1)),
      value_(make_number_box(0, 1000)) {
    for (std::string_view name : SLOTS) slots_->addItem(title_of(name));
    atlas_->setObjectName("atlas");
    atlas_->setIconSize({26, 26});
    atlas_->setFixedWidth(220);
    atlas_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(6, 6, 6, 6);
    grid->addWidget(slots_, 0, 0);
    grid->addWidget(atlas_, 1, 0);
    grid->addLayout(make_controls(), 0, 1);
    grid->addWidget(curves_, 1, 1);
    grid->setColumnStretch(1, 1);

    connect(&session, &Session::changed, this, &RampPanel::refresh);
    connect(slots_, &QComboBox::activated, this, &RampPanel::refresh);
    connect(curves_, &CurveEditor::edited, this, &RampPanel::store_edit);
    connect(curves_, &CurveEditor::selection_changed, this, &RampPanel::refresh_key);
    connect(curves_, &CurveEditor::color_wanted, this, [this](const QColor& current) {
        choose_color(scope_.session(), this, current, [this](const QColor& color) { curves_->set_stop_color(color); });
    });
    for (auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(atlas_, signal, this, [this](QListWidgetItem* item) {
            std::string name = ramptoon::ramps_of(scope_.session().look(), slot().kind).at(atlas_->row(item)).name;
            scope_.set(slot().name, name.empty() ? std::to_string(atlas_->row(item)) : ramptoon::in_quotes(name));
        });
    }
}

QHBoxLayout* RampPanel::make_controls() {
    auto* row = new QHBoxLayout;
    row->setSpacing(3);
    row->addSpacing(12);

    for (const char* name : {"R", "G", "B", "A"}) {
        auto* button = new QToolButton;
        button->setText(name);
        button->setCheckable(true);
        button->setToolTip(*name == 'A' ? "Alpha: 0 is the shade and 1 the base colour"
                                        : "Colour multiplies both the shade and the base");
        channels_->addButton(button, static_cast<int>(channels_->buttons().size()));
        row->addWidget(button);
    }
    connect(channels_, &QButtonGroup::idClicked, curves_, &CurveEditor::set_channel);
    for (const std::string& name : ramptoon::INTERPOLATION_NAMES) interpolation_->addItem(title_of(name));
    interpolation_->setToolTip("From the selected key to the next, or with none selected, of the whole ramp");
    connect(interpolation_, &QComboBox::activated, this,
            [this](int mode) { curves_->set_interpolation(static_cast<ramptoon::Interpolation>(mode)); });
    auto* steps = new QPushButton("Steps");
    steps->setMenu(new QMenu(steps));
    for (int levels = 2; levels <= 6; ++levels)
        steps->menu()->addAction(QString("%1 levels").arg(levels), this, [=, this] { curves_->make_steps(levels); });
    position_->setToolTip("The selected key's position");
    value_->setToolTip("The selected key's value");
    row->addStretch();
    for (QDoubleSpinBox* box : {position_, value_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
            curves_->move_key(static_cast<float>(position_->value()), static_cast<float>(value_->value()));
        });
    }
    for (QWidget* widget : std::initializer_list<QWidget*>{position_, value_, interpolation_, steps})
        row->addWidget(widget);
    row->addSpacing(12);
    return row;
}

const ramptoon::Parameter& RampPanel::slot() const {
    return *std::ranges::find(ramptoon::parameters(ramptoon::Table::Material), SLOTS.at(slots_->currentIndex()),
                              &ramptoon::Parameter::name);
}

std::string RampPanel::table() const { return slot().kind == Kind::SpecularRamp ? "specular_ramps" : "diffuse_ramps"; }

void RampPanel::mark(const QList<float>& coordinates) {
    int index = slots_->currentIndex();
    curves_->set_marker(index < coordinates.size() ? std::optional(coordinates[index]) : std::nullopt);
}

std::string RampPanel::unused_name(const LookText& text, const std::string& wanted) const {
    const auto& rows = ramptoon::ramps_of(scope_.session().look(), slot().kind);
    std::string name = wanted;
    for (int number = 2; text.has({table(), name}) || std::ranges::count(rows, name, &ramptoon::NamedRamp::name) > 0;
         ++number)
        name = wanted + "_" + std::to_string(number);
    return name;
}

LookText RampPanel::with_ramp(LookText text, const std::string& name, const ramptoon::Ramp& ramp) const {
    auto keys = ramp.as_toml();
    if (keys.empty()) keys.emplace_back("alpha", "[]");
    for (const auto& [key, value] : keys) text = text.with({table(), name, key}, value);
    for (const std::string key :
         {"from", "file", "row", "data", "color", "r", "g", "b", "alpha", "interpolation", "color_axis"}) {
        if (std::ranges::count(keys, key, &std::pair<std::string, std::string>::first) == 0)
            text = text.without({table(), name, key});
    }
    return text;
}

void RampPanel::store_edit() {
    scope_.session().edit("Edit ramp", [this](const LookText& text) {
        bool own = !name_.empty() && text.has({table(), name_});
        std::string name = own ? name_ : unused_name(text, "my_" + (name_.empty() ? "ramp" : name_));
        LookText changed = with_ramp(text, name, curves_->ramp());
        auto uses_it = [&](const ramptoon::Values& values) { return values.find(slot().name)->second.text == name; };
        return std::ranges::all_of(scope_.values(), uses_it)
                   ? changed
                   : scope_.with(changed, slot().name, ramptoon::in_quotes(name));
    });
}

void RampPanel::import_file(const QString& file) {
    scope_.session().edit("Import ramp", [&](LookText text) {
        std::vector<ramptoon::Values> values = scope_.values();
        bool as_data = !values.empty() && values[0].at("model").text == "three_point";
        std::vector<std::string> names;
        for (const ramptoon::Ramp& ramp : ramptoon::import_ramps(file.toStdString(), as_data)) {
            text = with_ramp(text,
                             names.emplace_back(unused_name(text, QFileInfo(file)
                                                                      .completeBaseName()
                                                                      .toLower()
                                                                      .replace(QRegularExpression("[ -]"), "_")
                                                                      .toStdString())),
                             ramp);
        }
        return scope_.with(text, slot().name, ramptoon::in_quotes(names[0]));
    });
}

void RampPanel::refresh() {
    std::vector<ramptoon::Values> values = scope_.values();
    setEnabled(!values.empty());
    if (values.empty()) return;
    bool three_point = values[0].at("model").text == "three_point";
    auto* list = static_cast<QListView*>(slots_->view());
    for (int index : {0, 1, 4}) list->setRowHidden(index, three_point != (index == 1));
    if (list->isRowHidden(slots_->currentIndex())) slots_->setCurrentIndex(three_point ? 1 : 0);

    const ramptoon::Setting& setting = values[0].find(slot().name)->second;
    name_ = setting.text;
    bool mixes = !three_point && slot().kind == Kind::DiffuseRamp;
    curves_->show_ramp(*setting.ramp, mixes ? color_in(values[0], "base_color") : std::array{1.0f, 1.0f, 1.0f},
                       mixes ? color_in(values[0], "shadow_color") : std::array{0.0f, 0.0f, 0.0f});
    bool own = !name_.empty() && scope_.session().text().has({table(), name_});
    curves_->set_caption((name_.empty() ? "The model's own" : qt(name_)) +
                         (own ? "" : "\nAn edit makes your own copy"));
    refresh_atlas();
}

void RampPanel::refresh_atlas() {
    const auto& rows = ramptoon::ramps_of(scope_.session().look(), slot().kind);
    while (static_cast<size_t>(atlas_->count()) > rows.size()) delete atlas_->takeItem(atlas_->count() - 1);
    listed_.resize(rows.size());
    int current = -1;
    for (int i = 0; i < std::ssize(rows); ++i) {
        if (i == atlas_->count()) atlas_->addItem("");
        QString text = QString("%1  %2").arg(i).arg(qt(rows[i].name));
        if (atlas_->item(i)->text() != text || listed_[i] != rows[i].ramp)
            atlas_->item(i)->setIcon(ball_icon(listed_[i] = rows[i].ramp, slot().kind == Kind::SpecularRamp));
        atlas_->item(i)->setText(text);
        if (!name_.empty() && rows[i].name == name_) current = i;
    }
    atlas_->setCurrentRow(current);
}

void RampPanel::refresh_key() {
    const ramptoon::Key* key = curves_->selected_key();
    channels_->button(curves_->channel())->setChecked(true);
    interpolation_->setCurrentIndex(
        static_cast<int>((key ? key->mode : std::nullopt).value_or(curves_->ramp().interpolation)));
    for (auto [box, number] :
         {std::pair(position_, key ? key->position : 0), std::pair(value_, key ? key->value : 0)}) {
        QSignalBlocker quiet(box);
        box->setEnabled(key != nullptr);
        box->setValue(number);
    }
}

}  // namespace studio
