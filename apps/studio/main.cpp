#include <QApplication>
#include <QCommandLineParser>
#include <iostream>

#include "window.h"

namespace {

/// Saves the window once all its pictures are drawn, or fails with what stopped them.
void take_screenshot(studio::Window& window, const QString& file) {
    auto give_up = [](const QString& message) {
        std::cerr << "error: " << ramptoon::printable(message.toStdString()) << '\n';
        QApplication::exit(1);
    };
    QObject::connect(
        &window.session, &studio::Session::problem, &window,
        [=](const QString& message) { message.isEmpty() ? void() : give_up(message); }, Qt::QueuedConnection);
    auto* watch = new QTimer(&window);
    QObject::connect(watch, &QTimer::timeout, [=, &window] {
        if (!window.settled()) return;
        watch->stop();
        QImage image = window.grab().toImage().convertToFormat(QImage::Format_RGBA8888);
        ramptoon::Picture picture(image.width(), image.height(), ramptoon::PixelFormat::Bytes);
        std::copy_n(image.constBits(), picture.bytes().size(), picture.bytes().begin());
        try {
            window.session.stage()->refuse_if_input(file.toStdString());
            ramptoon::save(picture, file.toStdString());
            QApplication::exit(0);
        } catch (const ramptoon::Error& error) {
            give_up(error.what());
        }
    });
    watch->start(100);
}

}  // namespace

int main(int argc, char** argv) {
    bool has_screen = !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
                      !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
    if (!has_screen) qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication application(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription("Design a ramptoon look by eye.");
    parser.addPositionalArgument("input", "Models, and perhaps a look file", "[INPUT...]");
    parser.addOption({"screenshot", "Save the window after its first full frame, and quit", "FILE"});
    parser.addHelpOption();
    if (!parser.parse(QApplication::arguments())) {
        std::cerr << "error: " << ramptoon::printable(parser.errorText().toStdString()) << '\n';
        return 2;
    }
    if (parser.isSet("help")) parser.showHelp();
    if (!has_screen && !parser.isSet("screenshot")) {
        std::cerr << "error: the studio needs a display\n";
        return 1;
    }

    studio::dress_application();
    studio::Window window;
    if (parser.isSet("screenshot")) take_screenshot(window, parser.value("screenshot"));
    window.open(parser.positionalArguments());
    window.show();
    if (!parser.isSet("screenshot")) QTimer::singleShot(0, &window, [&] { window.recovery.offer(&window); });
    return QApplication::exec();
}
