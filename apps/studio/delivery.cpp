#include "delivery.h"

#include <QtWidgets>

namespace studio {
namespace {

QSpinBox* count_box(int greatest) {
    auto* box = new QSpinBox;
    box->setRange(1, greatest);
    return box;
}

QString for_shell(QString word) {
    return word.contains(QRegularExpression("^[\\w/.:=+-]+$")) ? word : "'" + word.replace("'", "'\\''") + "'";
}

/// Where the user's own files are, and a name for what is made of them.
QString suggested_stem(const Session& session) {
    Session::Work work = session.work();
    QFileInfo named(!work.file.isEmpty()
                        ? work.file
                        : QDir::current().filePath(QFileInfo(work.models.value(0, "demo")).fileName()));
    return named.dir().filePath(named.completeBaseName());
}

int ask(QWidget* parent, QMessageBox::Icon icon, const QString& title, const QString& text,
        QMessageBox::StandardButtons buttons = QMessageBox::Ok) {
    QMessageBox box(icon, title, text, buttons, parent);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::No);
    return box.exec();
}

}  // namespace

RenderDialog::RenderDialog(Session& session, ramptoon::Device device, const std::function<bool()>& save,
                           QWidget* parent)
    : QDialog(parent),
      session_(session),
      device_(device),
      form_(new QFormLayout(this)),
      product_(new QComboBox),
      width_(count_box(16384)),
      height_(count_box(16384)),
      count_(count_box(100000)),
      output_(new QLineEdit(suggested_stem(session) + ".png")),
      message_(new QLabel),
      progress_(new QProgressBar) {
    setWindowTitle("Render");
    setMinimumWidth(560);
    product_->addItems({"A still of this frame", "The animation", "A turntable", "A sprite sheet"});
    output_->setObjectName("output");
    output_->setToolTip(
        "A still is .png, .jpg, .webp, .exr, .psd or .svg, and a video .mp4, .webm or .gif. Put {frame} in a picture's "
        "name for numbered frames.");
    message_->setTextFormat(Qt::PlainText);
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setObjectName("message");
    progress_->setFormat("%v / %m");
    auto* size = new QHBoxLayout;
    size->addWidget(width_, 1);
    size->addWidget(new QLabel("×"));
    size->addWidget(height_, 1);
    auto* browse = new QPushButton("Choose…");
    auto* file = new QHBoxLayout;
    file->addWidget(output_);
    file->addWidget(browse);
    auto* buttons = new QDialogButtonBox;
    QPushButton* copy = buttons->addButton("Copy command", QDialogButtonBox::ResetRole);
    copy->setObjectName("copy");
    start_ = buttons->addButton("Render", QDialogButtonBox::AcceptRole);
    close_ = buttons->addButton("Close", QDialogButtonBox::RejectRole);
    form_->addRow("Make", product_);
    form_->addRow("Size", size);
    form_->addRow("Frames", count_);
    form_->addRow("File", file);
    for (QWidget* widget : std::initializer_list<QWidget*>{progress_, message_, buttons}) form_->addRow(widget);
    progress_->hide();
    start_->setDefault(true);
    for (QPushButton* aside : {browse, copy}) aside->setAutoDefault(false);  // Enter still renders after using these

    connect(product_, &QComboBox::currentIndexChanged, this, &RenderDialog::choose_product);
    connect(buttons, &QDialogButtonBox::accepted, this, &RenderDialog::start);
    connect(buttons, &QDialogButtonBox::rejected, this, &RenderDialog::reject);
    connect(browse, &QPushButton::clicked, this, [this] {
        QString chosen = QFileDialog::getSaveFileName(this, "Render to", output_->text(), {}, nullptr,
                                                      QFileDialog::DontConfirmOverwrite);
        if (!chosen.isEmpty()) output_->setText(chosen);
    });
    connect(copy, &QPushButton::clicked, this, [this, save] {
        if (!save()) return;
        QGuiApplication::clipboard()->setText(command());
        message_->setText("Copied: " + command());
    });
    product_->setCurrentIndex(session.stage()->duration() > 0 ? VIDEO : STILL);
    choose_product();
}

void RenderDialog::choose_product() {
    int product = product_->currentIndex();
    width_->setValue(product == SHEET ? 128 : 1920);
    height_->setValue(product == SHEET ? 128 : 1080);
    count_->setValue(std::array{1, session_.stage()->frame_count(24), 96, 8}.at(product));
    static_cast<QLabel*>(form_->labelForField(count_))->setText(product == SHEET ? "Directions" : "Frames");
    form_->setRowVisible(count_, product != STILL);
    output_->setText(output_->text().replace(QRegularExpression("(\\.\\w+)?$"), "") +
                     (product == VIDEO || product == TURNTABLE ? ".mp4" : ".png"));
}

