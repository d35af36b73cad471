#include <ramptoon/picture.h>

#include "base/buffer.h"

namespace ramptoon {

Picture::Picture(int width, int height, PixelFormat format, PixelContent content)
    : width_(width),
      height_(height),
      format_(format),
      content_(content),
      pixels_(allocate_large(pixel_bytes() * width * height)) {}

}  // namespace ramptoon
