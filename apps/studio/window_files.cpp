// The window's menus, and its opening, saving and closing.
#include <QtWidgets>

#include "delivery.h"
#include "motion_panels.h"
#include "ramp_panel.h"
#include "viewport.h"
#include "window.h"

namespace studio {
namespace {

void remember(const QStringList& files) {
    QStringList recent = QSettings().value("recent").toStringList();
    for (const QString& file : files) {
        if (QFileInfo::exists(file)) recent.prepend(QFileInfo(file).absoluteFilePath());
    }
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, 10));
}

}  // namespace

void Window::open(const QStringList& files) {
    QStringList models;
    QString look;
    QString clip;
    for (const QString& file : files) {
        if (file.endsWith(".toml", Qt::CaseInsensitive)) {
            look = file;
        } else if (file.endsWith(".vrma", Qt::CaseInsensitive)) {
            clip = file;
        } else if (ramptoon::is_ramp_file(file.toStdString())) {
            ramps_->import_file(file);
        } else {
            models << file;
        }
    }
    if (!look.isEmpty() && (!may_drop_changes() || !session.open_look(look))) return;
    if (!models.empty() || files.empty()) session.open_models(models);
    if (!clip.isEmpty()) timeline_->use_clip_file(clip);
    remember(models + QStringList{look});
}

bool Window::save() {
    QString file = session.work().file;
    if (file.isEmpty()) return save_as();
    if (session.changed_on_disk()) {
        QMessageBox box(QMessageBox::Warning, "Changed on disk", file + " has been changed by another program.",
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
        box.setTextFormat(Qt::PlainText);
        box.button(QMessageBox::Save)->setText("Save as…");
        box.button(QMessageBox::Discard)->setText("Overwrite");
        if (int answer = box.exec(); answer != QMessageBox::Discard) return answer == QMessageBox::Save && save_as();
    }
    return session.save(file);
}

bool Window::save_as() {
    QFileDialog dialog(this, "Save the look", session.work().file.isEmpty() ? "look.toml" : session.work().file,
                       "Looks (*.toml)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("toml");
    if (dialog.exec() != QDialog::Accepted || !session.save(dialog.selectedFiles()[0])) return false;
    remember(dialog.selectedFiles());
    return true;
}

bool Window::may_drop_changes() {
    if (!session.unsaved()) return true;
    auto answer = QMessageBox::warning(this, "Unsaved changes", "Save your changes to this look?",
                                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void Window::closeEvent(QCloseEvent* event) {
    event->setAccepted(may_drop_changes());
    if (event->isAccepted()) recovery.discard();
}

void Window::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->hasUrls() && event->mimeData()->urls()[0].isLocalFile());
}

void Window::dropEvent(QDropEvent* event) {
    QStringList files;
    for (const QUrl& url : event->mimeData()->urls()) files << url.toLocalFile();
    event->accept();
    // Later, so that a question does not hold up the program that the files came from.
    QTimer::singleShot(0, this, [this, files] { open(files); });
}

void Window::add_file_menu() {
    QMenu* menu = menuBar()->addMenu("&File");
    menu->addAction("&New look", QKeySequence::New, this, [this] {
        may_drop_changes() && session.open({session.work().models, "", "", ""});
    });
    auto choose = [this](const QString& title, const QString& filter) {
        if (QStringList files = QFileDialog::getOpenFileNames(this, title, {}, filter); !files.empty()) open(files);
    };
    menu->addAction("&Open…", QKeySequence::Open, this, [=] {
        choose("Open models or a look", "Models and looks (*.vrm *.glb *.gltf *.fbx *.obj *.pmx *.pmd *.zip *.toml)");
    });
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const QString& file : QSettings().value("recent").toStringList())
            recent->addAction(QString(file).replace("&", "&&"), this, [=, this] { open({file}); });
    });
    menu->addAction("&Import a ramp…", this,
                    [=] { choose("Import a ramp", "Ramps (*.csv *.json *.tres *.tscn *.png *.jpg *.webp *.exr)"); });
    menu->addSeparator();
    menu->addAction("&Save", QKeySequence::Save, this, &Window::save);
    menu->addAction("Save &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &Window::save_as);
    menu->addAction("Re&vert", this, [this] { session.work().file.isEmpty() ? void() : open({session.work().file}); });
    menu->addSeparator();
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void Window::add_other_menus() {
    QMenu* menu = menuBar()->addMenu("&Edit");
    QAction* undo = session.history.createUndoAction(this);
    QAction* redo = session.history.createRedoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addActions({undo, redo});

    menu = menuBar()->addMenu("&View");
    menu->addAction("&Frame the model", Qt::Key_F, viewport_, &Viewport::frame_subject);
    menu->addAction("&Play or pause", Qt::Key_Space, timeline_, &Timeline::toggle_play);

    menuBar()->addMenu("&Render")->addAction("&Render…", Qt::CTRL | Qt::Key_R, this, [this] {
        if (session.stage())
            RenderDialog(
                session, viewport_->device(), [this] { return !session.unsaved() || save(); }, this)
                .exec();
    });

    menu = menuBar()->addMenu("E&xport");
    for (int target = 0; const char* name : {"Ramp &atlases…", "&Unreal curves…", "Godot &3 project…",
                                             "Godot &4 project…", "&three.js module…", "&VRM…"}) {
        menu->addAction(name, this, [this, chosen = static_cast<ramptoon::Target>(target++)] {
            export_from(session, chosen, this);
        });
    }
}

}  // namespace studio
