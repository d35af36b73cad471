// What is open: the models, the look's text with its history, and what the user has selected.
#pragma once

#include <QDateTime>
#include <QTimer>
#include <QUndoStack>

#include "convert.h"
#include "worker.h"

namespace studio {

class Session : public QObject {
    Q_OBJECT

public:
    using Change = std::function<ramptoon::LookText(ramptoon::LookText)>;

    /// All that is needed to take the work up again.
    struct Work {
        QStringList models;
        QString file;  // empty until it is saved
        std::string text;
        std::string text_on_disk;
    };

    Session();

    /// These two leave everything as it was if the look cannot be read.
    bool open(Work work);
    bool open_look(const QString& file);
    void open_models(const QStringList& files);
    [[nodiscard]] Work work() const { return {models_, file_, text_.text(), text_on_disk_}; }

    [[nodiscard]] const ramptoon::LookText& text() const { return text_; }
    [[nodiscard]] const ramptoon::Look& look() const { return look_; }
    /// That paths in the look start from.
    [[nodiscard]] std::filesystem::path folder() const;
    [[nodiscard]] ramptoon::Look parse(const ramptoon::LookText& text) const;
    /// The last that could be made. It follows the look a moment later.
    [[nodiscard]] const std::optional<ramptoon::Stage>& stage() const { return stage_; }
    [[nodiscard]] const std::vector<ramptoon::MaterialValues>& materials() const { return materials_; }
    [[nodiscard]] bool busy() const { return loader_.busy(); }

    /// All edits from one press of a button or key to the next are one step of the history. One that would break the
    /// look is reported and not made.
    bool edit(const QString& title, const Change& change);
    void begin_gesture() { ++gesture_; }
    QUndoStack history;

    [[nodiscard]] bool unsaved() const { return text_.text() != text_on_disk_; }
    /// Whether the file holds something other than what was last read from it or saved to it.
    [[nodiscard]] bool changed_on_disk() const;
    bool save(const QString& file);

    /// No materials means all of them.
    void select_materials(const QStringList& names);
    void select_light(const QString& name);
    void set_time(double seconds);
    void set_playing(bool playing);
    [[nodiscard]] const QStringList& selected_materials() const { return selected_materials_; }
    [[nodiscard]] const QString& selected_light() const { return selected_light_; }
    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] bool playing() const { return playing_; }

Q_SIGNALS:
    /// The look, the materials, the selection or the file's name.
    void changed();
    void picture_changed();
    /// Empty when it has been put right.
    void problem(const QString& message);

private:
    class Step;

    bool attempt(const std::function<void()>& action);
    void adopt(const ramptoon::LookText& text);
    void rebuild();
    void take_stage(ramptoon::Stage stage, uint64_t loading);
    void check_files();

    QStringList models_;
    QString file_;
    ramptoon::LookText text_;
    std::string text_on_disk_;
    ramptoon::Look look_ = ramptoon::Look::load();
    std::optional<ramptoon::Stage> stage_;
    std::vector<ramptoon::MaterialValues> materials_;
    QStringList selected_materials_;
    QString selected_light_ = "key";
    double time_ = 0;
    bool playing_ = false;

    int gesture_ = 0;
    uint64_t wanted_loading_ = 0;  // counts the times that the models were to be read afresh
    uint64_t stage_loading_ = 0;
    bool stays_broken_ = false;  // the trouble is with the file on disk, so a good picture does not end it
    std::map<QString, std::pair<QDateTime, qint64>> stamps_;
    QTimer watch_;
    Worker loader_{[this](const QString& message) { Q_EMIT problem(message); }};
};

}  // namespace studio
