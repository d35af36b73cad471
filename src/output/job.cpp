#include <ramptoon/job.h>
#include <ramptoon/output.h>

#include <algorithm>
#include <deque>
#include <future>

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "files/seal.h"
#include "output/finished.h"
#include "output/frame_times.h"
#include "output/layers.h"
#include "output/overwriting.h"
#include "output/paint_layers.h"
#include "output/svg.h"
#include "output/video.h"
#include "render/dispatcher.h"
#include "stage/stage.h"

namespace ramptoon {
namespace {

bool is_svg(const Path& file) { return extension_of(file) == ".svg"; }
bool is_psd(const Path& file) { return extension_of(file) == ".psd"; }

bool is_numbered(const Job& job) { return has_placeholder(job.output.string(), "frame"); }

Path frame_file(const Job& job, int frame) {
    return fill_name(job.output.string(), {{"frame", fmt::format("{:04}", frame)}, {"model", job.model}});
}

/// The stage with each model playing its first clip, if the job asks for motion and would otherwise get none.
std::optional<StageData> set_moving(const StageData& stage, const Job& job, std::vector<std::string>& notes) {
    bool asks_for_motion = is_video(job.output) || is_numbered(job) || job.range || job.view.time > 0;
    if (!asks_for_motion || job.turntable || stage.duration() > 0) return std::nullopt;
    Cast cast = stage.cast();
    for (CastMember& member : cast.members) {
        const Asset& asset = member.model->asset();
        auto first = std::ranges::find_if(asset.clips, has_motion);
        if (member.choreography.clip || first == asset.clips.end()) continue;
        member.choreography.clip = clip_of(member.model->shared_asset(), *first);
        notes.push_back(fmt::format("{}: nothing else moves, so it plays its first clip with motion, {}", asset.name,
                                    in_quotes(first->name)));
    }
    if (cast == stage.cast()) return std::nullopt;
    return std::make_optional<StageData>(cast, stage.shared_look(), &stage);
}

std::vector<int> frames_to_draw(const StageData& stage, const Job& job, int whole) {
    auto [first, last] = job.range.value_or(std::pair(0, whole - 1));
    if (first < 0 || first > last || first >= whole)
        fail("there are no frames {}-{}: they run from 0 to {}", first, last, whole - 1);
    last = std::min(last, whole - 1);
    if (last - first >= limits::FRAMES)
        fail(ErrorKind::OverLimit, "{} frames are more than the limit of {}", last - first + 1, limits::FRAMES);
    if (last > first && !is_numbered(job) && !is_video(job.output)) {
        fail("{}: {} frames need {{frame}} in the name, or a video's extension", job.output.string(), last - first + 1);
    }
    const OverwriteRule rule(stage.files());
    auto is_wanted = [&](const Path& file) {
        rule.check_named(file);
        if (job.skip_existing && is_finished_file(file)) return false;
        if (!job.named_by_user) rule.check_unnamed(file);
        if (job.veto && is_there(file)) job.veto(file);
        return true;
    };
    std::vector<int> frames;
    if (is_video(job.output) && !is_wanted(frame_file(job, first))) return frames;
    for (int frame = first; frame <= last; ++frame) {
        if (is_video(job.output) || is_wanted(frame_file(job, frame))) frames.push_back(frame);
    }
    return frames;
}

View view_of(const Job& job, int frame, int whole) {
    View view = job.view;
    view.format = is_video(job.output) || is_document(job.output) ? PixelFormat::Bytes : format_for(job.output);
    view.time += frame / view.fps;
    view.still = view.still || whole == 1;
    if (job.turntable) view.orbit = static_cast<float>(frame) / static_cast<float>(whole);
    return view;
}

std::vector<Pass> passes_for(const Job& job) {
    const Pass pass = job.view.pass;
    check_pass(pass);
    if (job.layers && extension_of(job.output) != ".exr" && !is_psd(job.output))
        fail("{}: only an .exr or a .psd holds layers", job.output.string());
    if (is_document(job.output) && pass != Pass::Picture && !(is_svg(job.output) && pass == Pass::Ink)) {
        fail("{}: it holds {}, and cannot hold the pass \"{}\"", job.output.string(),
             is_svg(job.output) ? "the ink" : "the picture's layers", PASS_NAMES.at(static_cast<size_t>(pass)));
    }
    if (is_svg(job.output)) return {own_pass(PASS_FEATURES)};
    if (is_psd(job.output)) return {PSD_PASSES.begin(), PSD_PASSES.end()};
    return job.layers ? std::vector(EXR_LAYERS.begin(), EXR_LAYERS.end()) : std::vector{pass};
}

/// Encodes and writes each frame while the next is drawn.
class FrameWriter {
public:
    FrameWriter(const Job& job, const StageData& stage, std::span<const int> frames, FrameTimes& times)
        : job_(job), frames_(frames), times_(times) {
        for (const StagedModel& model : stage.models()) names_.push_back(model.name);
        if (is_video(job.output) && !frames.empty())
            video_.emplace(frame_file(job, frames.front()), job.view.width, job.view.height, job.view.fps);
    }

