// BC7, as the Khronos Data Format Specification defines it. A block's texels fall into up to three subsets, and each
// texel is a blend of its subset's two end colours.
#include "image/bc7.h"

#include <algorithm>
#include <bit>

namespace ramptoon {
namespace {

/// The sizes of a block's fields, in bits.
struct Mode {
    int subsets;
    int partition, rotation, index_choice;
    int color, alpha;
    int low_bit_per_end, low_bit_per_subset;  // one more bit, which all the channels share
    int index, second_index;
};

constexpr auto MODES = std::to_array<Mode>({
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
    {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
});

// For each partition: the subset of every texel, in one or two bits, and the anchors after texel 0, in four bits each.
constexpr std::array<uint16_t, 64> TWO_SUBSETS{
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
    0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
    0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
    0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
    0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
constexpr std::array<uint8_t, 64> ANCHORS_OF_TWO{
    0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0xf, 0x2, 0x8, 0x2, 0x2, 0x8,
    0x8, 0xf, 0x2, 0x8, 0x2, 0x2, 0x8, 0x8, 0x2, 0x2, 0xf, 0xf, 0x6, 0x8, 0x2, 0x8, 0xf, 0xf, 0x2, 0x8, 0x2, 0x2,
    0x2, 0xf, 0xf, 0x6, 0x6, 0x2, 0x6, 0x8, 0xf, 0xf, 0x2, 0x2, 0xf, 0xf, 0xf, 0xf, 0xf, 0x2, 0x2, 0xf};
constexpr std::array<uint32_t, 64> THREE_SUBSETS{
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};
constexpr std::array<uint8_t, 64> ANCHORS_OF_THREE{
    0xf3, 0x83, 0xf8, 0xf3, 0xf8, 0xf3, 0xf3, 0xf8, 0xf8, 0xf8, 0xf6, 0xf6, 0xf6, 0xf5, 0xf3, 0x83,
    0xf3, 0x83, 0xf8, 0xf3, 0xf3, 0x83, 0xf6, 0xa8, 0x53, 0xf8, 0x86, 0xa6, 0xf8, 0xf5, 0xfa, 0xf8,
    0xf8, 0xf3, 0xf3, 0xa5, 0xa6, 0xa8, 0x98, 0xfa, 0xf6, 0xf3, 0xf8, 0xf5, 0xf3, 0xf6, 0xf6, 0xf8,
    0xf3, 0xf3, 0xf5, 0xf5, 0xf5, 0xf8, 0xf5, 0xfa, 0xf5, 0xfa, 0xf8, 0xfd, 0xf3, 0xfc, 0xf3, 0x83};

/// Reads fields from the lowest bit up. None is longer than a byte.
class BitReader {
public:
    explicit BitReader(ByteSpan block) { std::ranges::copy(block.first(16), bytes_.begin()); }

    int take(int count) {
        const int pair = bytes_.at(at_ / 8) | bytes_.at(at_ / 8 + 1) << 8;
        const int field = pair >> at_ % 8 & ((1 << count) - 1);
        at_ += count;
        return field;
    }

private:
    std::array<uint8_t, 18> bytes_{};
    int at_ = 0;
};

std::array<ivec4, 6> read_end_colors(BitReader& bits, const Mode& mode) {
    const int count = 2 * mode.subsets;
    const ivec4 stored(ivec3(mode.color), mode.alpha);
    std::array<ivec4, 6> ends{};
    for (int channel = 0; channel < 4; ++channel) {
        for (int end = 0; end < count; ++end) ends.at(end)[channel] = bits.take(stored[channel]);
    }
    const int extra = mode.low_bit_per_end + mode.low_bit_per_subset;
    for (int end = 0, low_bit = 0; end < count; ++end) {
        if (end % 2 == 0 || mode.low_bit_per_end == 1) low_bit = bits.take(extra);
        ivec4& color = ends.at(end);
        color = (color << extra | low_bit) << (8 - stored - extra);
        color |= color >> (stored + extra);
        if (mode.alpha == 0) color.a = 255;
    }
    return ends;
}

/// Each texel's blend, in 64ths. An anchor's index is a bit shorter than the others.
std::array<int, 16> read_weights(BitReader& bits, int size, int anchors) {
    const int steps = (1 << size) - 1;
    std::array<int, 16> weights{};
    for (int texel = 0; texel < 16; ++texel) {
        const bool is_anchor = texel == 0 || texel == (anchors & 15) || texel == anchors >> 4;
        weights.at(texel) = (64 * bits.take(is_anchor ? size - 1 : size) + steps / 2) / steps;
    }
    return weights;
}

}  // namespace

TexelBlock decode_bc7(ByteSpan block) {
    TexelBlock texels{};
    if (block[0] == 0) return texels;  // a mode that is reserved
    const int number = std::countr_zero(block[0]);
    const Mode& mode = MODES.at(number);
    BitReader bits(block);
    bits.take(number + 1);
    const int partition = bits.take(mode.partition);
    const int rotation = bits.take(mode.rotation);
    const bool swaps_indices = bits.take(mode.index_choice) == 1;
    const std::array<ivec4, 6> ends = read_end_colors(bits, mode);

    const int anchors = mode.subsets == 1 ? 0 : (mode.subsets == 2 ? ANCHORS_OF_TWO : ANCHORS_OF_THREE).at(partition);
    std::array<int, 16> of_color = read_weights(bits, mode.index, anchors);
    std::array<int, 16> of_alpha = mode.second_index > 0 ? read_weights(bits, mode.second_index, anchors) : of_color;
    if (swaps_indices) std::swap(of_color, of_alpha);

    for (int i = 0; i < 16; ++i) {
        size_t subset = 0;
        if (mode.subsets == 2) subset = TWO_SUBSETS.at(partition) >> i & 1;
        if (mode.subsets == 3) subset = THREE_SUBSETS.at(partition) >> 2 * i & 3;
        const ivec4 weight(ivec3(of_color.at(i)), of_alpha.at(i));
        ivec4& texel = texels.at(i);
        texel = ((64 - weight) * ends.at(2 * subset) + weight * ends.at(2 * subset + 1) + 32) / 64;
        if (rotation > 0) std::swap(texel.a, texel[rotation - 1]);
    }
    return texels;
}

}  // namespace ramptoon
