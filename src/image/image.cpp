#include "image/image.h"

#include <algorithm>
#include <bit>
#include <map>

#include "image/decode.h"

namespace ramptoon {
namespace {

ivec2 level_size(ivec2 size, int level) { return glm::max(size >> level, 1); }

/// Tables between stored bytes and 14-bit values that may be averaged.
struct Transfer {
    static constexpr uint32_t ONE = (1 << 14) - 1;
    std::array<uint32_t, 256> decode{};
    std::array<uint8_t, ONE + 1> encode{};

    explicit Transfer(bool srgb) {
        auto decoded = [&](float stored) { return (srgb ? linear_from_srgb(stored / 255) : stored / 255) * ONE; };
        uint32_t next = 0;
        for (int stored = 0; stored < 256; ++stored) {
            decode[stored] = std::lround(decoded(static_cast<float>(stored)));
            float boundary = decoded(static_cast<float>(stored) + 0.5f);
            for (; next <= ONE && static_cast<float>(next) < boundary; ++next) encode[next] = stored;
        }
    }
};

uint32_t average(const std::array<uint32_t, 4>& texels, const Transfer& transfer, bool is_color) {
    std::array<uint32_t, 3> sum{};
    uint32_t alpha = 0;
    uint32_t total = 0;
    for (uint32_t texel : texels) {
        // Weighting keeps the hidden colour of clear texels from darkening a cut-out's edge.
        uint32_t weight = is_color ? (texel >> 24) + 1 : 1;
        for (int c = 0; c < 3; ++c) sum[c] += weight * transfer.decode[(texel >> (8 * c)) & 255];
        alpha += texel >> 24;
        total += weight;
    }
    uint32_t result = (alpha + 2) / 4 << 24;
    float share = 1.0f / static_cast<float>(total);
    for (int c = 0; c < 3; ++c) {
        result |= uint32_t{transfer.encode[static_cast<uint32_t>(static_cast<float>(sum[c]) * share)]} << (8 * c);
    }
    return result;
}

void reduce(MipChain& chain, int level, bool is_color) {
    static const std::array<Transfer, 2> TRANSFERS{Transfer(false), Transfer(true)};
    const Transfer& transfer = TRANSFERS[is_color ? 1 : 0];
    ivec2 from = level_size(chain.size, level - 1);
    ivec2 to = level_size(chain.size, level);
    const uint32_t* source = &chain.words[chain.words[level - 1]];
    uint32_t* target = &chain.words[chain.words[level]];
    // Where a side is odd, the second half skips one texel, so that the image does not drift.
    ivec2 middle(from.x % 2 == 1 ? (to.x + 1) / 2 : to.x, from.y % 2 == 1 ? (to.y + 1) / 2 : to.y);
    int right = from.x > 1 ? 1 : 0;
    for (int y = 0; y < to.y; ++y) {
        const uint32_t* upper = source + ptrdiff_t{2 * y + (y >= middle.y ? 1 : 0)} * from.x;
        const uint32_t* lower = from.y > 1 ? upper + from.x : upper;
        for (int x = 0; x < to.x; ++x) {
            int left = 2 * x + (x >= middle.x ? 1 : 0);
            std::array<uint32_t, 4> t{upper[left], upper[left + right], lower[left], lower[left + right]};
            bool flat = ((t[0] ^ t[1]) | (t[0] ^ t[2]) | (t[0] ^ t[3])) == 0;
            *target++ = flat ? t[0] : average(t, transfer, is_color);
        }
    }
}

void bound_alpha(MipChain& chain) {
    constexpr int BLOCK = MipChain::ALPHA_BLOCK;
    std::span<const uint32_t> texels(&chain.words[chain.words[0]], size_t{1} * chain.size.x * chain.size.y);
    if (std::ranges::all_of(texels, [](uint32_t texel) { return texel >> 24 == 255; })) return;
    size_t width = chain.size.x;
    std::vector<uint32_t> low(width);
    std::vector<uint32_t> high(width);
    for (int top = 0; top < chain.size.y; top += BLOCK) {
        std::ranges::fill(low, ~0U);
        std::ranges::fill(high, 0);
        for (int y = top; y < std::min(top + BLOCK, chain.size.y); ++y) {
            for (size_t x = 0; x < width; ++x) {  // alpha is the top byte, so whole texels compare by it
                low[x] = std::min(low[x], texels[y * width + x]);
                high[x] = std::max(high[x], texels[y * width + x]);
            }
        }
        for (size_t x = 0; x < width; x += BLOCK) {
            size_t count = std::min<size_t>(BLOCK, width - x);
            chain.alpha_blocks.push_back({static_cast<uint8_t>(std::ranges::min(std::span(&low[x], count)) >> 24),
                                          static_cast<uint8_t>(std::ranges::max(std::span(&high[x], count)) >> 24)});
        }
    }
}

/// Games also keep gloss and masks in alpha. That is all clear, or it varies without ever being clear or opaque.
MipChain::Alpha purpose_of(std::span<const std::array<uint8_t, 2>> blocks) {
    constexpr int CLEAR = 8;
    constexpr int OPAQUE = 247;
    constexpr size_t SOFT_ONE_IN = 500;  // of the blocks that show; a cut-out's edges are too thin to fill any
    int least = 255;
    int greatest = 0;
    size_t shown = 0;
    size_t soft = 0;
    for (const auto& [low, high] : blocks) {
        least = std::min<int>(least, low);
        greatest = std::max<int>(greatest, high);
        shown += high > CLEAR ? 1 : 0;
        soft += (low > CLEAR || high < 128) && high > CLEAR && high < OPAQUE ? 1 : 0;
    }
    if (shown == 0 || least >= OPAQUE || (least > CLEAR && greatest < OPAQUE && greatest - least > CLEAR))
        return MipChain::Alpha::Unused;
    return soft * SOFT_ONE_IN > shown || least > CLEAR ? MipChain::Alpha::Soft : MipChain::Alpha::CutsOut;
}

uint32_t* allocate_levels(MipChain& chain, ivec2 size) {
    chain.size = size;
    chain.levels = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.x, size.y))));
    std::array<uint32_t, MipChain::MAX_LEVELS> starts{};
    uint32_t end = MipChain::MAX_LEVELS;
    for (int level = 0; level < chain.levels; ++level) {
        starts[level] = end;
        end += level_size(size, level).x * level_size(size, level).y;
    }
    chain.words = Buffer<uint32_t>(end);
    std::ranges::copy(starts, chain.words.data());
    return &chain.words[starts[0]];
}

