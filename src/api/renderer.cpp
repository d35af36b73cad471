#include <ramptoon/renderer.h>

#include "frame/passes.h"
#include "render/dispatcher.h"
#include "stage/stage.h"

namespace ramptoon {

Renderer::Renderer(Device device) : dispatcher_(std::make_unique<Dispatcher>(device)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Picture Renderer::render(const Stage& stage, const View& view, const std::stop_token& stop) {
    return render_passes(stage, view, {view.pass}, stop).front();
}

std::vector<Picture> Renderer::render_passes(const Stage& stage, const View& view, const std::vector<Pass>& passes,
                                             const std::stop_token& stop) {
    for (Pass pass : passes) check_pass(pass);
    std::vector<Picture> pictures;
    dispatcher_->run({1,
                      [&](size_t) {
                          return Request{stage.data().frame(view), passes, view.format};
                      },
                      [&](size_t, std::span<const Picture> drawn) { pictures.assign(drawn.begin(), drawn.end()); },
                      stop});
    return pictures;
}

void Renderer::render(const Stage& stage, std::span<const View> views,
                      const std::function<void(size_t, const Picture&)>& deliver, const std::stop_token& stop) {
    for (const View& view : views) check_pass(view.pass);
    dispatcher_->run({views.size(),
                      [&](size_t i) {
                          return Request{stage.data().frame(views[i]), {views[i].pass}, views[i].format};
                      },
                      [&](size_t i, std::span<const Picture> drawn) { deliver(i, drawn.front()); }, stop});
}

const DeviceWork& Renderer::last_work() const { return dispatcher_->last_work(); }

std::vector<std::string> Renderer::take_warnings() { return dispatcher_->take_warnings(); }

}  // namespace ramptoon
