#include "image/decode.h"

#include <spng.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <glm/gtc/packing.hpp>
#include <memory>

#include "core/fail.h"
#include "files/file_kinds.h"
#include "image/dds.h"
#include "image/exr.h"
#include "image/psd.h"
#include "image/stb.h"

namespace ramptoon {
namespace {

size_t byte_count(ivec2 size) { return size_t{4} * size.x * size.y; }

void decode_png(ByteSpan file, const AllocatePixels& allocate) {
    std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
    auto check = [](int status) {
        if (status != 0) fail("damaged PNG ({})", spng_strerror(status));
    };
    spng_ihdr header{};
    check(spng_set_png_buffer(png.get(), file.data(), file.size()));
    check(spng_get_ihdr(png.get(), &header));
    ivec2 size = checked_size(header.width, header.height);
    check(spng_decode_image(png.get(), allocate(size), byte_count(size), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
}

/// Returns what was wrong with it, if the decoder could go on.
std::string decode_jpeg(ByteSpan file, const AllocatePixels& allocate) {
    std::unique_ptr<void, decltype(&tjDestroy)> jpeg(tjInitDecompress(), tjDestroy);
    std::string damage;
    auto check = [&](int status) {
        if (status == 0) return;
        damage = fmt::format("damaged JPEG ({})", tjGetErrorStr2(jpeg.get()));
        if (tjGetErrorCode(jpeg.get()) == TJERR_FATAL) fail("{}", damage);
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check(tjDecompressHeader3(jpeg.get(), file.data(), file.size(), &width, &height, &subsampling, &color_space));
    if (color_space == TJCS_CMYK || color_space == TJCS_YCCK)
        fail(ErrorKind::Unsupported, "a JPEG in CMYK; save it as RGB");
    auto* pixels = reinterpret_cast<uint8_t*>(allocate(checked_size(width, height)));
    check(tjDecompress2(jpeg.get(), file.data(), file.size(), pixels, width, 0, height, TJPF_RGBA, TJFLAG_LIMITSCANS));
    return damage;
}

void decode_webp(ByteSpan file, const AllocatePixels& allocate) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(file.data(), file.size(), &width, &height) == 0) fail("damaged WebP");
    ivec2 size = checked_size(width, height);
    auto* pixels = reinterpret_cast<uint8_t*>(allocate(size));
    if (!WebPDecodeRGBAInto(file.data(), file.size(), pixels, byte_count(size), width * 4)) fail("damaged WebP");
}

}  // namespace

ivec2 checked_size(int64_t width, int64_t height, uint64_t most_pixels) {
    if (width < 1 || height < 1) fail("the image has no pixels");
    if (width > limits::TEXTURE_SIDE || height > limits::TEXTURE_SIDE)
        fail(ErrorKind::OverLimit, "{}x{} pixels is past the limit of {} a side", width, height, limits::TEXTURE_SIDE);
    if (static_cast<uint64_t>(width * height) > most_pixels)
        fail(ErrorKind::OverLimit, "{}x{} is past the limit of {} pixels for an image of its use", width, height,
             most_pixels);
    return {width, height};
}

void decode_image(ByteSpan file, const AllocatePixels& allocate, std::string* damage) {
    std::string_view start = as_text(file);
    refuse_wrong_kind(file, FileUse::Image);
    if (start.starts_with("\x89PNG")) return decode_png(file, allocate);
    if (start.starts_with("RIFF")) return decode_webp(file, allocate);
    if (start.starts_with("DDS ")) return decode_dds(file, allocate);
    if (start.starts_with("8BPS")) return decode_psd(file, allocate);
    if (!start.starts_with("\xff\xd8")) return decode_with_stb(file, allocate);  // a TGA has no mark to know it by
    std::string found = decode_jpeg(file, allocate);
    if (damage) *damage = found;
    // Some programs pad a JPEG, which costs no pixel.
    if (!damage && !found.empty() && found.find("extraneous") == std::string::npos) fail("{}", found);
}

size_t pixel_count(ByteSpan file) {
    size_t count = 0;
    try {
        decode_image(file, [&](ivec2 size) -> uint32_t* {
            count = byte_count(size) / 4;
            fail("the header is enough");
        });
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::OverLimit) throw;  // a damaged image is reported when it is drawn
    }
    return count;
}

FloatImage decode_float_image(ByteSpan file, size_t most_pixels) {
    if (as_text(file).starts_with("v/1\x01")) return decode_exr(file, most_pixels);
    FloatImage image;
    std::vector<uint32_t> packed;
    decode_image(file, [&](ivec2 size) {
        image.size = checked_size(size.x, size.y, most_pixels);
        packed.resize(byte_count(size) / 4);
        return packed.data();
    });
    for (uint32_t pixel : packed) {
        vec4 stored = glm::unpackUnorm4x8(pixel);
        image.pixels.emplace_back(linear_from_srgb(vec3(stored)), stored.a);
    }
    return image;
}

}  // namespace ramptoon
