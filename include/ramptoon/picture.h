#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace ramptoon {

enum class PixelFormat {
    Bytes,  ///< 8-bit RGBA with straight alpha; sRGB in a picture, not encoded in a pass
    Float,  ///< 32-bit RGBA, linear and premultiplied
};

enum class PixelContent {
    Color,
    Data,  ///< normals, depths, masks and the like, which no program should convert
};

/// Rows of pixels from the top down, with no padding. Copies share the pixels.
class Picture {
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

    /// Whether another Picture has these pixels too.
    [[nodiscard]] bool is_shared() const { return pixels_.use_count() > 1; }

private:
    int width_ = 0;
    int height_ = 0;
    PixelFormat format_ = PixelFormat::Bytes;
    PixelContent content_ = PixelContent::Color;
    std::shared_ptr<void> pixels_;
};

/// The format that `save` needs for a file of this name. Throws unless it ends in .png, .jpg, .jpeg, .webp or .exr.
PixelFormat format_for(const std::filesystem::path& file);

/// The file appears whole or not at all. JPEG has no alpha, so it gets white behind the picture. A PNG of
/// colours is tagged as sRGB.
void save(const Picture& picture, const std::filesystem::path& file);

}  // namespace ramptoon
