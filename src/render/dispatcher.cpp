#include "render/dispatcher.h"

#include <algorithm>

#include "core/stopwatch.h"
#include "frame/passes.h"
#include "platform/system.h"
#include "render/cpu/cpu_backend.h"
#include "render/painted_lines.h"
#include "render/strokes/strokes.h"
#include "render/vulkan/vulkan_backend.h"

namespace ramptoon {
namespace {

// Rough figures are enough, since near the balance either choice costs about the same.
constexpr double GPU_START_SECONDS = 0.7;
constexpr double CPU_SECONDS_A_PIXEL = 15e-9;
constexpr double CPU_SECONDS_A_TRIANGLE = 300e-9;

/// Null if only real GPUs will do and there is none, which is no fault.
std::unique_ptr<Backend> open_gpu(bool allow_software) {
    auto is_real = [](const DeviceInfo& device) { return device.kind != "software" && device.lacks.empty(); };
    if (!allow_software && std::ranges::none_of(list_gpus(), is_real)) return nullptr;
    return make_vulkan_backend(
        {environment_variable("RAMPTOON_GPU"), allow_software, !environment_variable("RAMPTOON_VALIDATE").empty()});
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices = list_gpus();
    devices.insert(devices.begin(),
                   {fmt::format("{}, {} threads", usable_kernels().front()->name, thread_count()), "cpu", ""});
    return devices;
}

Dispatcher::Dispatcher(Device device)
    : Dispatcher(device, make_cpu_backend(*usable_kernels().front()), open_gpu, thread_count()) {}

Dispatcher::Dispatcher(Device device, std::unique_ptr<Backend> cpu, OpenGpu open_gpu, int threads)
    : device_(device), cpu_(std::move(cpu)), open_gpu_(std::move(open_gpu)), threads_(threads) {
    if (device_ == Device::Gpu) gpu_ = open_gpu_(true);
}

void Dispatcher::run(const Sequence& sequence) try {
    keeps_to_cpu_ = sequence.portable && device_ == Device::Auto;
    size_t requested = 0;
    for (size_t index = 0; index < sequence.count; ++index) {
        DeviceWork work;
        std::array<Picture, PASS_COUNT> drawn;
        std::vector<Pass> passes;
        while (passes.empty()) {
            stop_if_asked(sequence.stop);
            look_ahead(sequence, requested);
            std::vector<Picture> pictures = draw_next(sequence.stop, work);
            const Pending& done = pending_.front();
            for (size_t pass_index = 0; pass_index < pictures.size(); ++pass_index)
                drawn.at(done.frame.data.passes[pass_index]) = pictures[pass_index];
            if (done.paints_faces && (done.frame.data.pass_bits & 1 << PASS_INK) != 0)
                add_painted_lines(find_painted_lines(done.frame, drawn[PASS_FEATURES]), drawn[PASS_INK]);
            passes = done.to_deliver;
            pending_.pop_front();
        }
        work_ = std::move(work);
        std::vector<Picture> pictures;
        for (Pass pass : passes) pictures.push_back(drawn.at(static_cast<size_t>(pass)));
        sequence.deliver(index, pictures);
    }
} catch (...) {
    pending_.clear();
    cpu_->abandon();
    if (gpu_) gpu_->abandon();
    throw;
}

bool Dispatcher::run_unless_cancelled(const Sequence& sequence) try {
    run(sequence);
    return true;
} catch (const Error& error) {
    if (error.kind() != ErrorKind::Cancelled) throw;
    return false;
}

/// A GPU draws the next frame while this one is read back and delivered, so that must be posed already.
void Dispatcher::look_ahead(const Sequence& sequence, size_t& requested) {
    while (pending_.size() < FRAMES_IN_FLIGHT && requested < sequence.count) {
        Stopwatch clock;
        Request request = sequence.request_at(requested++);
        const size_t first = pending_.size();
        const double pose_ms = clock.lap();
        for (Frame& frame : frames_for_passes(request.frame, request.passes, request.format)) {
            if (pending_.size() > first) frame.timings.clear();
            Stopwatch inking;
            if (frame.data.sampling == SAMPLING_PICTURE) add_ink(frame, sequence.stop);
            pending_.push_back(
                {.frame = std::move(frame), .ink_ms = inking.lap(), .paints_faces = request.paints_faces});
        }
        pending_[first].pose_ms = pose_ms;
        pending_.back().to_deliver = request.passes;
        if (requested == 1) consider_gpu(request.frame, sequence.count * pending_.size());
    }
}

/// Earlier jobs count too, so a program that draws one picture at a time moves to the GPU once that would have paid.
void Dispatcher::consider_gpu(const Frame& frame, size_t count) {
    double seconds = CPU_SECONDS_A_PIXEL * frame.data.size.x * frame.data.size.y +
                     CPU_SECONDS_A_TRIANGLE * static_cast<double>(frame.triangles->size());
    cpu_seconds_ += seconds * static_cast<double>(count) / threads_;
    if (device_ != Device::Auto || keeps_to_cpu_ || tried_gpu_ || cpu_seconds_ < GPU_START_SECONDS) return;
    tried_gpu_ = true;
    try {
        gpu_ = open_gpu_(false);
    } catch (const Error& error) {
        give_up_gpu(error);
    }
}

std::vector<Picture> Dispatcher::draw_next(const std::stop_token& stop, DeviceWork& work) {
    Stopwatch clock;
    const Frame& frame = pending_.front().frame;
    std::vector<Picture> pictures;
    for (int pass : std::span(frame.data.passes, frame.data.pass_count)) pictures.push_back(spare_picture(frame, pass));
    Backend& chosen = backend();
    const bool on_gpu = &chosen == gpu_.get();
    BackendWork done;
    try {
        for (size_t i = 0; i < std::min(pending_.size(), FRAMES_IN_FLIGHT); ++i) {
            if (!std::exchange(pending_[i].is_submitted, true)) chosen.submit(pending_[i].frame);
        }
        done = chosen.collect(pictures, stop);
    } catch (const Error& error) {
        if (!on_gpu || error.kind() == ErrorKind::Cancelled) throw;
        give_up_gpu(error);
        pictures.clear();
        return draw_next(stop, work);
    }
    work.device = chosen.name();
    work.pose_ms += pending_.front().pose_ms;
    work.draw_ms += pending_.front().ink_ms + clock.lap();
    add_times(work.cpu_steps, frame.timings);
    add_times(on_gpu ? work.gpu_steps : work.cpu_steps, done.steps);
    work.uploaded_bytes += done.uploaded_bytes;
    return pictures;
}

Backend& Dispatcher::backend() {
    if (device_ == Device::Gpu && !gpu_) gpu_ = open_gpu_(true);
    return gpu_ && !keeps_to_cpu_ ? *gpu_ : *cpu_;
}

/// Throws the error again unless the CPU may take over.
void Dispatcher::give_up_gpu(const Error& error) {
    gpu_.reset();
    for (Pending& pending : pending_) pending.is_submitted = false;
    if (device_ != Device::Auto) throw error;
    warnings_.push_back(fmt::format("{}; going on with the CPU", error.what()));
}

/// Fresh memory costs as much as filling it. Two are kept, since one may still be being encoded.
Picture Dispatcher::spare_picture(const Frame& frame, int pass) {
    ivec2 size = frame.data.size;
    for (std::vector<Picture>& kept : pictures_) {
        std::erase_if(kept, [&](const Picture& old) {
            return ivec2(old.width(), old.height()) != size || old.format() != frame.format;
        });
    }
    std::vector<Picture>& kept = pictures_.at(pass);
    auto spare = std::ranges::find(kept, false, &Picture::is_shared);
    if (spare != kept.end()) return *spare;
    if (kept.size() == 2) kept.erase(kept.begin());
    return kept.emplace_back(size.x, size.y, frame.format,
                             is_color_pass(pass) ? PixelContent::Color : PixelContent::Data);
}

}  // namespace ramptoon
