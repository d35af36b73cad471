#include <ramptoon/job.h>

#include <algorithm>
#include <future>

#include "base/fail.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "export/exr.h"
#include "export/video.h"

namespace ramptoon {
namespace {

const std::vector<Pass> LAYERS{Pass::Picture,    Pass::Base,     Pass::Shade, Pass::Highlight,
                               Pass::Rim,        Pass::Emission, Pass::Lines, Pass::Background,
                               Pass::ShadowMask, Pass::Normals,  Pass::Depth, Pass::Id};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

std::string frame_file(const Job& job, int frame) {
    return replace_all(job.output, "{frame}", fmt::format("{:04}", frame));
}

std::vector<int> frames_to_draw(const Stage& stage, const Job& job, int whole) {
    auto [first, last] = job.range.value_or(std::pair(0, whole - 1));
    if (first < 0 || first > last || first >= whole)
        fail("there are no frames {}-{}: they run from 0 to {}", first, last, whole - 1);
    last = std::min(last, whole - 1);
    if (last - first >= limits::FRAMES)
        fail("{} frames are more than the limit of {}", last - first + 1, limits::FRAMES);
    bool numbered = job.output.find("{frame}") != std::string::npos;
    if (last > first && !numbered && !is_video(job.output)) {
        fail("{}: {} frames need {{frame}} in the name, or a video's extension; for a still, give a time with --time",
             job.output, last - first + 1);
    }
    std::vector<int> frames;
    for (int frame = first; frame <= last; ++frame) {
        std::error_code missing;
        Path file = frame_file(job, is_video(job.output) ? first : frame);
        stage.refuse_if_input(file);
        if (!job.skip_existing || !std::filesystem::exists(file, missing)) frames.push_back(frame);
    }
    return frames;
}

struct Cancelled {};

}  // namespace

JobReport run_job(Renderer& renderer, const Stage& stage, const Job& job, const Progress& progress) {
    if (job.layers && extension_of(job.output) != ".exr") fail("{}: only an .exr holds layers", job.output);
    int whole = job.frames > 0 ? job.frames : stage.frame_count(job.view.fps);
    std::vector<int> frames = frames_to_draw(stage, job, whole);
    std::vector<Pass> passes = job.layers ? LAYERS : std::vector{job.view.pass};
    std::vector<View> views;
    for (int frame : frames) {
        View view = job.view;
        view.format = is_video(job.output) ? PixelFormat::Bytes : format_for(job.output);
        view.time += frame / view.fps;
        if (job.turntable) view.orbit = static_cast<float>(frame) / static_cast<float>(whole);
        for (Pass pass : passes) views.emplace_back(view).pass = pass;
    }

    std::optional<VideoWriter> video;
    if (is_video(job.output) && !frames.empty())
        video.emplace(frame_file(job, frames.front()), job.view.width, job.view.height, job.view.fps);
    std::array<std::vector<double>, 3> times;
    auto write = [&](int frame, const std::vector<Layer>& layers) {
        Stopwatch clock;
        if (video) {
            video->add(layers[0].picture);
        } else if (job.layers) {
            write_file(frame_file(job, frame), encode_exr(layers));
        } else {
            save(layers[0].picture, frame_file(job, frame));
        }
        times[2].push_back(clock.lap());
    };

    JobReport report;
    std::vector<Layer> layers;
    std::future<void> writing;
    try {
        renderer.render(stage, views, [&](size_t index, const Picture& picture) {
            times[0].push_back(renderer.last_work().pose_ms);
            times[1].push_back(renderer.last_work().draw_ms);
            layers.push_back({views[index].pass, picture});
            if (layers.size() < passes.size()) return;
            if (writing.valid()) writing.get();
            writing = std::async(std::launch::async, write, frames[report.frames++], std::exchange(layers, {}));
            if (progress && !progress(report.frames, static_cast<int>(frames.size()))) throw Cancelled();
        });
    } catch (const Cancelled&) {
        report.cancelled = true;
    }
    if (writing.valid()) writing.get();
    if (video && !report.cancelled) video->finish();
    report.pose_ms = median(times[0]);
    report.draw_ms = median(times[1]);
    report.encode_ms = median(times[2]);
    return report;
}

}  // namespace ramptoon
