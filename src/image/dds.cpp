// DirectDraw Surface files: plain pixels, or blocks of 4x4 in BC1 to BC5 or BC7. The first three are DXT1, 3 and 5.
#include "image/dds.h"

#include <map>

#include "core/byte_reader.h"
#include "image/bc7.h"

namespace ramptoon {
namespace {

enum class Packing { Plain, Bc1, Bc2, Bc3, Bc4, Bc5, Bc7 };

struct DdsFormat {
    Packing packing = Packing::Plain;
    uint32_t pixel_bytes = 4;
    std::array<uint32_t, 4> masks{};  // of red, green, blue and alpha in a plain pixel
};

uint32_t packed(ivec4 color) {
    return static_cast<uint32_t>(color.a) << 24 | static_cast<uint32_t>(color.b << 16 | color.g << 8 | color.r);
}

ivec4 from_masks(uint32_t pixel, const std::array<uint32_t, 4>& masks) {
    ivec4 color(0, 0, 0, 255);
    for (int c = 0; c < 4; ++c) {
        if (const uint64_t mask = masks.at(c); mask != 0)
            color[c] = static_cast<int>(((pixel & mask) * 255 + mask / 2) / mask);
    }
    return color;
}

TexelBlock read_color_block(ByteReader& file, bool may_be_clear) {
    constexpr std::array<uint32_t, 4> RGB_565{0xf800, 0x07e0, 0x001f, 0};
    const auto first = file.get<uint16_t>();
    const auto second = file.get<uint16_t>();
    const ivec4 a = from_masks(first, RGB_565);
    const ivec4 b = from_masks(second, RGB_565);
    const std::array palette = first > second || !may_be_clear ? std::array{a, b, (2 * a + b) / 3, (a + 2 * b) / 3}
                                                               : std::array{a, b, (a + b) / 2, ivec4(0)};
    const auto choices = file.get<uint32_t>();
    TexelBlock block;
    for (int i = 0; i < 16; ++i) block[i] = palette[choices >> 2 * i & 3];
    return block;
}

void set_channel(uint64_t bits, int channel, TexelBlock& block) {
    const int a = static_cast<int>(bits & 255);
    const int b = static_cast<int>(bits >> 8 & 255);
    const int steps = a > b ? 7 : 5;
    std::array<int, 8> palette{a, b, 0, 0, 0, 0, 0, 255};
    for (int i = 1; i < steps; ++i) palette[i + 1] = ((steps - i) * a + i * b) / steps;
    for (int i = 0; i < 16; ++i) block[i][channel] = palette[bits >> (16 + 3 * i) & 7];
}

TexelBlock read_block(ByteReader& file, Packing packing) {
    if (packing == Packing::Bc1) return read_color_block(file, true);
    if (packing == Packing::Bc7) return decode_bc7(file.take(16));
    const auto first = file.get<uint64_t>();
    TexelBlock block{};
    if (packing == Packing::Bc2 || packing == Packing::Bc3) block = read_color_block(file, false);
    if (packing == Packing::Bc2) {
        for (int i = 0; i < 16; ++i) block[i].a = 17 * static_cast<int>(first >> 4 * i & 15);
    } else if (packing == Packing::Bc3) {
        set_channel(first, 3, block);
    } else if (packing == Packing::Bc4) {
        set_channel(first, 0, block);
        for (ivec4& texel : block) texel = {ivec3(texel.r), 255};
    } else {  // two channels are a normal's X and Y
        set_channel(first, 0, block);
        set_channel(file.get<uint64_t>(), 1, block);
        for (ivec4& texel : block) {
            const vec2 lean = vec2(texel) / 127.5f - 1.0f;
            texel = {texel.r, texel.g, 127.5f * (1 + std::sqrt(std::max(1 - glm::dot(lean, lean), 0.0f))), 255};
        }
    }
    return block;
}

/// By the numbers of DXGI_FORMAT, in which each kind has a run of three.
DdsFormat format_numbered(uint32_t number) {
    constexpr uint32_t SIGNED_BC4 = 81;
    if (number >= 70 && number <= 83 && number != SIGNED_BC4) return {static_cast<Packing>(1 + (number - 70) / 3)};
    if (number >= 97 && number <= 99) return {Packing::Bc7};
    if (number >= 27 && number <= 29) return {Packing::Plain, 4, {0xff, 0xff00, 0xff0000, 0xff000000}};
    if (number == 87 || number == 91) return {Packing::Plain, 4, {0xff0000, 0xff00, 0xff, 0xff000000}};
    if (number == 88 || number == 93) return {Packing::Plain, 4, {0xff0000, 0xff00, 0xff, 0}};
    fail(ErrorKind::Unsupported, "a DDS in DXGI format {}, which ramptoon does not decode; save it as PNG", number);
}

DdsFormat read_format(ByteReader& file) {
    constexpr uint32_t HAS_ALPHA = 0x1, HAS_CODE = 0x4, IS_GREY = 0x20000;
    const auto flags = file.get<uint32_t>();
    const std::string_view code = as_text(file.take(4));
    DdsFormat format{Packing::Plain, file.get<uint32_t>() / 8};
    for (uint32_t& mask : format.masks) mask = file.get<uint32_t>();
    file.take(20);
    if ((flags & HAS_CODE) == 0) {
        if (format.pixel_bytes < 1 || format.pixel_bytes > 4) fail("damaged DDS (its pixels have no usual size)");
        if ((flags & IS_GREY) != 0) format.masks[1] = format.masks[2] = format.masks[0];
        if ((flags & HAS_ALPHA) == 0) format.masks[3] = 0;
        return format;
    }
    if (code == "DX10") {
        format = format_numbered(file.get<uint32_t>());
        file.take(16);
        return format;
    }
    static const std::map<std::string_view, Packing> CODES{
        {"DXT1", Packing::Bc1}, {"DXT2", Packing::Bc2}, {"DXT3", Packing::Bc2},
        {"DXT4", Packing::Bc3}, {"DXT5", Packing::Bc3}, {"ATI1", Packing::Bc4},
        {"BC4U", Packing::Bc4}, {"ATI2", Packing::Bc5}, {"BC5U", Packing::Bc5}};
    if (!CODES.contains(code))
        fail(ErrorKind::Unsupported, "a kind of DDS that ramptoon does not decode; save it as PNG");
    return {CODES.at(code)};
}

}  // namespace

void decode_dds(ByteSpan bytes, const AllocatePixels& allocate) {
    ByteReader file(bytes);
    file.take(12);
    const auto height = file.get<uint32_t>();
    const ivec2 size = checked_size(file.get<uint32_t>(), height);
    file.take(60);
    const DdsFormat format = read_format(file);
    file.enter("pixels");
    const size_t count = size_t{1} * size.x * size.y;
    if (count / 2 > file.left()) fail("truncated DDS");
    uint32_t* pixels = allocate(size);

    for (size_t i = 0; i < count && format.packing == Packing::Plain; ++i) {
        uint32_t pixel = 0;
        for (uint32_t byte = 0; byte < format.pixel_bytes; ++byte) pixel |= uint32_t{file.get<uint8_t>()} << 8 * byte;
        pixels[i] = packed(from_masks(pixel, format.masks));
    }
    for (int top = 0; top < size.y && format.packing != Packing::Plain; top += 4) {
        for (int left = 0; left < size.x; left += 4) {
            const TexelBlock block = read_block(file, format.packing);
            for (int i = 0; i < 16; ++i) {
                const ivec2 at(left + i % 4, top + i / 4);
                if (at.x < size.x && at.y < size.y) pixels[size_t{1} * at.y * size.x + at.x] = packed(block[i]);
            }
        }
    }
}

}  // namespace ramptoon
