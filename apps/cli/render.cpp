// The commands that draw models: one job, a batch of them, or a sheet.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <fstream>
#include <future>
#include <map>
#include <set>
#include <utility>

#include "commands.h"

namespace cli {
namespace {

using Clock = std::chrono::steady_clock;

volatile std::sig_atomic_t stop_signal = 0;

/// The first Ctrl-C lets the file in hand finish; a second stops at once.
void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = [](int number) { stop_signal = number; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before {};
        if (sigaction(number, nullptr, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(number, &action, nullptr);
    }
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

ramptoon::Progress progress_bar(const std::string& title) {
    return [title, start = Clock::now()](int done, int total) {
        constexpr int WIDTH = 24;
        if (isatty(STDERR_FILENO) != 0) {
            long left = std::lround(seconds_since(start) * (total - done) / done);
            std::string bar = fmt::format("[{:<{}}] {}/{}, {}:{:02} left", std::string(WIDTH * done / total, '#'),
                                          WIDTH, done, total, left / 60, left % 60);
            fmt::print(stderr, "\r\x1b[K{}{}", done < total ? bar : title,
                       done < total && stop_signal == 0 ? "" : "\n");
        }
        return stop_signal == 0;
    };
}

/// The models of one stage, and where its pictures go.
struct Task {
    std::vector<std::string> models;
    std::string output;
};

std::vector<Task> tasks_of(const Options& options, const ramptoon::Look& look, const std::string& pattern) {
    if (options.inputs.empty() && look.lists_models()) return {{{}, with_model(pattern, options.look)}};
    if (options.inputs.empty()) return {{{"builtin:demo"}, with_model(pattern, "demo")}};
    if (pattern.find("{model}") == std::string::npos) return {{options.inputs, pattern}};
    std::vector<Task> tasks;
    std::map<std::string, std::string> sources;
    for (const std::string& input : options.inputs) {
        auto [entry, is_new] = sources.emplace(with_model(pattern, input), input);
        if (is_new) tasks.push_back({{input}, entry->first});
        if (entry->second != input)
            throw UsageError(fmt::format("{} and {} would both be written to {}", entry->second, input, entry->first));
    }
    return tasks;
}

ramptoon::Job job_of(const Options& options) {
    ramptoon::Job job = options.job;
    job.turntable = options.turntable > 0;
    job.view.time = options.time.value_or(0);
    if (options.duration) job.frames = std::max(1, static_cast<int>(std::lround(*options.duration * job.view.fps)));
    if (options.time && !options.duration) job.frames = 1;
    if (job.turntable) job.frames = options.turntable;
    bool several = job.frames > 1 || (job.frames == 0 && !options.clips.empty());
    job.output = !options.output.empty() ? options.output : several ? "{model}-{frame}.png" : "{model}.png";
    if (ramptoon::is_video(job.output)) return job;
    bool one_chosen = job.range && job.range->first == job.range->second;
    if (job.frames > 1 && !one_chosen && job.output.find("{frame}") == std::string::npos) {
        throw UsageError(
            "several frames need {frame} in the output's name, as in -o 'turn-{frame}.png', or a video's extension");
    }
    try {
        ramptoon::format_for(job.output);
    } catch (const ramptoon::Error& error) {
        throw UsageError(fmt::format("{}, or .mp4, .webm or .gif", error.what()));
    }
    return job;
}

std::string first_file(std::string output) {
    if (size_t at = output.find("{frame}"); at != std::string::npos) output.replace(at, 7, "0000");
    return output;
}

/// Whether the file is there, and is not a PNG that ramptoon drew.
bool is_foreign(const std::string& file) {
    if (!std::filesystem::is_regular_file(file)) return false;
    std::string start(64, ' ');
    std::ifstream old(file, std::ios::binary);
    return old && (old.read(start.data(), 64), start.find("ramptoon") == std::string::npos);
}

/// In a batch, one model's picture may take the name of another's texture.
void refuse_to_replace_textures(const std::vector<Task>& tasks) {
    if (tasks.size() < 2) return;
    std::set<std::filesystem::path> at_risk;

    for (const Task& task : tasks) {
        if (is_foreign(first_file(task.output))) at_risk.insert(std::filesystem::canonical(first_file(task.output)));
    }
    if (at_risk.empty()) return;
    for (const Task& task : tasks) {
        std::vector<std::filesystem::path> files;
        try {
            files = ramptoon::Model::load(task.models[0]).files();
        } catch (const ramptoon::Error&) {  // reported in its turn
        }
        for (const std::filesystem::path& file : files) {
            if (at_risk.contains(std::filesystem::weakly_canonical(file)))
                throw ramptoon::Error(
                    fmt::format("{}: belongs to {}, and would be lost", file.string(), task.models[0]));
        }
    }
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

void print_stats(const Loaded& loaded, const ramptoon::JobReport& report, const ramptoon::DeviceWork& work) {
    std::string passes;
    for (const auto& [name, ms] : work.passes)
        passes += fmt::format("{}\"{}\": {:.3f}", passes.empty() ? ", \"gpu_ms\": {" : ", ", name, ms);
    fmt::print(
        R"({{"device": {}, "triangles": {}, "frames": {}, "load_ms": {:.2f}, "pose_ms": {:.2f}, "frame_ms": {:.2f}, "encode_ms": {:.2f}{}}})"
        "\n",
        ramptoon::in_quotes(work.device), loaded.stage.triangles(), report.frames, loaded.ms, report.pose_ms,
        report.draw_ms, report.encode_ms, passes.empty() ? "" : passes + "}");
}

/// Does `work` on each task's stage, while the next is being loaded. In a batch a failure is reported and the rest go
/// on.
void run_tasks(const Options& options, const ramptoon::Look& look, std::vector<Task> tasks,
               const std::function<ramptoon::JobReport(ramptoon::Renderer&, const ramptoon::Stage&, const Task&,
                                                       const ramptoon::Progress&)>& work) {
    size_t asked = tasks.size();
    std::erase_if(tasks,
                  [&](const Task& task) { return options.job.skip_existing && std::filesystem::exists(task.output); });
    refuse_to_replace_textures(tasks);
    ramptoon::Renderer renderer(options.device);
    auto start_loading = [&](size_t i) {
        return i < tasks.size()
                   ? std::async(i == 0 || options.threads == 1 ? std::launch::deferred : std::launch::async, load_stage,
                                tasks[i], look)
                   : std::future<Loaded>();
    };
    std::future<Loaded> next = start_loading(0);
    ramptoon::Progress batch = progress_bar(fmt::format("{} models", tasks.size()));
    int failures = 0;
    for (size_t i = 0; i < tasks.size() && stop_signal == 0; ++i) {
        try {
            Loaded loaded = std::exchange(next, start_loading(i + 1)).get();
            catch_stop_signals();
            auto quiet = [](int, int) { return stop_signal == 0; };
            ramptoon::JobReport report =
                work(renderer, loaded.stage, tasks[i], tasks.size() > 1 ? quiet : progress_bar(tasks[i].output));
            warn(renderer.take_warnings());
            if (options.stats) print_stats(loaded, report, renderer.last_work());
        } catch (const std::exception& error) {
            if (asked == 1) throw;
            fmt::print(stderr, "error: {}\n", error.what());
            ++failures;
        }
        if (tasks.size() > 1) batch(static_cast<int>(i + 1), static_cast<int>(tasks.size()));
    }
    if (stop_signal != 0) throw Interrupted{stop_signal};
    if (failures > 0) throw ramptoon::Error(fmt::format("{} of {} models failed", failures, asked));
}

}  // namespace

void render(Options options) {
    sort_inputs(options);
    if (options.clips.size() > 1) throw UsageError("render takes one --clip; sheet takes several");
    ramptoon::Job job = job_of(options);
    ramptoon::Look look = load_look(options);
    run_tasks(
        options, look, tasks_of(options, look, job.output),
        [&](auto& renderer, const auto& stage, const Task& task, const auto& progress) {
            // A name that the user did not choose may be taken by a picture of their own.
            if (options.output.empty() && is_foreign(first_file(task.output))) {
                throw ramptoon::Error(first_file(task.output) +
                                      ": is there already, and was not drawn by ramptoon; name the output with -o");
            }
            job.output = task.output;
            return ramptoon::run_job(renderer, stage, job, progress);
        });
}

void sheet(Options options) {
    sort_inputs(options);
    ramptoon::Sheet sheet = options.sheet;
    sheet.cell = options.job.view;
    sheet.clips = std::exchange(options.clips, {});
    ramptoon::Look look = load_look(options);
    run_tasks(options, look, tasks_of(options, look, options.output),
              [&](auto& renderer, const auto& stage, const Task& task, const auto& progress) {
                  sheet.output = task.output;
                  return ramptoon::make_sheet(renderer, stage, sheet, progress);
              });
}

}  // namespace cli