struct Texels {
    ivec2 size{1};
    std::vector<uint32_t> values{~0U};

    /// White if there is no file.
    explicit Texels(ByteSpan file) {
        if (file.empty()) return;
        decode_image(file, [&](ivec2 decoded) {
            size = decoded;
            values.resize(size_t{1} * size.x * size.y);
            return values.data();
        });
    }

    /// The nearest to a texel of an image of another size.
    [[nodiscard]] uint32_t at(ivec2 texel, ivec2 other) const {
        return values[size_t{1} * (texel.y * size.y / other.y) * size.x + texel.x * size.x / other.x];
    }
};

void decode_masked(ByteSpan file, ByteSpan mask_file, const AllocatePixels& allocate) {
    const Texels colors(file);
    const Texels mask(mask_file);
    const bool has_alpha = std::ranges::any_of(mask.values, [](uint32_t texel) { return texel >> 24 < 255; });
    const ivec2 size = mask.values.size() > colors.values.size() ? mask.size : colors.size;
    uint32_t* merged = allocate(size);
    for (ivec2 texel(0); texel.y < size.y; ++texel.y) {
        for (texel.x = 0; texel.x < size.x; ++texel.x)
            *merged++ = (colors.at(texel, size) & 0xffffff) | (mask.at(texel, size) >> (has_alpha ? 24 : 8)) << 24;
    }
}

}  // namespace

vec2 MipChain::alpha_range(vec2 low, vec2 high) const {
    if (alpha_blocks.empty()) return {1, 1};
    ivec2 blocks = (size + ALPHA_BLOCK - 1) / ALPHA_BLOCK;
    ivec2 first(0);
    ivec2 last = blocks - 1;
    for (int axis = 0; axis < 2; ++axis) {
        auto side = static_cast<float>(size[axis]);
        float from = low[axis] * side - 0.5f;
        float to = high[axis] * side + 0.5f;
        if (from >= 0 && to < side) {  // otherwise it may wrap to anywhere along this axis
            first[axis] = static_cast<int>(from) / ALPHA_BLOCK;
            last[axis] = static_cast<int>(to) / ALPHA_BLOCK;
        }
    }
    uint8_t least = 255;
    uint8_t greatest = 0;
    for (int y = first.y; y <= last.y && greatest - least < 255; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            least = std::min(least, alpha_blocks[y * blocks.x + x][0]);
            greatest = std::max(greatest, alpha_blocks[y * blocks.x + x][1]);
        }
    }
    return vec2(least, greatest) / 255.0f;
}

std::shared_ptr<const Image> Image::open(const Path& file) {
    static std::mutex mutex;
    static std::map<Path, std::weak_ptr<const Image>> opened;
    Bytes bytes = read_file(file);
    std::scoped_lock lock(mutex);
    std::erase_if(opened, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const Image> image = opened[file].lock();
    if (!image || image->file() != bytes)
        opened[file] = image = std::make_shared<const Image>(file.string(), std::move(bytes));
    return image;
}

std::shared_ptr<const MipChain> Image::mips(bool is_color) const {
    std::scoped_lock lock(mutex_);
    auto& cached = mips_[is_color ? 1 : 0];
    if (!cached) {
        auto chain = std::make_shared<MipChain>();
        auto allocate = [&](ivec2 size) { return allocate_levels(*chain, size); };
        if (mask_.empty()) {
            decode_image(file_, allocate, &chain->damage);
        } else {
            decode_masked(file_, mask_, allocate);
        }
        for (int level = 1; level < chain->levels; ++level) reduce(*chain, level, is_color);
        bound_alpha(*chain);
        chain->alpha = purpose_of(chain->alpha_blocks);
        if (!mask_.empty() && chain->alpha == MipChain::Alpha::Unused && !chain->alpha_blocks.empty())
            chain->alpha = MipChain::Alpha::Soft;
        cached = std::move(chain);
    }
    return cached;
}

}  // namespace ramptoon
