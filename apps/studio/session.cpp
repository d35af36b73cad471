#include "session.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>

namespace studio {
namespace {

const std::string NEW_LOOK = "version = 1\nbase = \"anime\"\n";

std::string contents_of(const QString& path) {
    QFile file(path);
    if (!file.open(QFile::ReadOnly))
        throw ramptoon::Error((path + ": cannot read it: " + file.errorString()).toStdString());
    return file.read(8 << 20).toStdString();
}

std::pair<QDateTime, qint64> stamp_of(const QString& path) {
    return {QFileInfo(path).lastModified(), QFileInfo(path).size()};
}

}  // namespace

class Session::Step : public QUndoCommand {
public:
    Step(Session& session, const QString& title, ramptoon::LookText after)
        : QUndoCommand(title),
          session_(session),
          before_(session.text_),
          after_(std::move(after)),
          folder_(session.folder()),
          gesture_(session.gesture_) {}

    void undo() override { apply(before_); }
    void redo() override { apply(after_); }
    [[nodiscard]] int id() const override { return gesture_; }
    bool mergeWith(const QUndoCommand* later) override {
        after_ = static_cast<const Step*>(later)->after_;
        setObsolete(after_.text() == before_.text());
        return true;
    }

private:
    void apply(const ramptoon::LookText& text) {
        session_.attempt(
            [&] { session_.adopt(folder_ == session_.folder() ? text : text.moved(folder_, session_.folder())); });
    }

    Session& session_;
    ramptoon::LookText before_;
    ramptoon::LookText after_;
    std::filesystem::path folder_;
    int gesture_;
};

Session::Session() : text_(NEW_LOOK), text_on_disk_(NEW_LOOK) {
    // Asking beats being told, since editors replace a file rather than write to it, and network drives tell nothing.
    connect(&watch_, &QTimer::timeout, this, &Session::check_files);
    watch_.start(300);
}

bool Session::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        Q_EMIT problem(error.what());
        return false;
    }
}

std::filesystem::path Session::folder() const {
    return (file_.isEmpty() ? QDir::currentPath() : QFileInfo(file_).absolutePath()).toStdString();
}

ramptoon::Look Session::parse(const ramptoon::LookText& text) const {
    return ramptoon::Look::parse(text.text(),
                                 file_.isEmpty() ? (folder() / "untitled.toml").string() : file_.toStdString());
}

bool Session::open(Work work) {
    if (work.file.isEmpty() && work.text.empty()) work.text = work.text_on_disk = NEW_LOOK;
    return attempt([&] {
        ramptoon::Look look =
            ramptoon::Look::parse(work.text, work.file.isEmpty() ? "untitled.toml" : work.file.toStdString());
        if (work.models != models_ || look.lists_models()) ++wanted_loading_;
        models_ = work.models;
        file_ = work.file;
        text_on_disk_ = work.text_on_disk;
        stays_broken_ = false;
        stamps_.clear();
        if (!file_.isEmpty()) stamps_[file_] = changed_on_disk() ? std::pair(QDateTime(), qint64{-1}) : stamp_of(file_);
        history.clear();
        adopt(ramptoon::LookText(work.text));
    });
}

bool Session::open_look(const QString& file) {
    Work opened{models_, QFileInfo(file).absoluteFilePath(), "", ""};
    return attempt([&] {
               if (ramptoon::Look::load(opened.file.toStdString()).lists_models()) opened.models.clear();
               opened.text = opened.text_on_disk = contents_of(file);
           }) &&
           open(opened);
}

void Session::open_models(const QStringList& files) {
    models_.clear();
    for (const QString& file : files)
        models_ << (file.startsWith("builtin:") ? file : QFileInfo(file).absoluteFilePath());
    selected_materials_.clear();
    ++wanted_loading_;
    rebuild();
    Q_EMIT changed();
}

void Session::adopt(const ramptoon::LookText& text) {
    look_ = parse(text);
    text_ = text;
    if (stage_) materials_ = ramptoon::materials_of(*stage_, look_);
    rebuild();
    Q_EMIT changed();
}

