#pragma once

#include <QElapsedTimer>
#include <QMainWindow>

#include "recovery.h"

class QLabel;
class QTabWidget;

namespace studio {

class Gallery;
class RampPanel;
class Timeline;
class Viewport;

/// Sets the program's name, icon and dark theme.
void dress_application();

class Window : public QMainWindow {
public:
    Window();
    ~Window() override;

    /// Each by its kind: models, a look, a clip, or ramps. With none, the demo.
    void open(const QStringList& files);
    /// Whether every picture in it is finished.
    [[nodiscard]] bool settled() const;

    Session session;
    Recovery recovery{session};

protected:
    bool eventFilter(QObject* target, QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* make_lists();
    QWidget* make_middle();
    QWidget* make_panels();
    QWidget* make_view_bar();
    void add_file_menu();
    void add_other_menus();
    void refresh();

    /// These are false if the user cancels or the file cannot be written.
    bool save();
    bool save_as();
    bool may_drop_changes();

    Viewport* viewport_;
    RampPanel* ramps_;
    Timeline* timeline_;
    Gallery* gallery_;
    QTabWidget* panels_;
    QLabel* banner_;
    QLabel* warnings_;
    QElapsedTimer since_wheel_;
};

}  // namespace studio
