// Times the studio with a 1280x720 viewport on the CPU: from main() to the first picture on screen, and from a mouse
// move on a ramp key to the next. Usage: studio_bench MODEL
#include <QtTest>
#include <QtWidgets>
#include <iostream>

#include "curve_editor.h"
#include "viewport.h"
#include "window.h"

int main(int argc, char** argv) {
    QElapsedTimer clock;
    clock.start();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication application(argc, argv);
    QStandardPaths::setTestModeEnabled(true);
    studio::dress_application();
    studio::Window window;
    auto* viewport = window.findChild<studio::Viewport*>();
    auto* curves = window.findChild<studio::CurveEditor*>();
    viewport->set_device(ramptoon::Device::Cpu);
    viewport->setFixedSize(1280, 720);
    window.open(QApplication::arguments().mid(1));
    window.show();
    auto until_painted = [&] {
        QEventLoop loop;
        QObject::connect(viewport, &studio::Viewport::drawn, &loop, &QEventLoop::quit);
        loop.exec();
        viewport->repaint();
        return static_cast<double>(clock.nsecsElapsed()) / 1e6;
    };
    double first_ms = until_painted();

    std::vector<double> times;
    float key = curves->ramp().curves[3].back().position;
    QTest::mousePress(curves, Qt::LeftButton, {}, curves->point_of(key, 1).toPoint());
    for (int step = 1; step <= 41; ++step) {
        if (!QTest::qWaitFor([&] { return window.settled(); }, 60000)) return 1;
        clock.restart();
        QTest::mouseMove(curves, curves->point_of(key + 0.01f * static_cast<float>(step), 1).toPoint(), 0);
        times.push_back(until_painted());
    }
    std::ranges::sort(times);
    std::cout << "{\"first_ms\": " << first_ms << ", \"edit_ms\": " << times[20] << "}\n";
    window.recovery.discard();
}
