#include "parameter_panel.h"

#include <QtWidgets>

namespace studio {
namespace {

using ramptoon::Parameter;
using ramptoon::Table;

bool applies(const Parameter& parameter, Table table, const ramptoon::Values& values) {
    if (table == Table::Material)
        return parameter.group != (values.at("model").text == "ramp" ? "Three-point model" : "Ramp model");
    if (table != Table::Light) return parameter.kind != ramptoon::Kind::Text && parameter.name != "set";
    const std::string& type = values.at("type").text;
    if (parameter.name == "position" || parameter.name == "range") return type != "directional";
    return parameter.name.ends_with("_cone")
               ? type == "spot"
               : parameter.name != "stand_in" && (parameter.name != "direction" || type != "point");
}

QString help_of(const Parameter& parameter) {
    bool has_unit = parameter.kind <= ramptoon::Kind::Integer && !parameter.detail.empty();
    QString help = qt(parameter.help).toHtmlEscaped().replace(QRegularExpression("`([^`]*)`"), "<code>\\1</code>");
    return QString("<b>%1</b>%2<p>%3").arg(qt(parameter.name), has_unit ? " (" + qt(parameter.detail) + ")" : "", help);
}

}  // namespace

ParameterPanel::ParameterPanel(Session& session, const std::vector<Table>& tables) : filter_(new QLineEdit) {
    filter_->setPlaceholderText("Find a setting");
    filter_->setClearButtonEnabled(true);
    auto* contents = new QWidget;
    auto* column = new QVBoxLayout(contents);
    column->setContentsMargins(0, 0, 4, 0);
    column->setSpacing(3);
    for (Table table : tables) {
        for (const Parameter& parameter : ramptoon::parameters(table)) {
            if (groups_.empty() || groups_.back().scope.table() != table ||
                groups_.back().rows.back().parameter->group != parameter.group) {
                add_group({session, table},
                          parameter.group.empty() ? std::array{"", "Light", "Camera", "Scene", "Output", "Models"}.at(
                                                        static_cast<size_t>(table))
                                                  : qt(parameter.group),
                          column);
            }
            groups_.back().rows.push_back({&parameter});
        }
    }
    column->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(contents);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 2, 0);
    layout->addWidget(filter_);
    layout->addWidget(scroll);

    // A little late, so that during a drag the picture comes first.
    delay_.setSingleShot(true);
    delay_.setInterval(60);
    connect(&delay_, &QTimer::timeout, this, [this] { refresh(); });
    connect(&session, &Session::changed, this, [this] { delay_.isActive() ? void() : delay_.start(); });
    connect(filter_, &QLineEdit::textChanged, this, [this] { refresh(); });
}

void ParameterPanel::add_group(const Scope& scope, const QString& title, QVBoxLayout* column) {
    auto* header = new QToolButton;
    header->setObjectName("group");
    header->setProperty("title", title);
    header->setCheckable(true);
    header->setChecked(scope.table() != Table::Material || title == "Surface" || title == "Shade" ||
                       title.endsWith("model"));
    header->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    header->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(header, &QToolButton::toggled, this, [this] { refresh(); });
    auto* rows = new QVBoxLayout;
    column->addWidget(header);
    column->addLayout(rows);
    groups_.push_back({scope, header, rows, {}});
}

void ParameterPanel::build(const Group& group, Row& row) {
    const Parameter& parameter = *row.parameter;
    row.widget = new QWidget;
    row.widget->setObjectName(qt(parameter.name));
    row.widget->setToolTip(help_of(parameter));
    row.label = new QLabel;
    row.label->setFixedWidth(128);
    row.field = make_field(group.scope, parameter);
    row.label->setBuddy(row.field.widget);
    row.reset = new QToolButton;
    row.reset->setObjectName("reset");
    row.reset->setText("↺");
    row.reset->setToolTip("This file sets it. Go back to what the base and the model say.");
    QSizePolicy keeps_its_place = row.reset->sizePolicy();
    keeps_its_place.setRetainSizeWhenHidden(true);
    row.reset->setSizePolicy(keeps_its_place);
    connect(row.reset, &QToolButton::clicked, this, [scope = group.scope, &parameter] { scope.reset(parameter.name); });
    auto* layout = new QHBoxLayout(row.widget);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(row.label);
    layout->addWidget(row.field.widget, 1);
    layout->addWidget(row.reset);
    group.layout->insertWidget(static_cast<int>(std::count_if(group.rows.data(), static_cast<const Row*>(&row),
                                                              [](const Row& earlier) { return earlier.widget; })),
                               row.widget);
}

void ParameterPanel::refresh() {
    if (!isVisible()) return;
    std::map<Table, std::vector<ramptoon::Values>> values;
    for (Group& group : groups_) {
        if (!values.contains(group.scope.table())) values[group.scope.table()] = group.scope.values();
        refresh(group, values[group.scope.table()]);
    }
}

void ParameterPanel::refresh(Group& group, const std::vector<ramptoon::Values>& values) {
    QString sought = filter_->text().trimmed().replace('_', ' ').replace("colour", "color");
    bool open = group.header->isChecked() || !sought.isEmpty();
    bool any_listed = false;
    bool any_set = false;
    for (Row& row : group.rows) {
        const Parameter& parameter = *row.parameter;
        bool listed = title_of(parameter.name).contains(sought, Qt::CaseInsensitive) &&
                      std::ranges::any_of(values, [&](const ramptoon::Values& one) {
                          return applies(parameter, group.scope.table(), one);
                      });
        bool is_set = listed && group.scope.overrides(parameter.name);
        any_listed = any_listed || listed;
        any_set = any_set || is_set;
        if (listed && open && !row.widget) build(group, row);
        if (row.widget) row.widget->setVisible(listed && open);
        if (!listed || !open) continue;
        auto setting_in = [&](const ramptoon::Values& one) {
            return one.contains(parameter.name) ? std::optional(one.find(parameter.name)->second) : std::nullopt;
        };
        std::optional<ramptoon::Setting> first = setting_in(values[0]);
        bool mixed = std::ranges::any_of(values, [&](const ramptoon::Values& one) { return setting_in(one) != first; });
        row.field.show(first ? &*first : nullptr);
        row.reset->setVisible(is_set);
        QColor ink = palette().color(is_set  ? QPalette::Highlight
                                     : first ? QPalette::WindowText
                                             : QPalette::PlaceholderText);
        row.label->setText(
            QString("<font color='%1'>%2%3</font>").arg(ink.name(), title_of(parameter.name), mixed ? " ≠" : ""));
    }
    group.header->setVisible(any_listed);
    group.header->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
    group.header->setText(group.header->property("title").toString() + (any_set ? "  •" : ""));
}

}  // namespace studio
