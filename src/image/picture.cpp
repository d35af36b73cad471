#include <ramptoon/picture.h>

#include "core/fail.h"
#include "core/limits.h"
#include "platform/buffer.h"

namespace ramptoon {

Picture::Picture(int width, int height, PixelFormat format, PixelContent content)
    : width_(width), height_(height), format_(format), content_(content) {
    if (width < 0 || height < 0) fail("a picture cannot be {}x{}", width, height);
    uint64_t pixels = uint64_t{1} * width * height;
    if (pixels > UINT64_MAX / pixel_bytes()) throw std::bad_alloc();
    pixels_ = allocate_large(pixels * pixel_bytes());
}

void Picture::set_dpi(float dpi) {
    if (dpi != 0 && !(dpi >= 1 && dpi <= limits::DPI)) fail("the dpi must be from 1 to {}", limits::DPI);
    dpi_ = dpi;
}

}  // namespace ramptoon
