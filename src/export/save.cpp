#include <turbojpeg.h>
#include <webp/encode.h>

#include "base/fail.h"
#include "base/pending_file.h"
#include "export/exr.h"
#include "export/png.h"
#include "export/video.h"

namespace ramptoon {
namespace {

Bytes encode_jpeg(const Picture& picture) {
    Bytes flat = flattened(picture);
    std::unique_ptr<void, decltype(&tjDestroy)> jpeg(tjInitCompress(), tjDestroy);
    unsigned char* data = nullptr;
    unsigned long size = 0;
    // Subsampled colour would bleed across the lines.
    int status = tjCompress2(jpeg.get(), flat.data(), picture.width(), 0, picture.height(), TJPF_RGBX, &data, &size,
                             TJSAMP_444, 95, 0);
    std::unique_ptr<unsigned char, decltype(&tjFree)> owner(data, tjFree);
    if (status != 0) fail("{}", tjGetErrorStr2(jpeg.get()));
    return {data, data + size};
}

Bytes encode_webp(const Picture& picture) {
    uint8_t* data = nullptr;
    size_t size =
        WebPEncodeLosslessRGBA(picture.bytes().data(), picture.width(), picture.height(), 4 * picture.width(), &data);
    std::unique_ptr<uint8_t, decltype(&WebPFree)> owner(data, WebPFree);
    if (size == 0) fail("WebP holds at most {} pixels a side", WEBP_MAX_DIMENSION);
    return {data, data + size};
}

Bytes encode_plain_exr(const Picture& picture) { return encode_exr(std::array{Layer{Pass::Picture, picture}}); }

struct Encoder {
    std::string_view extension;
    PixelFormat format;
    Bytes (*encode)(const Picture&);
};

const Encoder& encoder_for(const Path& file) {
    static constexpr std::array<Encoder, 5> ENCODERS{{{".png", PixelFormat::Bytes, encode_png},
                                                      {".jpg", PixelFormat::Bytes, encode_jpeg},
                                                      {".jpeg", PixelFormat::Bytes, encode_jpeg},
                                                      {".webp", PixelFormat::Bytes, encode_webp},
                                                      {".exr", PixelFormat::Float, encode_plain_exr}}};
    for (const Encoder& encoder : ENCODERS) {
        if (encoder.extension == extension_of(file)) return encoder;
    }
    fail("{}: unknown picture format \"{}\"; use .png, .jpg, .webp or .exr", file.string(), extension_of(file));
}

}  // namespace

PixelFormat format_for(const Path& file) { return encoder_for(file).format; }

void save(const Picture& picture, const Path& file) {
    const Encoder& encoder = encoder_for(file);
    if (picture.bytes().empty()) fail("{}: the picture is empty", file.string());
    if (picture.format() != encoder.format)
        fail("{}: the picture is not in the pixel format that format_for gives", file.string());
    write_file(file, concerning(file.string(), [&] { return encoder.encode(picture); }));
}

}  // namespace ramptoon
