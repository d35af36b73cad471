// The window's layout. window_files.cpp has its menus and its dealings with files.
#include "window.h"

#include <QtWidgets>

#include "lists.h"
#include "motion_panels.h"
#include "parameter_panel.h"
#include "ramp_panel.h"
#include "viewport.h"

namespace studio {
namespace {

using ramptoon::Table;

QWidget* column_of(std::initializer_list<std::pair<QWidget*, int>> widgets, int margin = 0) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(margin, 0, 0, margin);
    layout->setSpacing(0);
    for (auto [widget, stretch] : widgets) layout->addWidget(widget, stretch);
    return column;
}

QWidget* titled(const QString& title, QWidget* widget) {
    auto* label = new QLabel(title);
    label->setObjectName("heading");
    return column_of({{label, 0}, {widget, 1}}, 6);
}

QSplitter* split(Qt::Orientation orientation, std::initializer_list<QWidget*> widgets, const QList<int>& sizes,
                 int stretching) {
    auto* splitter = new QSplitter(orientation);
    for (QWidget* widget : widgets) splitter->addWidget(widget);
    splitter->setSizes(sizes);
    splitter->setStretchFactor(stretching, 1);
    return splitter;
}

}  // namespace

Window::Window()
    : viewport_(new Viewport(session)),
      ramps_(new RampPanel(session)),
      timeline_(new Timeline(session)),
      gallery_(new Gallery(session)),
      panels_(new QTabWidget),
      banner_(new QLabel),
      warnings_(new QLabel) {
    setAcceptDrops(true);
    resize(QSize(1560, 940).boundedTo(screen()->availableSize().expandedTo({1280, 800})));
    setCentralWidget(split(Qt::Horizontal, {make_lists(), make_middle(), make_panels()}, {256, 930, 374}, 1));
    add_file_menu();
    add_other_menus();
    auto* speed = new QLabel;
    statusBar()->addWidget(new QLabel(
        "Drag to orbit · Shift-drag to pan · Wheel to zoom · Right-drag to aim the light · Click to select"));
    statusBar()->addPermanentWidget(warnings_);
    statusBar()->addPermanentWidget(speed);
    connect(viewport_, &Viewport::drawn, speed, &QLabel::setText);
    connect(viewport_, &Viewport::drawn, gallery_, &Gallery::refresh);
    connect(viewport_, &Viewport::hovered, ramps_, &RampPanel::mark);
    connect(&session, &Session::changed, this, &Window::refresh);
    connect(&session, &Session::problem, this, [this](const QString& message) {
        banner_->setText(message);
        banner_->setVisible(!message.isEmpty());
    });
    qApp->installEventFilter(this);
    refresh();
}

// The widgets use the session, and would otherwise outlive it.
Window::~Window() {
    session.disconnect();
    session.history.disconnect();
    delete takeCentralWidget();
}

bool Window::settled() const { return viewport_->settled() && !gallery_->busy(); }

QWidget* Window::make_lists() {
    auto* materials = new MaterialList(session);
    auto* lights = new LightList(session);
    // The panels follow what was last chosen.
    connect(&session, &Session::changed, this,
            [this, names = QStringList(), light = session.selected_light()]() mutable {
                if (std::exchange(names, session.selected_materials()) != session.selected_materials())
                    panels_->setCurrentIndex(0);
                if (std::exchange(light, session.selected_light()) != session.selected_light())
                    panels_->setCurrentIndex(1);
            });
    connect(materials, &QTreeWidget::clicked, this, [this] { panels_->setCurrentIndex(0); });
    connect(lights->findChild<QTreeWidget*>(), &QTreeWidget::clicked, this, [this] { panels_->setCurrentIndex(1); });
    return split(Qt::Vertical,
                 {titled("Start from", gallery_), titled("Materials", materials), titled("Lights", lights)},
                 {300, 420, 140}, 1);
}

