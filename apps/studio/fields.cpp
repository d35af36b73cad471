#include "fields.h"

#include <QtWidgets>

namespace studio {
namespace {

using ramptoon::Kind;
using ramptoon::Parameter;
using ramptoon::Setting;
using Set = std::function<void(const std::string&)>;

/// Scrolling a panel must not change whatever passes under the cursor.
template <typename Widget>
class Calm : public Widget {
public:
    Calm() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override { this->hasFocus() ? Widget::wheelEvent(event) : event->ignore(); }
};

class NumberBox : public Calm<QDoubleSpinBox> {
public:
    [[nodiscard]] QString textFromValue(double value) const override {
        return locale().toString(value, 'f', QLocale::FloatingPointShortest);
    }
    [[nodiscard]] QSize sizeHint() const override { return {58, QDoubleSpinBox::sizeHint().height()}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }
};

QWidget* side_by_side(std::initializer_list<QWidget*> widgets) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : widgets)
        layout->addWidget(widget,
                          widget == *widgets.begin() || qobject_cast<QDoubleSpinBox*>(*widgets.begin()) ? 1 : 0);
    return row;
}

void show_number(QDoubleSpinBox* box, double value) {
    QSignalBlocker quiet(box);
    box->setValue(value);
}

Field number_field(const Parameter& parameter, const Set& set) {
    constexpr int STEPS = 200;
    QDoubleSpinBox* box = make_number_box(parameter.least, parameter.greatest);
    if (parameter.kind == Kind::Integer) box->setDecimals(0);
    auto* slider = new Calm<QSlider>;
    slider->setOrientation(Qt::Horizontal);
    slider->setRange(0, STEPS);
    // The slider covers the useful part of the range, and the box all of it.
    auto range = std::make_shared<std::pair<double, double>>();
    QObject::connect(box, &QDoubleSpinBox::valueChanged, [set](double value) { set(toml_number(value)); });
    QObject::connect(slider, &QSlider::valueChanged, [=](int step) {
        box->setValue(std::lerp(range->first, range->second, static_cast<double>(step) / STEPS));
    });
    return {side_by_side({slider, box}), [=, &parameter](const Setting* setting) {
                double value = setting ? setting->numbers[0] : 0;
                show_number(box, value);
                if (slider->isSliderDown()) return;
                double reach = std::max({parameter.detail == "degrees"            ? 180
                                         : parameter.detail.starts_with("pixels") ? 8.0
                                                                                  : 2.0,
                                         2 * std::abs(value), 3 * qt(parameter.initial).toDouble()});
                *range = {std::max(parameter.least, -reach), std::min(parameter.greatest, reach)};
                QSignalBlocker quiet(slider);
                slider->setValue(
                    static_cast<int>(std::lround(STEPS * (value - range->first) / (range->second - range->first))));
            }};
}

Field flag_field(const Set& set) {
    auto* box = new QCheckBox;
    QObject::connect(box, &QCheckBox::clicked, [set](bool on) { set(on ? "true" : "false"); });
    return {box, [box](const Setting* setting) { box->setChecked(setting && setting->numbers[0] != 0); }};
}

Field choice_field(const std::function<QStringList()>& choices, const QString& unnamed, const Set& set) {
    auto* box = new Calm<QComboBox>;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setPlaceholderText(unnamed);
    QObject::connect(box, &QComboBox::textActivated, [set](const QString& text) { set(toml_text(text)); });
    return {box, [=](const Setting* setting) {
                if (QStringList names = choices(); box->property("names") != names) {
                    box->setProperty("names", names);
                    box->clear();
                    box->addItems(names);
                }
                box->setCurrentIndex(setting ? box->findText(qt(setting->text)) : -1);
            }};
}

QPushButton* menu_button() {
    auto* button = new QPushButton;
    button->setMenu(new QMenu(button));
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return button;
}