/// With nothing moving yet it is 0, so that the animation is as long as the clip that the job finds.
int RenderDialog::frames() const {
    bool unknown = product_->currentIndex() == VIDEO && count_->value() == 1 && session_.stage()->duration() == 0;
    return unknown ? 0 : count_->value();
}

QString RenderDialog::command() const {
    int product = product_->currentIndex();
    Session::Work work = session_.work();
    QStringList words = QStringList{"ramptoon", product == SHEET ? "sheet" : "render"} + work.models;
    if (!work.file.isEmpty()) words << "--look" << work.file;
    words << "--size" << QString("%1x%2").arg(width_->value()).arg(height_->value());
    if (product == STILL && session_.stage()->duration() > 0)
        words << "--time" << QString::number(session_.time(), 'g', 17);
    if (product == VIDEO && frames() > 0) words << "--duration" << QString::number(count_->value() / 24.0, 'f', 3);
    if (product >= TURNTABLE)
        words << (product == SHEET ? "--directions" : "--turntable") << QString::number(count_->value());
    words << "-o" << output_->text();
    std::ranges::transform(words, words.begin(), for_shell);
    return words.join(' ');
}

void RenderDialog::start() {
    QString file = output_->text();
    int product = product_->currentIndex();
    QString first = QString(file).replace("{frame}", "0000");
    if (QFileInfo::exists(first) && ask(this, QMessageBox::Warning, "Render", first + " exists. Replace it?",
                                        QMessageBox::Yes | QMessageBox::No) != QMessageBox::Yes)
        return;
    ramptoon::View view{
        .width = width_->value(), .height = height_->value(), .time = product == STILL ? session_.time() : 0};
    int count = frames();
    cancelled_ = false;
    start_->setEnabled(false);
    close_->setText("Cancel");
    message_->clear();
    progress_->setRange(0, 0);
    progress_->show();
    worker_.post([=, this, stage = *session_.stage()] {
        auto report_progress = [this](int done, int total) {
            QMetaObject::invokeMethod(progress_, [=, this] {
                progress_->setMaximum(total);
                progress_->setValue(done);
            });
            return !cancelled_;
        };
        ramptoon::Renderer renderer(device_);
        ramptoon::Job job{
            .output = file.toStdString(), .view = view, .frames = count, .turntable = product == TURNTABLE};
        ramptoon::JobReport report =
            product == SHEET
                ? ramptoon::make_sheet(renderer, stage, {.output = job.output, .cell = view, .directions = count},
                                       report_progress)
                : ramptoon::run_job(renderer, stage, job, report_progress);
        QString message = report.cancelled ? "Cancelled." : "Wrote " + file;
        for (const std::string& note : report.notes) message += "\n" + qt(note);
        return [=, this] { finish(message); };
    });
}

void RenderDialog::finish(const QString& message) {
    progress_->hide();
    message_->setText(message);
    start_->setEnabled(true);
    close_->setText("Close");
}

void RenderDialog::reject() {
    cancelled_ = true;
    if (!worker_.busy()) QDialog::reject();
}

void export_from(Session& session, ramptoon::Target target, QWidget* parent) {
    if (!session.stage() || session.stage()->models().empty()) return;
    ramptoon::Export order{target};
    if (std::string term = ramptoon::term_against_changes(session.stage()->models()[0]);
        target == ramptoon::Target::Vrm && !term.empty()) {
        QString question = "This model's licence forbids changing it (" + qt(term) +
                           ").\n\nAre you its author, or do you have their leave?";
        order.holds_rights = ask(parent, QMessageBox::Warning, "Export", question,
                                 QMessageBox::Yes | QMessageBox::No) == QMessageBox::Yes;
        if (!order.holds_rights) return;
    }
    bool is_vrm = target == ramptoon::Target::Vrm;
    QString path = QFileDialog::getSaveFileName(
        parent, is_vrm ? "Export a VRM" : "Name the folder to export to",
        suggested_stem(session) +
            (is_vrm ? "-toon.vrm" : "-" + qt(ramptoon::TARGET_NAMES.at(static_cast<size_t>(target)))),
        {}, nullptr, QFileDialog::DontConfirmOverwrite);
    if (path.isEmpty()) return;
    order.output = path.toStdString();
    QProgressDialog waiting("Exporting…", {}, 0, 0, parent);
    QString report;
    Worker worker([&](const QString& message) {
        report = message;
        waiting.accept();
    });
    worker.post([&, stage = *session.stage()] {
        return [&, losses = ramptoon::export_look(stage, order)] {
            report = "Wrote " + path + (losses.empty() ? "" : "\n\nNot carried:");
            for (const std::string& loss : losses) report += "\n  • " + qt(loss);
            waiting.accept();
        };
    });
    while (worker.busy()) waiting.exec();
    ask(parent, report.startsWith("Wrote") ? QMessageBox::Information : QMessageBox::Warning, "Export", report);
}

}  // namespace studio
