#include "recovery.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMessageBox>
#include <QPushButton>
#include <QStandardPaths>
#include <QUuid>

namespace studio {
namespace {

QDir recovery_folder() {
    QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
    folder.mkpath(".");
    return folder;
}

}  // namespace

Recovery::Recovery(Session& session)
    : session_(session),
      file_(recovery_folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(file_ + ".lock") {
    lock_.tryLock();
    delay_.setSingleShot(true);
    delay_.setInterval(500);
    connect(&delay_, &QTimer::timeout, this, &Recovery::keep);
    connect(&session, &Session::changed, this, [this] { delay_.isActive() ? void() : delay_.start(); });
}

void Recovery::keep() try {
    if (!session_.unsaved()) return discard();
    Session::Work work = session_.work();
    // A look that has no file yet names its files from the current folder, which may be another next time.
    if (work.file.isEmpty()) work.text = session_.text().moved(session_.folder(), "").text();
    QJsonObject json{{"models", QJsonArray::fromStringList(work.models)},
                     {"file", work.file},
                     {"text", qt(work.text)},
                     {"text_on_disk", qt(work.text_on_disk)}};
    ramptoon::save_text(QJsonDocument(json).toJson().toStdString(), file_.toStdString());
} catch (const ramptoon::Error& error) {
    Q_EMIT session_.problem(QString("Cannot keep a recovery copy. ") + error.what());
}

void Recovery::discard() {
    delay_.stop();
    QFile::remove(file_);
}

void Recovery::offer(QWidget* parent) {
    for (const QFileInfo& found : recovery_folder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        QLockFile lock(found.filePath() + ".lock");
        lock.setStaleLockTime(0);  // only a lock whose process is gone is stale
        QFile file(found.filePath());
        if (!lock.tryLock() || !file.open(QFile::ReadOnly)) continue;
        QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
        Session::Work work{json["models"].toVariant().toStringList(), json["file"].toString(),
                           json["text"].toString().toStdString(), json["text_on_disk"].toString().toStdString()};
        QMessageBox box(QMessageBox::Question, "Recover unsaved work",
                        QString("The studio stopped with unsaved changes to %1, on %2.")
                            .arg(work.file.isEmpty() ? "a new look" : work.file, found.lastModified().toString()),
                        QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel, parent);
        box.setTextFormat(Qt::PlainText);
        box.button(QMessageBox::Open)->setText("Recover");
        box.button(QMessageBox::Discard)->setText("Discard");
        box.button(QMessageBox::Cancel)->setText("Ask next time");
        int answer = box.exec();
        if (answer == QMessageBox::Discard) file.remove();
        if (answer != QMessageBox::Open) continue;
        if (!session_.open(work)) return;
        keep();
        if (QFile::exists(file_) || !session_.unsaved()) file.remove();
        return;
    }
}

}  // namespace studio
