#include <QtWidgets>

#include "window.h"

namespace studio {
namespace {

// Near-neutral greys, so that nothing tints the colours that are being judged.
constexpr const char* STYLE = R"(
QToolTip { background: #17181c; color: #dcdde2; border: 1px solid #444752; padding: 6px; }
QAbstractItemView, QLineEdit, QDoubleSpinBox { border: none; border-radius: 4px; background: #1b1c21; }
QLineEdit, QDoubleSpinBox { padding: 3px; }
QAbstractItemView::item { padding: 2px; }
QAbstractItemView::item:selected { background: #4b4540; color: #ffffff; }
QPushButton { background: #373942; border: none; border-radius: 4px; padding: 4px 10px; }
QPushButton:hover, QPushButton:focus, QToolButton:hover { background: #464955; }
QPushButton::menu-indicator { subcontrol-position: right center; right: 2px; }
QToolButton { border: none; border-radius: 4px; padding: 4px 8px; }
QToolButton:checked { background: #4b4540; color: #f2a65e; }
QToolButton#group { background: #2f3139; color: #dcdde2; font-weight: 600; padding: 2px; margin-top: 3px; }
QToolButton#reset { color: #f2a65e; padding: 2px; }
QToolBar { border: none; spacing: 3px; padding: 3px; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { padding: 8px 12px; color: #9598a3; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: #ffffff; border-color: #f2a65e; }
QSlider::groove:horizontal { height: 4px; background: #17181c; border-radius: 2px; }
QSlider::handle:horizontal { width: 12px; margin: -4px 0; background: #b4b7c2; border-radius: 6px; }
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: #f2a65e; }
QSlider::handle:horizontal:disabled { background: #444752; }
QScrollBar:vertical { width: 8px; background: transparent; }
QScrollBar::handle:vertical { background: #444752; border-radius: 4px; min-height: 24px; }
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical, QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical { height: 0; background: none; }
QSplitter::handle { background: transparent; }
QStatusBar QLabel { color: #9598a3; padding: 0 6px; }
QLabel#heading { color: #9598a3; font-weight: 600; padding: 6px 2px; }
QLabel#banner { background: #5c2a2e; color: #ffe9e9; border-radius: 4px; padding: 8px; }
)";

}  // namespace

void dress_application() {
    QApplication::setOrganizationName("ramptoon");
    QApplication::setApplicationName("studio");
    QApplication::setDesktopFileName("ramptoon-studio");
    QApplication::setWindowIcon(QIcon(":/ramptoon-studio.png"));
    QApplication::setStyle("Fusion");
    QPalette palette(QColor(0x373942), QColor(0x25262c));
    for (auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, QColor(0xdcdde2));
        palette.setColor(QPalette::Disabled, role, QColor(0x6b6e79));
    }
    palette.setColor(QPalette::Base, QColor(0x1b1c21));
    palette.setColor(QPalette::Highlight, QColor(0xf2a65e));
    palette.setColor(QPalette::HighlightedText, QColor(0x17181c));
    palette.setColor(QPalette::PlaceholderText, QColor(0x9598a3));
    QApplication::setPalette(palette);
    // Without a preference, kanji would take their Chinese forms.
    QFont font = QApplication::font();
    font.setFamilies({font.family(), "Noto Sans CJK JP"});
    QApplication::setFont(font);
    qApp->setStyleSheet(STYLE);
}

}  // namespace studio