QWidget* Window::make_view_bar() {
    auto* bar = new QToolBar;
    for (const char* shot : {"full", "bust", "face"}) {
        bar->addAction(title_of(shot), this, [=, this] {
            Scope(session, Table::Camera).set("shot", ramptoon::in_quotes(shot));
            viewport_->frame_subject();
        });
    }
    bar->addSeparator();
    QAction* compare = bar->addAction("Before / after", Qt::Key_B, viewport_, &Viewport::set_comparing);
    compare->setCheckable(true);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    auto* passes = new QComboBox;
    passes->setObjectName("passes");
    for (std::string_view name : ramptoon::PASS_NAMES) passes->addItem(title_of(name));
    connect(passes, &QComboBox::activated, this,
            [this](int pass) { viewport_->set_pass(static_cast<ramptoon::Pass>(pass)); });
    auto* devices = new QComboBox;
    devices->setObjectName("devices");
    devices->addItems({"Any device", "CPU", "GPU"});
    connect(devices, &QComboBox::activated, this,
            [this](int device) { viewport_->set_device(static_cast<ramptoon::Device>(device)); });
    bar->addWidget(passes);
    bar->addWidget(devices);
    return bar;
}

QWidget* Window::make_middle() {
    // It lies over the picture, so that an error does not resize it.
    banner_->setObjectName("banner");
    banner_->setTextFormat(Qt::PlainText);
    banner_->setWordWrap(true);
    banner_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* over = new QVBoxLayout(viewport_);
    over->addWidget(banner_);
    over->addStretch();
    banner_->hide();
    return split(Qt::Vertical, {column_of({{make_view_bar(), 0}, {viewport_, 1}, {timeline_, 0}}), ramps_}, {630, 250},
                 0);
}

QWidget* Window::make_panels() {
    panels_->setDocumentMode(true);
    panels_->setMinimumWidth(366);
    panels_->addTab(new ParameterPanel(session, {Table::Material}), "Material");
    panels_->addTab(new ParameterPanel(session, {Table::Light}), "Light");
    panels_->addTab(new ParameterPanel(session, {Table::Camera}), "Camera");
    panels_->addTab(new ParameterPanel(session, {Table::Output, Table::Scene, Table::Model}), "Scene");
    auto* expressions = new QScrollArea;
    expressions->setWidget(new ExpressionPanel(session));
    expressions->setWidgetResizable(true);
    expressions->setFrameShape(QFrame::NoFrame);
    panels_->addTab(expressions, "Face");
    return panels_;
}

void Window::refresh() {
    Session::Work work = session.work();
    QString look = work.file.isEmpty() ? "Untitled" : QFileInfo(work.file).fileName();
    setWindowTitle(look + "[*]" + (work.models.empty() ? "" : " on " + QFileInfo(work.models[0]).fileName()) +
                   " — ramptoon studio");
    setWindowModified(session.unsaved());
    if (!session.stage()) return;
    QStringList all;
    for (const std::string& warning : session.stage()->warnings()) all << qt(warning).toHtmlEscaped();
    for (const ramptoon::Model& model : session.stage()->models()) {
        for (const std::string& warning : model.warnings()) all << qt(warning).toHtmlEscaped();
    }
    all.removeDuplicates();
    warnings_->setText(all.empty() ? ""
                                   : QString("<font color='%1'>Warnings: %2 (point here)</font>")
                                         .arg(palette().highlight().color().name())
                                         .arg(all.size()));
    warnings_->setToolTip("<p>" + all.join("<p>"));
}

bool Window::eventFilter(QObject* target, QEvent* event) {
    // A colour dialog is one gesture, and so is one spin of the wheel.
    if (!qobject_cast<QColorDialog*>(QApplication::activeModalWidget())) {
        bool pressed = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::Drop ||
                       event->type() == QEvent::Shortcut ||
                       (event->type() == QEvent::KeyPress && !static_cast<QKeyEvent*>(event)->isAutoRepeat() &&
                        QApplication::mouseButtons() == Qt::NoButton);
        if (pressed || (event->type() == QEvent::Wheel && (!since_wheel_.isValid() || since_wheel_.elapsed() > 600)))
            session.begin_gesture();
        if (event->type() == QEvent::Wheel) since_wheel_.start();
    }
    // A number box would keep Undo for its own text, long after that has been entered.
    if (event->type() == QEvent::ShortcutOverride && qobject_cast<QAbstractSpinBox*>(target)) {
        auto* key = static_cast<QKeyEvent*>(event);
        return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
    }
    return false;
}

}  // namespace studio
