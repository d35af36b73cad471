#pragma once

#include <ramptoon/renderer.h>

#include <variant>

namespace ramptoon {

/// Called before any drawing, with each file that is there and would be replaced. It throws to keep the file.
using Veto = std::function<void(const std::filesystem::path&)>;

/// Files to make of a stage: a still, numbered frames or a video.
struct Job {
    /// A picture, an .svg of the ink or a .psd of layers, with `{frame}` in its name if there are several; or .mp4,
    /// .webm or .gif, which need `ffmpeg`. It goes through `fill_name`.
    std::filesystem::path output;
    /// Of the first frame. Its format is chosen by `output`.
    View view{};
    /// How many frames the whole has. 0 is as many as the stage's motion takes.
    int frames = 0;
    bool turntable = false;  ///< one orbit over the whole
    /// Only these, counted from 0 with both ends included. Each is just as it would be in the whole.
    std::optional<std::pair<int, int>> range{};
    bool layers = false;  ///< an .exr also gets every compositing pass
    /// Leaves alone the files that are there, unless they are empty or cut short.
    bool skip_existing = false;
    /// What `{model}` stands for in `output`. If empty, the name of the stage's first model.
    std::string model{};
    /// False if the user did not choose `output`. Then it replaces only files that are as ramptoon wrote them.
    bool named_by_user = true;
    Veto veto{};
    std::stop_token stop{};  ///< cancels it within a frame, from any thread
    float dpi = 0;           ///< recorded in a PNG, JPEG, PSD or SVG; 0 is none
};

struct JobReport {
    int frames = 0;  ///< that were drawn
    bool cancelled = false;
    /// Medians for a frame, in milliseconds. Encoding runs beside the next frame's drawing.
    double pose_ms = 0;
    double draw_ms = 0;
    double encode_ms = 0;
    Timings cpu_steps{};  ///< as in DeviceWork
    Timings gpu_steps{};
    /// What the user should be told, such as which clip was chosen or where a cancelled video went.
    std::vector<std::string> notes{};
};

/// Called after each frame with how many are done and how many there are. Returning false cancels the job. It is
/// called on the thread that runs the job.
using Progress = std::function<bool(int, int)>;

/// Draws and saves. A cancelled job does not throw, but says so in its report. However it ends, it leaves only whole
/// files. A cancelled video keeps its frames so far, beside any finished one of
/// that name. If the job asks for motion and nothing moves, each model plays its first clip. Under Device::Auto,
/// numbered frames and ranges are drawn by the CPU, so that they are the same from any run on any machine.
RAMPTOON_API JobReport run_job(Renderer& renderer, const Stage& stage, const Job& job, const Progress& progress = {});

/// Whether `skip_existing` would leave nothing to draw. False if only the stage can tell.
RAMPTOON_API bool is_finished(const Job& job);

/// By the extension, in any letter case.
RAMPTOON_API bool is_video(const std::filesystem::path& file);

/// Whether it is an .svg or a .psd, which only a job can write.
RAMPTOON_API bool is_document(const std::filesystem::path& file);

/// A sprite sheet: a row for each clip from each direction, all at one scale and pivot.
struct Sheet {
    std::filesystem::path output;      ///< a .png; the .json goes beside it
    View cell{128, 128};               ///< the size of each frame
    std::vector<std::string> clips{};  ///< names or files; none is the look's own clip or pose
    int directions = 1;                ///< the camera goes round from the front to the model's left
    int padding = 2;                   ///< pixels between cells
    bool normals = false;              ///< also NAME-normals.png
    bool pixel_art = false;            ///< no antialiasing, and lines of one pixel
    /// An image whose colours are the only ones used, or how many to choose; 0 keeps them all.
    std::variant<int, std::filesystem::path> palette = 0;
    /// Leaves alone a whole picture that is not as ramptoon wrote it, and writes only the files beside it.
    bool keeps_edits = false;
    Veto veto{};
    std::stop_token stop{};  ///< cancels it within a frame, from any thread
};

/// Draws and saves, and ends as `run_job` does. The files beside `output` replace only those that are as ramptoon wrote
/// them.
RAMPTOON_API JobReport make_sheet(Renderer& renderer, const Stage& stage, const Sheet& sheet,
                                  const Progress& progress = {});

/// Whether all of its files are there and whole.
RAMPTOON_API bool is_finished(const Sheet& sheet);

}  // namespace ramptoon