Field set_field(const Parameter& parameter, const Set& set) {
    QPushButton* button = menu_button();
    for (const QString& choice : qt(parameter.detail).split('|')) button->menu()->addAction(choice)->setCheckable(true);
    QObject::connect(button->menu(), &QMenu::triggered, [=] {
        QStringList chosen;
        for (QAction* action : button->menu()->actions()) {
            if (action->isChecked()) chosen << '"' + action->text() + '"';
        }
        set(chosen.size() == button->menu()->actions().size() ? "\"all\""
                                                              : ("[" + chosen.join(", ") + "]").toStdString());
    });
    return {button, [=, &parameter](const Setting* setting) {
                QStringList chosen = qt(setting->text).split('|');
                for (QAction* action : button->menu()->actions()) action->setChecked(chosen.contains(action->text()));
                button->setText(setting->text == parameter.detail ? "all"
                                : setting->text.empty()           ? "none"
                                                                  : chosen.join(", "));
            }};
}

Field color_field(Session& session, const Parameter& parameter, const Set& set) {
    auto* swatch = new QPushButton;
    QDoubleSpinBox* gain = make_number_box(1, 1000);
    gain->setPrefix("× ");
    auto write = [=](const QColor& c) {
        double times = gain->value();
        set(times == 1
                ? toml_text(c.name())
                : toml_vector(decoded(c.redF()) * times, decoded(c.greenF()) * times, decoded(c.blueF()) * times));
    };
    QObject::connect(swatch, &QPushButton::clicked, [=, &session] {
        choose_color(session, swatch, swatch->property("color").value<QColor>(), write);
    });
    QObject::connect(gain, &QDoubleSpinBox::valueChanged, [=] { write(swatch->property("color").value<QColor>()); });
    auto* clear = new QToolButton;
    clear->setText("Clear");
    QObject::connect(clear, &QToolButton::clicked, [set] { set("\"transparent\""); });
    QWidget* row = side_by_side({swatch, gain, clear});
    clear->setVisible(parameter.kind == Kind::Backdrop);
    return {
        row, [=, &parameter](const Setting* setting) {
            std::vector<float> linear = setting ? setting->numbers : std::vector<float>{1, 1, 1, 0};
            bool has_color = linear.size() == 3 || linear[3] > 0;
            float times = std::max({linear[0], linear[1], linear[2], 1.0f});
            QColor color =
                has_color ? color_of(std::array{linear[0] / times, linear[1] / times, linear[2] / times}) : Qt::white;
            show_number(gain, times);
            gain->setVisible(times > 1 || parameter.name == "emission");
            swatch->setProperty("color", color);
            swatch->setText(has_color ? color.name() : setting ? "transparent" : "unset");
            QString style =
                has_color
                    ? QString("background: %1; color: %2").arg(color.name(), color.lightnessF() > 0.5 ? "#222" : "#ddd")
                    : "";
            if (swatch->styleSheet() != style) swatch->setStyleSheet(style);
        }};
}

Field vector_field(const Set& set) {
    std::array boxes{make_number_box(-1e6, 1e6), make_number_box(-1e6, 1e6), make_number_box(-1e6, 1e6)};
    for (QDoubleSpinBox* box : boxes) {
        box->setDecimals(3);
        QObject::connect(box, &QDoubleSpinBox::valueChanged,
                         [=] { set(toml_vector(boxes[0]->value(), boxes[1]->value(), boxes[2]->value())); });
    }
    return {side_by_side({boxes[0], boxes[1], boxes[2]}), [=](const Setting* setting) {
                for (size_t i = 0; i < 3; ++i) show_number(boxes.at(i), setting ? setting->numbers[i] : 0);
            }};
}

QString choose_image(QWidget* parent, const Parameter& parameter) {
    return QFileDialog::getOpenFileName(parent, title_of(parameter.name), {}, "Images (*.png *.jpg *.jpeg *.webp)");
}

QString button_title(const QPushButton* button, const Setting& setting) {
    return button->fontMetrics()
        .elidedText(QFileInfo(qt(setting.text)).fileName(), Qt::ElideRight, 90)
        .replace("&", "&&");
}

Field brush_field(const Scope& scope, const Parameter& parameter, const Set& set) {
    QPushButton* button = menu_button();
    for (const QString& name : qt(parameter.detail).split('|'))
        button->menu()->addAction(name, [=] { set(toml_text(name)); });
    button->menu()->addAction("Image…", [=, &parameter] {
        if (QString file = choose_image(button, parameter); !file.isEmpty()) set(toml_path(scope.session(), file));
    });
    return {button, [=](const Setting* setting) { button->setText(setting ? button_title(button, *setting) : "pen"); }};
}

