#include "export/video.h"

#include <ramptoon/job.h>

#include <map>

#include "base/fail.h"
#include "base/math.h"
#include "base/text.h"

namespace ramptoon {
namespace {

// Left to itself, ffmpeg converts by the matrix of standard definition and players assume that of high definition.
const std::string COLOR = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
const std::map<std::string, std::string> VIDEO_OPTIONS{
    {".mp4",
     "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709 -c:v libx264 -preset fast -tune "
     "animation -crf 16 "
     "-pix_fmt yuv420p -movflags +faststart -f mp4 " +
         COLOR},
    {".webm",
     "-vf scale=out_color_matrix=bt709 -c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -pix_fmt yuva420p -f "
     "webm " +
         COLOR},
    // Players stretch a GIF's frames if they are shorter than a fiftieth of a second.
    {".gif",
     "-vf fps='min(source_fps,50)',split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none -gifflags -offsetting -f "
     "gif"}};

Process start_ffmpeg(const Path& file, const Path& temporary, int width, int height, double fps) {
    std::vector<std::string> command =
        split(fmt::format("ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0 {}", width,
                          height, fps, VIDEO_OPTIONS.at(extension_of(file))),
              ' ');
    command.push_back("file:" + temporary.string());
    return concerning(file.string() + ": video needs the program ffmpeg (on Debian: apt install ffmpeg)",
                      [&] { return Process(command); });
}

}  // namespace

bool is_video(const Path& file) { return VIDEO_OPTIONS.contains(extension_of(file)); }

Bytes flattened(const Picture& picture) {
    Bytes flat(picture.bytes().begin(), picture.bytes().end());
    for (size_t i = 0; i < flat.size(); i += 4) {
        float alpha = static_cast<float>(std::exchange(flat[i + 3], 255)) / 255;
        for (size_t c = i; c < i + 3 && alpha < 1; ++c) {
            flat[c] = alpha == 0
                          ? 255
                          : std::lround(255 * srgb_from_linear(std::lerp(
                                                  1.0f, linear_from_srgb(static_cast<float>(flat[c]) / 255), alpha)));
        }
    }
    return flat;
}

VideoWriter::VideoWriter(const Path& file, int width, int height, double fps)
    : file_(file), pending_(file), ffmpeg_(start_ffmpeg(file, pending_.temporary(), width, height, fps)) {}

void VideoWriter::add(const Picture& picture) {
    bool sent = extension_of(file_) == ".mp4" ? ffmpeg_.send(flattened(picture)) : ffmpeg_.send(picture.bytes());
    if (!sent) fail("{}: ffmpeg stopped: {}", file_.string(), ffmpeg_.finish().errors);
}

void VideoWriter::finish() {
    Process::Result result = ffmpeg_.finish();
    // It reports a full disk, and then exits as if all were well.
    if (!result.succeeded || !result.errors.empty()) fail("{}: ffmpeg failed: {}", file_.string(), result.errors);
    pending_.commit();
}

}  // namespace ramptoon
