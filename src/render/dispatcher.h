#pragma once

#include <ramptoon/renderer.h>

#include <deque>

#include "core/fail.h"
#include "render/backend.h"

namespace ramptoon {

/// Some passes of one frame.
struct Request {
    Frame frame;
    std::vector<Pass> passes;
    PixelFormat format;
    bool paints_faces = true;  // Pass::Ink gets the lines that are painted on them
};

/// Frames to draw one after another.
struct Sequence {
    size_t count;
    std::function<Request(size_t)> request_at;
    /// Gets a picture for each pass of the request, in its order.
    std::function<void(size_t, std::span<const Picture>)> deliver;
    std::stop_token stop{};
    /// The frames must equal those that any other machine would draw, so Device::Auto leaves them to the CPU.
    bool portable = false;
};

/// Chooses the back end for a sequence, keeps it fed, and under Device::Auto finishes on the CPU if the GPU fails.
class Dispatcher {
public:
    using OpenGpu = std::function<std::unique_ptr<Backend>(bool allow_software)>;

    /// With this machine's back ends.
    explicit Dispatcher(Device device);
    Dispatcher(Device device, std::unique_ptr<Backend> cpu, OpenGpu open_gpu, int threads);

    void run(const Sequence& sequence);
    /// False in place of ErrorKind::Cancelled.
    bool run_unless_cancelled(const Sequence& sequence);

    [[nodiscard]] const DeviceWork& last_work() const { return work_; }
    Warnings take_warnings() { return std::exchange(warnings_, {}); }

private:
    /// One of the frames that a request's passes need.
    struct Pending {
        Frame frame;
        double pose_ms = 0;  // on the first of a request's frames
        double ink_ms = 0;
        std::vector<Pass> to_deliver{};  // on the last
        bool paints_faces = false;
        bool is_submitted = false;
    };

    void look_ahead(const Sequence& sequence, size_t& requested);
    void consider_gpu(const Frame& frame, size_t count);
    std::vector<Picture> draw_next(const std::stop_token& stop, DeviceWork& work);
    Backend& backend();
    void give_up_gpu(const Error& error);
    Picture spare_picture(const Frame& frame, int pass);

    Device device_;
    std::unique_ptr<Backend> cpu_;
    std::unique_ptr<Backend> gpu_;
    OpenGpu open_gpu_;
    int threads_;
    bool tried_gpu_ = false;
    bool keeps_to_cpu_ = false;  // in this run
    double cpu_seconds_ = 0;
    std::deque<Pending> pending_;
    std::array<std::vector<Picture>, PASS_COUNT> pictures_;  // that each pass was last drawn into
    DeviceWork work_;
    Warnings warnings_;
};

}  // namespace ramptoon
