#pragma once

#include <ramptoon/api.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace ramptoon {

enum class PixelFormat {
    Bytes,  ///< 8-bit RGBA with straight alpha; sRGB in a picture, not encoded in a pass
    Float,  ///< 32-bit RGBA, linear and premultiplied
};

enum class PixelContent {
    Color,
    Data,  ///< normals, depths, masks and the like, which no program should convert
};

/// Rows of pixels from the top down, with no padding. Copies share the pixels, and the last to go frees them.
class RAMPTOON_API Picture {
public:
    Picture() = default;
    /// The pixels are not initialised.
    Picture(int width, int height, PixelFormat format, PixelContent content = PixelContent::Color);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] PixelFormat format() const { return format_; }
    [[nodiscard]] PixelContent content() const { return content_; }
    [[nodiscard]] size_t pixel_bytes() const { return format_ == PixelFormat::Float ? 16 : 4; }
    [[nodiscard]] std::span<uint8_t> bytes() const {
        return {static_cast<uint8_t*>(pixels_.get()), pixel_bytes() * width_ * height_};
    }
    [[nodiscard]] std::span<float> floats() const { return {static_cast<float*>(pixels_.get()), bytes().size() / 4}; }

    /// Pixels to the inch, which a PNG or a JPEG records. 0 is none. Unlike the pixels, it is each copy's own.
    [[nodiscard]] float dpi() const { return dpi_; }
    /// Throws unless it is 0, or from 1 to 30,000.
    void set_dpi(float dpi);

    /// Whether another Picture has these pixels too.
    [[nodiscard]] bool is_shared() const { return pixels_.use_count() > 1; }

private:
    int width_ = 0;
    int height_ = 0;
    PixelFormat format_ = PixelFormat::Bytes;
    PixelContent content_ = PixelContent::Color;
    float dpi_ = 0;
    std::shared_ptr<void> pixels_;
};

enum class ImageFormat {
    Png,   ///< tagged as sRGB if it holds colours
    Jpeg,  ///< has no alpha, so it gets white behind the picture
    Webp,  ///< lossless
    Exr,   ///< 32-bit floats
};

/// By the extension, in any letter case. Throws unless it is .png, .jpg, .jpeg, .webp or .exr.
RAMPTOON_API ImageFormat image_format_of(const std::filesystem::path& file);

/// The pixels that a picture must have to be encoded so: Float for EXR, and Bytes for the rest.
RAMPTOON_API PixelFormat format_for(ImageFormat format);
RAMPTOON_API PixelFormat format_for(const std::filesystem::path& file);

/// The bytes of an image file. Throws if the picture is empty, or not in the pixel format that `format_for` gives.
RAMPTOON_API std::vector<uint8_t> encode(const Picture& picture, ImageFormat format);

/// Encodes by the file's extension, and makes its folder. The file appears whole or not at all, and replaces any that
/// is there.
RAMPTOON_API void save(const Picture& picture, const std::filesystem::path& file);

}  // namespace ramptoon
