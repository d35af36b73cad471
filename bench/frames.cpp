// Times a turntable from scene to pixels in memory, as the peers are timed. Usage: frames_bench MODEL LOOK [SETTING...]
#include <ramptoon/ramptoon.h>

#include <algorithm>
#include <chrono>
#include <iostream>

int main(int count, char** arguments) {
    constexpr int FRAMES = 16;
    using Clock = std::chrono::steady_clock;
    if (count < 3) return 2;
    ramptoon::Stage stage({ramptoon::Model::load(arguments[1])},
                          ramptoon::Look::load(arguments[2], {arguments + 3, arguments + count}));
    ramptoon::Renderer renderer(ramptoon::Device::Cpu);
    std::vector<double> times;
    for (int frame = 0; frame < FRAMES; ++frame) {
        ramptoon::View view;
        view.orbit = static_cast<float>(frame) / FRAMES;
        Clock::time_point start = Clock::now();
        renderer.render(stage, view);
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    std::ranges::sort(times);
    std::cout << "{\"frame_ms\": " << times[FRAMES / 2] << "}\n";
}
