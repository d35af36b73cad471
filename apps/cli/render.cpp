// The commands that draw models: one job, a batch of them, or a sheet.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <utility>

#include "batch.h"
#include "commands.h"
#include "platform/program.h"

namespace cli {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

ramptoon::Progress progress_bar(const std::string& title) {
    return [title = ramptoon::printable(title), start = Clock::now()](int done, int total) {
        constexpr int WIDTH = 24;
        if (ramptoon::is_terminal(stderr)) {
            long left = std::lround(seconds_since(start) * (total - done) / done);
            std::string bar = fmt::format("[{:<{}}] {}/{}, {}:{:02} left", std::string(WIDTH * done / total, '#'),
                                          WIDTH, done, total, left / 60, left % 60);
            fmt::print(stderr, "\r\x1b[K{}{}", done < total ? bar : title,
                       done < total && ramptoon::stop_signal() == 0 ? "" : "\n");
        }
        return ramptoon::stop_signal() == 0;
    };
}

std::vector<Task> tasks_of(const Options& options, const ramptoon::Look& look, const std::string& pattern) {
    if (options.inputs.empty() && look.lists_models()) return {{{}, stem_of(options.look)}};
    if (options.inputs.empty()) return {{{"builtin:demo"}, "demo"}};
    if (!ramptoon::has_placeholder(pattern, "model")) return {{options.inputs, ""}};
    return one_task_each(options.inputs);
}

ramptoon::Job job_of(const Options& options) {
    ramptoon::Job job = options.job;
    job.turntable = options.turntable > 0;
    job.view.time = options.time.value_or(0);
    if (options.duration) job.frames = std::max(1, static_cast<int>(std::lround(*options.duration * job.view.fps)));
    if (options.time && !options.duration) job.frames = 1;
    if (job.turntable) job.frames = options.turntable;
    const bool moves = !options.camera.empty() || (!options.clips.empty() && !has_extension(options.clips[0], ".vpd"));
    bool several = job.frames > 1 || (job.frames == 0 && moves);
    job.output = !options.output.empty() ? options.output : several ? "{model}-{frame}.png" : "{model}.png";
    job.named_by_user = !options.output.empty();
    filled_name(job.output.string(), {{"frame", ""}, {"model", ""}});
    if (ramptoon::is_video(job.output)) return job;
    bool one_chosen = job.range && job.range->first == job.range->second;
    if (job.frames > 1 && !one_chosen && !ramptoon::has_placeholder(job.output.string(), "frame")) {
        throw UsageError(
            "several frames need {frame} in the output's name, as in -o 'turn-{frame}.png', or a video's extension");
    }
    if (ramptoon::is_document(job.output)) return job;
    try {
        ramptoon::format_for(job.output);
    } catch (const ramptoon::Error& error) {
        if (error.kind() == ramptoon::ErrorKind::Unsupported) throw;
        throw UsageError(fmt::format("{}, or .svg, .psd, .mp4, .webm or .gif", error.what()));
    }
    return job;
}

struct Loaded {
    ramptoon::Stage stage;
    double ms;
};

Loaded load_stage(const Task& task, const ramptoon::Look& look) {
    Clock::time_point start = Clock::now();
    std::vector<ramptoon::Model> models;
    models.reserve(task.models.size());
    for (const std::string& input : task.models) models.push_back(load_model(input));
    ramptoon::Stage stage(models, look);
    warn(stage.warnings());
    return {stage, 1000 * seconds_since(start)};
}

/// A member of a JSON object, after another; nothing if there are no steps.
std::string steps_as_json(std::string_view key, const ramptoon::Timings& steps) {
    std::vector<std::string> members;
    for (const auto& [name, ms] : steps) members.push_back(fmt::format("{}: {:.3f}", ramptoon::in_quotes(name), ms));
    return steps.empty() ? "" : fmt::format(R"(, "{}": {{{}}})", key, fmt::join(members, ", "));
}

void print_stats(const Loaded& loaded, const ramptoon::JobReport& report, const std::string& device) {
    fmt::print(R"({{"device": {}, "triangles": {}, "frames": {})", ramptoon::in_quotes(device),
               loaded.stage.triangles(), report.frames);
    fmt::print(R"(, "load_ms": {:.2f}, "pose_ms": {:.2f}, "frame_ms": {:.2f}, "encode_ms": {:.2f})", loaded.ms,
               report.pose_ms, report.draw_ms, report.encode_ms);
    fmt::print("{}{}{}}}\n", steps_as_json("load_steps_ms", loaded.stage.timings()),
               steps_as_json("cpu_ms", report.cpu_steps), steps_as_json("gpu_ms", report.gpu_steps));
}

/// What a command does with each task.
struct Work {
    std::function<std::string(const Task&)> title;
    std::function<bool(const Task&)> is_finished;
    std::function<ramptoon::JobReport(ramptoon::Renderer&, const ramptoon::Stage&, const Task&, const ramptoon::Veto&,
                                      const ramptoon::Progress&)>
        draw;
};

/// Draws each task's stage while the next is being loaded. In a batch a failure is reported and the rest go on.
void run_tasks(const Options& options, const ramptoon::Look& look, std::vector<Task> tasks, const Work& work) {
    size_t asked = tasks.size();
    BatchInputs inputs(tasks);
    auto veto = [&](const std::filesystem::path& file) { inputs.protect(file); };
    if (options.job.skip_existing) std::erase_if(tasks, work.is_finished);
    ramptoon::Renderer renderer(options.device);
    auto start_loading = [&](size_t i) {
        return i < tasks.size()
                   ? std::async(i == 0 || ramptoon::thread_count() == 1 ? std::launch::deferred : std::launch::async,
                                load_stage, tasks[i], look)
                   : std::future<Loaded>();
    };
    std::future<Loaded> next = start_loading(0);
    ramptoon::Progress batch = progress_bar(fmt::format("{} models", tasks.size()));
    int failures = 0;
    for (size_t i = 0; i < tasks.size() && ramptoon::stop_signal() == 0; ++i) {
        try {
            Loaded loaded = std::exchange(next, start_loading(i + 1)).get();
            ramptoon::catch_stop_signals();
            auto quiet = [](int, int) { return ramptoon::stop_signal() == 0; };
            ramptoon::JobReport report = work.draw(renderer, loaded.stage, tasks[i], veto,
                                                   tasks.size() > 1 ? quiet : progress_bar(work.title(tasks[i])));
            for (const std::string& note : report.notes) say("note", note);
            warn(renderer.take_warnings());
            if (options.stats) print_stats(loaded, report, renderer.last_work().device);
        } catch (const std::exception& error) {
            if (asked == 1) throw;
            say("error", error.what());
            ++failures;
        }
        if (tasks.size() > 1) batch(static_cast<int>(i + 1), static_cast<int>(tasks.size()));
    }
    if (ramptoon::stop_signal() != 0) throw Interrupted{ramptoon::stop_signal()};
    if (failures > 0) throw ramptoon::Error(fmt::format("{} of {} models failed", failures, asked));
}

}  // namespace

