// For one still, the PNG libraries take longer to encode than we take to draw. So this writes the few chunks itself,
// around strips that are deflated in parallel.
#include "image/png.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/fail.h"
#include "core/parallel.h"
#include "files/seal.h"

namespace ramptoon {
namespace {

constexpr size_t STRIP_BYTES = size_t{1} << 18;

const std::string PNG_SIGNATURE = "\x89PNG\r\n\x1a\n";
const std::string ZLIB_HEADER = "\x78\x01";

std::string software_chunk() { return png_chunk("tEXt", std::string("Software") + '\0' + "ramptoon"); }

size_t rows_in_strip(size_t width) { return std::max<size_t>(STRIP_BYTES / (4 * std::max<size_t>(width, 1)), 1); }

struct Strip {
    std::string deflated;
    uint32_t checksum = 0;
    size_t length = 0;
};

Strip compress_rows(const Picture& picture, size_t first, size_t end) {
    // Every row takes the filter "up", which suits flat colour and upright figures, and vectorises.
    constexpr uint8_t UP = 2;
    size_t width = size_t{4} * picture.width();
    thread_local Bytes filtered;  // kept, since clearing fresh memory is slow
    filtered.resize((end - first) * (width + 1));
    const Bytes nothing(width);
    for (size_t y = first; y < end; ++y) {
        const uint8_t* row = &picture.bytes()[y * width];
        const uint8_t* above = y == 0 ? nothing.data() : row - width;
        uint8_t* out = &filtered[(y - first) * (width + 1)];
        *out++ = UP;
        std::transform(row, row + width, above, out, std::minus());
    }

    bool is_last = end == static_cast<size_t>(picture.height());
    return {deflate_part(filtered, is_last), adler32_of(filtered), filtered.size()};
}

}  // namespace

Bytes encode_png(const Picture& picture) {
    size_t rows = rows_in_strip(picture.width());
    std::vector<Strip> strips((picture.height() + rows - 1) / rows);
    parallel_ranges(picture.height(), rows,
                    [&](size_t first, size_t end) { strips[first / rows] = compress_rows(picture, first, end); });

    Bytes file;
    auto append = [&](const std::string& bytes) {
        file.insert(file.end(), as_bytes(bytes).begin(), as_bytes(bytes).end());
    };
    const std::string rgba8{8, 6, 0, 0, 0};  // and not interlaced
    append(PNG_SIGNATURE + png_chunk("IHDR", big_endian(picture.width()) + big_endian(picture.height()) + rgba8));
    append(software_chunk());
    if (picture.content() == PixelContent::Color) append(png_chunk("sRGB", {"\0", 1}));
    if (picture.dpi() > 0) {
        const std::string pixels_a_metre = big_endian(std::lround(picture.dpi() / 0.0254));
        append(png_chunk("pHYs", pixels_a_metre + pixels_a_metre + '\1'));
    }

    uLong checksum = 1;
    for (const Strip& strip : strips)
        checksum = adler32_combine(checksum, strip.checksum, static_cast<z_off_t>(strip.length));
    strips.front().deflated.insert(0, ZLIB_HEADER);
    strips.back().deflated += big_endian(checksum);
    for (const Strip& strip : strips) append(png_chunk("IDAT", strip.deflated));
    append(seal_for(".png", checksum_of(file)));
    return file;
}

bool is_unsealed_png_of_ours(std::string_view file) {
    constexpr size_t WIDTH_AT = 16, HEIGHT_AT = 20, HEADER_END = 33, CHUNK_FRAME = 12;
    if (file.size() < HEADER_END || !file.substr(HEADER_END).starts_with(software_chunk())) return false;
    std::string_view rest = file.substr(HEADER_END + software_chunk().size());
    size_t rows = rows_in_strip(from_big_endian(file.substr(WIDTH_AT)));
    for (size_t row = 0; row < from_big_endian(file.substr(HEIGHT_AT)); row += rows) {
        std::string_view strip = rest.substr(std::min<size_t>(8, rest.size()), from_big_endian(rest));
        if (!rest.starts_with(png_chunk("IDAT", strip)) || (row == 0 && !strip.starts_with(ZLIB_HEADER))) return false;
        rest.remove_prefix(strip.size() + CHUNK_FRAME);
    }
    return rest == png_chunk("IEND", "");
}

}  // namespace ramptoon
