#include "image/stb.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition)
#define STBI_MALLOC(bytes) calloc(bytes, 1)  // what a damaged file leaves unwritten must not show old memory
#define STBI_REALLOC realloc
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

#include <algorithm>
#include <memory>

#include "core/fail.h"

namespace ramptoon {
namespace {

/// stb reads zeros past the end of a file, so this notes when it gets there.
struct StbInput {
    ByteSpan left;
    bool has_run_out = false;
};

StbInput& input_of(void* input) { return *static_cast<StbInput*>(input); }

ByteSpan take(void* input, int count) {
    ByteSpan& left = input_of(input).left;
    const ByteSpan taken = left.first(std::min<size_t>(count, left.size()));
    left = left.subspan(taken.size());
    return taken;
}

const stbi_io_callbacks STB_CALLBACKS{[](void* input, char* to, int count) {
                                          constexpr int READ_AHEAD = sizeof(stbi__context::buffer_start);
                                          const ByteSpan taken = take(input, count);
                                          if (std::ssize(taken) < (count == READ_AHEAD ? 1 : count))
                                              input_of(input).has_run_out = true;
                                          std::ranges::copy(taken, to);
                                          return static_cast<int>(taken.size());
                                      },
                                      [](void* input, int count) { take(input, count); },
                                      [](void* input) { return input_of(input).left.empty() ? 1 : 0; }};

}  // namespace

void decode_with_stb(ByteSpan file, const AllocatePixels& allocate) {
    constexpr uint64_t MOST_PIXELS_A_BYTE = 128;  // in a run
    const char* format = as_text(file).starts_with("BM") ? "BMP" : "TGA";
    ivec2 stated(0);
    if (stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &stated.x, &stated.y, nullptr) == 0) {
        if (format[0] != 'T') fail(ErrorKind::Unsupported, "a damaged or unusual {}; save it as PNG", format);
        fail(ErrorKind::Unsupported, "not a PNG, JPEG, WebP, TGA, BMP, DDS or PSD image; save it as one of those");
    }
    const ivec2 size = checked_size(stated.x, std::abs(int64_t{stated.y}));  // a BMP's is negative if it runs downwards
    const size_t count = size_t{1} * size.x * size.y;
    if (count > MOST_PIXELS_A_BYTE * file.size()) fail("truncated {}", format);
    uint32_t* pixels = allocate(size);

    StbInput input{file};
    const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> decoded(
        stbi_load_from_callbacks(&STB_CALLBACKS, &input, &stated.x, &stated.y, nullptr, 4), stbi_image_free);
    if (input.has_run_out) fail("truncated {}", format);
    if (!decoded || stated != size) fail("a damaged or unusual {}; save it as PNG", format);
    std::copy_n(decoded.get(), 4 * count, reinterpret_cast<uint8_t*>(pixels));
}

}  // namespace ramptoon
