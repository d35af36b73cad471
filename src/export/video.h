#pragma once

#include <ramptoon/picture.h>

#include "base/files.h"
#include "base/process.h"

namespace ramptoon {

/// Feeds frames to ffmpeg. The file appears when `finish` succeeds, and not otherwise.
class VideoWriter {
public:
    VideoWriter(const Path& file, int width, int height, double fps);

    void add(const Picture& picture);
    void finish();

private:
    Path file_;
    PendingFile pending_;
    Process ffmpeg_;
};

/// 8-bit pixels over white, for formats with no alpha.
Bytes flattened(const Picture& picture);

}  // namespace ramptoon