void Session::rebuild() {
    QStringList files = models_.empty() && !look_.lists_models() ? QStringList{"builtin:demo"} : models_;
    for (const QString& file : files) stamps_.try_emplace(file, stamp_of(file));
    loader_.post([this, files, look = look_, loading = wanted_loading_,
                  old = stage_loading_ == wanted_loading_ ? stage_ : std::nullopt] {
        std::vector<ramptoon::Model> models;
        for (const QString& file : old ? QStringList() : files)
            models.push_back(ramptoon::Model::load(file.toStdString()));
        return [this, loading, stage = old ? old->with_look(look) : ramptoon::Stage(models, look)] {
            take_stage(stage, loading);
        };
    });
}

void Session::take_stage(ramptoon::Stage stage, uint64_t loading) {
    stage_ = std::move(stage);
    stage_loading_ = loading;
    Q_EMIT picture_changed();
    if (busy()) return;
    materials_ = ramptoon::materials_of(*stage_, look_);
    for (const auto& file : stage_->files()) {
        if (!stamps_.contains(qt(file.string()))) stamps_[qt(file.string())] = stamp_of(qt(file.string()));
    }
    if (!stays_broken_) Q_EMIT problem("");
    Q_EMIT changed();
}

bool Session::edit(const QString& title, const Change& change) {
    bool made = attempt([&] {
        ramptoon::LookText after = change(text_);
        if (after.text() == text_.text()) return;
        (void)parse(after);
        history.push(new Step(*this, title, after));
    });
    if (!made) Q_EMIT changed();  // puts the widget back
    return made;
}

bool Session::changed_on_disk() const try {
    return !file_.isEmpty() && QFileInfo::exists(file_) && contents_of(file_) != text_on_disk_;
} catch (const ramptoon::Error&) {
    return true;
}

bool Session::save(const QString& file) {
    return attempt([&] {
        QString path = QFileInfo(file).absoluteFilePath();
        if (stage_ && path != file_) stage_->refuse_if_input(path.toStdString());
        ramptoon::LookText saved = text_.moved(folder(), QFileInfo(path).absolutePath().toStdString());
        ramptoon::save_text(saved.text(), path.toStdString());
        stamps_.erase(file_);
        file_ = path;
        stamps_[file_] = stamp_of(file_);
        text_on_disk_ = saved.text();
        stays_broken_ = false;
        begin_gesture();
        adopt(saved);
    });
}

void Session::check_files() {
    bool look_touched = false;
    bool others_touched = false;
    for (auto& [file, stamp] : stamps_) {
        auto now = stamp_of(file);
        if (std::exchange(stamp, now) != now) (file == file_ ? look_touched : others_touched) = true;
    }
    if (others_touched) {
        ++wanted_loading_;
        attempt([&] { adopt(text_); });
    }
    if (!look_touched || !QFileInfo::exists(file_)) return;
    stays_broken_ = changed_on_disk();
    if (!stays_broken_) return Q_EMIT problem("");
    if (unsaved())
        return Q_EMIT problem(file_ +
                              " has changed on disk, and you have changes of your own. Save, or choose File > Revert.");
    attempt([&] {
        std::string fresh = contents_of(file_);
        (void)ramptoon::Look::parse(fresh, file_.toStdString());
        text_on_disk_ = fresh;
        stays_broken_ = false;
        begin_gesture();
        history.push(new Step(*this, "Reload", ramptoon::LookText(fresh)));
        begin_gesture();
    });
}

void Session::select_materials(const QStringList& names) {
    if (std::exchange(selected_materials_, names) != names) Q_EMIT changed();
}

void Session::select_light(const QString& name) {
    if (std::exchange(selected_light_, name) != name) Q_EMIT changed();
}

void Session::set_time(double seconds) {
    if (std::exchange(time_, seconds) != seconds) Q_EMIT picture_changed();
}

void Session::set_playing(bool playing) {
    if (std::exchange(playing_, playing) != playing) Q_EMIT picture_changed();
}

}  // namespace studio