Field map_field(const Scope& scope, const Parameter& parameter, const Set& set) {
    QPushButton* button = menu_button();
    QMenu* menu = button->menu();
    menu->addAction("Image…", [=, &parameter] {
        QString file = choose_image(button, parameter);
        if (!file.isEmpty()) set("{ file = " + toml_path(scope.session(), file) + " }");
    });
    if (parameter.kind != Kind::Matcap && parameter.kind != Kind::NormalMap) {
        menu->addAction("Vertex colours", [=] { set("{ vertex_color = true }"); });
        menu->addAction("Noise", [=] { set("{ pattern = \"noise\", strength = 0.3 }"); });
        menu->addAction("Dots on screen",
                        [=] { set(R"({ pattern = "dots", space = "screen", angle = 45, strength = 0.3 })"); });
        menu->addAction("Hatching on screen",
                        [=] { set(R"({ pattern = "hatching", space = "screen", angle = 45, strength = 0.3 })"); });
    }
    menu->addAction("None", [=] { set("false"); });
    QDoubleSpinBox* strength = make_number_box(-100, 100);
    strength->setToolTip("Strength");
    QObject::connect(strength, &QDoubleSpinBox::valueChanged, [=, &parameter](double value) {
        std::string written = scope.written(parameter.name);
        ramptoon::LookText map("map = " + (written.starts_with('{')                ? written
                                           : written.empty() || written == "false" ? "{}"
                                                                                   : "{ file = " + written + " }"));
        set(map.with({"map", "strength"}, toml_number(value)).value({"map"}));
    });
    return {side_by_side({button, strength}), [=](const Setting* setting) {
                button->setText(setting ? button_title(button, *setting) : "none");
                strength->setVisible(setting != nullptr);
                if (setting) show_number(strength, setting->numbers[0]);
            }};
}

}  // namespace

QDoubleSpinBox* make_number_box(double least, double greatest) {
    auto* box = new NumberBox;
    box->setDecimals(4);
    box->setRange(least, greatest);
    box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setKeyboardTracking(false);
    return box;
}

void choose_color(Session& session, QWidget* parent, const QColor& start,
                  const std::function<void(const QColor&)>& preview) {
    ramptoon::LookText before = session.text();
    QColorDialog dialog(start, parent->window());
    dialog.move(parent->window()->geometry().bottomRight() -
                QPoint(dialog.sizeHint().width() + 8, dialog.sizeHint().height() + 40));  // off the picture
    QObject::connect(&dialog, &QColorDialog::currentColorChanged,
                     [&](const QColor& color) { color.isValid() ? preview(color) : void(); });
    if (dialog.exec() != QDialog::Accepted) session.edit("Cancel", [&](const ramptoon::LookText&) { return before; });
}

std::string toml_path(const Session& session, const QString& file) {
    return toml_text(QDir(qt(session.folder().string())).relativeFilePath(file));
}

Field make_field(const Scope& scope, const Parameter& parameter) {
    Set set = [scope, &parameter](const std::string& value) { scope.set(parameter.name, value); };
    auto ramp_names = [scope, &parameter] {
        QStringList names;
        for (const ramptoon::NamedRamp& row : ramptoon::ramps_of(scope.session().look(), parameter.kind)) {
            if (!row.name.empty()) names << qt(row.name);
        }
        return names;
    };
    switch (parameter.kind) {
        case Kind::Number:
        case Kind::Integer: return number_field(parameter, set);
        case Kind::Flag: return flag_field(set);
        case Kind::Choice: return choice_field([&parameter] { return qt(parameter.detail).split('|'); }, "", set);
        case Kind::Set: return set_field(parameter, set);
        case Kind::Color:
        case Kind::Backdrop: return color_field(scope.session(), parameter, set);
        case Kind::Direction:
        case Kind::Position: return vector_field(set);
        case Kind::DiffuseRamp:
        case Kind::SpecularRamp: return choice_field(ramp_names, "the model's own", set);
        case Kind::Brush: return brush_field(scope, parameter, set);
        default: return map_field(scope, parameter, set);
    }
}

}  // namespace studio
