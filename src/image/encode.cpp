#include "image/encode.h"

#include <turbojpeg.h>
#include <webp/encode.h>

#include <map>

#include "core/fail.h"
#include "files/pending_file.h"
#include "files/seal.h"
#include "image/exr.h"
#include "image/png.h"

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
    if (status != 0) fail(ErrorKind::CannotWrite, "{}", tjGetErrorStr2(jpeg.get()));
    if (picture.dpi() > 0) {
        // TurboJPEG 2 has no call for this. Its JFIF header holds the unit, 1 for the inch, and then both densities.
        constexpr int UNIT_AT = 13;
        const std::string density = big_endian(std::lround(picture.dpi())).substr(2);
        std::ranges::copy('\1' + density + density, data + UNIT_AT);
    }
    return {data, data + size};
}

Bytes encode_webp(const Picture& picture) {
    uint8_t* data = nullptr;
    size_t size =
        WebPEncodeLosslessRGBA(picture.bytes().data(), picture.width(), picture.height(), 4 * picture.width(), &data);
    std::unique_ptr<uint8_t, decltype(&WebPFree)> owner(data, WebPFree);
    if (size == 0) fail(ErrorKind::OverLimit, "WebP holds at most {} pixels a side", WEBP_MAX_DIMENSION);
    return {data, data + size};
}

Bytes encode_rgba_exr(const Picture& picture) {
    return encode_exr(
        std::to_array<ExrChannel>({{"R", picture, 0}, {"G", picture, 1}, {"B", picture, 2}, {"A", picture, 3}}));
}

}  // namespace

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

ImageFormat image_format_of(const Path& file) {
    static const std::map<std::string, ImageFormat> FORMATS{{".png", ImageFormat::Png},
                                                            {".jpg", ImageFormat::Jpeg},
                                                            {".jpeg", ImageFormat::Jpeg},
                                                            {".webp", ImageFormat::Webp},
                                                            {".exr", ImageFormat::Exr}};
    auto found = FORMATS.find(extension_of(file));
    if (found == FORMATS.end())
        fail("{}: unknown picture format \"{}\"; use .png, .jpg, .webp or .exr", file.string(), extension_of(file));
    if (found->second == ImageFormat::Exr) concerning(file.string(), require_exr);
    return found->second;
}

PixelFormat format_for(ImageFormat format) {
    return format == ImageFormat::Exr ? PixelFormat::Float : PixelFormat::Bytes;
}

PixelFormat format_for(const Path& file) { return format_for(image_format_of(file)); }

Bytes encode(const Picture& picture, ImageFormat format) {
    if (picture.bytes().empty()) fail("the picture is empty");
    if (picture.format() != format_for(format)) fail("the picture is not in the pixel format that format_for gives");
    switch (format) {
        case ImageFormat::Png: return encode_png(picture);
        case ImageFormat::Jpeg: return encode_jpeg(picture);
        case ImageFormat::Webp: return encode_webp(picture);
        case ImageFormat::Exr: return encode_rgba_exr(picture);
    }
    fail("there is no such image format");
}

void save(const Picture& picture, const Path& file) {
    ImageFormat format = image_format_of(file);
    write_file(file, concerning(file.string(), [&] { return encode(picture, format); }));
}

}  // namespace ramptoon