void render(Options options) {
    sort_inputs(options);
    if (options.clips.size() > 1) throw UsageError("render takes one --clip; sheet takes several");
    const ramptoon::Job common = job_of(options);
    ramptoon::Look look = load_look(options);
    auto job_for = [&](const Task& task, const ramptoon::Veto& veto = {}) {
        ramptoon::Job job = common;
        job.model = task.name;
        job.veto = veto;
        return job;
    };
    run_tasks(options, look, tasks_of(options, look, common.output.string()),
              {[&](const Task& task) {
                   return filled_name(common.output.string(), {{"frame", "{frame}"}, {"model", task.name}});
               },
               [&](const Task& task) { return ramptoon::is_finished(job_for(task)); },
               [&](auto& renderer, const auto& stage, const Task& task, const auto& veto, const auto& progress) {
                   return ramptoon::run_job(renderer, stage, job_for(task, veto), progress);
               }});
}

void sheet(Options options) {
    sort_inputs(options);
    filled_name(options.output, {{"model", ""}});
    ramptoon::Sheet common = options.sheet;
    common.cell = options.job.view;
    common.keeps_edits = options.job.skip_existing;
    common.clips = std::exchange(options.clips, {});
    ramptoon::Look look = load_look(options);
    auto sheet_for = [&](const Task& task, const ramptoon::Veto& veto = {}) {
        ramptoon::Sheet sheet = common;
        sheet.output = filled_name(options.output, {{"model", task.name}});
        sheet.veto = veto;
        return sheet;
    };
    const std::vector<Task> tasks = tasks_of(options, look, options.output);
    if (common.normals) refuse_names_of_normals(tasks);
    run_tasks(options, look, tasks,
              {[&](const Task& task) { return sheet_for(task).output.string(); },
               [&](const Task& task) { return ramptoon::is_finished(sheet_for(task)); },
               [&](auto& renderer, const auto& stage, const Task& task, const auto& veto, const auto& progress) {
                   return ramptoon::make_sheet(renderer, stage, sheet_for(task, veto), progress);
               }});
}

}  // namespace cli