    void add(Frame source, std::span<const Picture> pictures) {
        std::vector kept(pictures.begin(), pictures.end());
        kept[0].set_dpi(job_.dpi);
        wait();
        writing_ = std::async(in_background(),
                              [this, frame = frames_[count_++], source = std::move(source),
                               kept = std::move(kept)]() mutable { write(frame, source, std::exchange(kept, {})); });
    }

    void finish(JobReport& report) {
        wait();
        report.frames = count_;
        if (!video_ || count_ == 0) return;
        if (count_ == std::ssize(frames_)) return video_->finish();
        report.notes.push_back(
            fmt::format("{} has the first {} of {} frames", video_->finish_early().string(), count_, frames_.size()));
    }

private:
    void wait() {
        if (writing_.valid()) writing_.get();
    }

    void write(int frame, const Frame& source, const std::vector<Picture>& pictures) {
        Stopwatch clock;
        if (video_) {
            video_->add(pictures[0]);
        } else if (is_svg(job_.output)) {
            write_file(frame_file(job_, frame), as_bytes(encode_svg(source, pictures[0], names_)));
        } else if (is_psd(job_.output)) {
            write_file(frame_file(job_, frame), encode_paint_layers(pictures, source.data.finish));
        } else if (job_.layers) {
            write_file(frame_file(job_, frame), encode_layers(pictures));
        } else {
            save(pictures[0], frame_file(job_, frame));
        }
        times_.add_encoding(clock.lap());
    }

    const Job& job_;
    std::span<const int> frames_;
    FrameTimes& times_;
    std::vector<std::string> names_;  // of the models
    int count_ = 0;
    std::optional<VideoWriter> video_;
    std::future<void> writing_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace

JobReport run_job(Renderer& renderer, const Stage& stage, const Job& order, const Progress& progress) {
    Job job = order;
    const std::vector<Pass> passes = passes_for(job);
    const std::vector<CastMember>& members = stage.data().cast().members;
    if (job.model.empty() && !members.empty()) job.model = members.front().name;
    JobReport report;
    const std::optional<StageData> moving = set_moving(stage.data(), job, report.notes);
    const StageData& drawn = moving ? *moving : stage.data();
    const int whole = job.frames > 0 ? job.frames : drawn.frame_count(job.view.fps);
    if (whole == 1 && job.frames == 0 && is_video(job.output))
        report.notes.push_back(frame_file(job, 0).string() +
                               ": no clip or keyframe gives it a length, so it has one frame; give it a duration");
    const std::vector<int> frames = frames_to_draw(drawn, job, whole);

    FrameTimes times;
    FrameWriter writer(job, drawn, frames, times);
    std::deque<Frame> in_flight;
    auto request_at = [&](size_t index) {
        View view = view_of(job, frames[index], whole);
        Frame& frame = in_flight.emplace_back(drawn.frame(view));
        if (is_svg(job.output)) frame.data.has_hull = 0;  // which has no curves to give
        return Request{frame, passes, view.format};
    };
    auto deliver = [&](size_t index, std::span<const Picture> pictures) {
        times.add(renderer.dispatcher().last_work());
        writer.add(std::move(in_flight.front()), pictures);
        in_flight.pop_front();
        if (progress && !progress(static_cast<int>(index + 1), static_cast<int>(frames.size())))
            fail(ErrorKind::Cancelled, "cancelled");
    };
    // Other runs, on other machines, may draw the frames next to these.
    const bool portable = is_numbered(job) || job.range;
    report.cancelled =
        !renderer.dispatcher().run_unless_cancelled({frames.size(), request_at, deliver, job.stop, portable});
    writer.finish(report);
    times.fill_in(report);
    return report;
}

bool is_document(const Path& file) { return is_svg(file) || is_psd(file); }

bool is_finished(const Job& job) {
    if (is_numbered(job)) return false;
    // A PNG that is not ours may be the model's texture.
    const Path file = frame_file(job, 0);
    return is_finished_file(file) && (extension_of(file) != ".png" || is_sealed(file));
}

}  // namespace ramptoon
