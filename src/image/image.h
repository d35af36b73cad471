#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>

#include "core/math.h"
#include "files/files.h"
#include "platform/buffer.h"

namespace ramptoon {

/// A decoded image with its mip levels.
struct MipChain {
    static constexpr int MAX_LEVELS = 16;
    static constexpr int ALPHA_BLOCK = 4;

    ivec2 size{0};
    int levels = 0;
    /// Where each level starts (MAX_LEVELS words), then the levels as 8-bit RGBA. One array, so one pointer on a GPU.
    Buffer<uint32_t> words;
    /// Least and greatest alpha in each block of texels; empty if the image is opaque.
    std::vector<std::array<uint8_t, 2>> alpha_blocks;
    /// What its alpha seems to be for.
    enum class Alpha { Unused, CutsOut, Soft };
    Alpha alpha = Alpha::Unused;
    /// What is wrong with the file, if only part of it could be decoded.
    std::string damage;

    /// Bounds the alpha that a bilinear lookup can give in a UV rectangle, under any wrap mode.
    [[nodiscard]] vec2 alpha_range(vec2 low, vec2 high) const;
};

/// An image file, decoded when first drawn. Thread-safe.
class Image {
public:
    /// A `mask` is another image, which is stretched over this one and replaces its alpha: by its own alpha if it has
    /// one, and else by its grey. With a mask `file` may be empty, for white.
    Image(std::string name, Bytes file, Bytes mask = {})
        : name_(std::move(name)), file_(std::move(file)), mask_(std::move(mask)) {}

    /// The same object for as long as one is held and the file is unchanged, so that an edit need not decode it again.
    static std::shared_ptr<const Image> open(const Path& file);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Bytes& file() const { return file_; }

    /// Colour is reduced in linear light and weighted by alpha, data as it is stored. Throws if the file is damaged.
    std::shared_ptr<const MipChain> mips(bool is_color) const;

private:
    std::string name_;
    Bytes file_;
    Bytes mask_;
    mutable std::mutex mutex_;
    mutable std::array<std::shared_ptr<const MipChain>, 2> mips_;
};

}  // namespace ramptoon
