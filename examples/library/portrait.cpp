// Draws a portrait of a model: portrait MODEL OUTPUT.png
#include <ramptoon/ramptoon.h>

#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 3) throw ramptoon::Error("usage: portrait MODEL OUTPUT.png");
    auto model = ramptoon::Model::load(argv[1]);
    auto look = ramptoon::Look::load("anime", {"camera.shot=bust", "camera.yaw=20"});
    ramptoon::Stage stage({model}, look);
    ramptoon::Renderer renderer;
    ramptoon::save(renderer.render(stage, {.width = 512, .height = 512}), argv[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
