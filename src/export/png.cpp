// For one still, the PNG libraries take longer to encode than we take to draw. So this writes the few chunks itself,
// around ISA-L's deflate, which is several times faster than zlib's and lets strips be compressed in parallel.
#include "export/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/fail.h"
#include "base/parallel.h"

namespace ramptoon {
namespace {

constexpr size_t STRIP_BYTES = size_t{1} << 18;

void append_word(Bytes& bytes, uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(word >> shift);
}

void append_chunk(Bytes& file, std::string_view type, ByteSpan data) {
    append_word(file, data.size());
    size_t start = file.size();
    file.insert(file.end(), type.begin(), type.end());
    file.insert(file.end(), data.begin(), data.end());
    append_word(file, crc32_gzip_refl(0, &file[start], file.size() - start));
}

struct Strip {
    Bytes deflated;
    uint32_t checksum = 0;
    size_t length = 0;
};

Strip compress_rows(const Picture& picture, size_t first, size_t end) {
    // Every row takes the filter "up", which suits flat colour and upright figures, and vectorises.
    constexpr uint8_t UP = 2;
    size_t width = size_t{4} * picture.width();
    // Kept, since clearing fresh memory would take a third of the time.
    thread_local Bytes filtered;
    thread_local Bytes deflated;
    thread_local Bytes workspace(ISAL_DEF_LVL1_DEFAULT);
    filtered.resize((end - first) * (width + 1));
    deflated.resize(filtered.size() + filtered.size() / 8 + 1024);
    const Bytes nothing(width);
    for (size_t y = first; y < end; ++y) {
        const uint8_t* row = &picture.bytes()[y * width];
        const uint8_t* above = y == 0 ? nothing.data() : row - width;
        uint8_t* out = &filtered[(y - first) * (width + 1)];
        *out++ = UP;
        std::transform(row, row + width, above, out, std::minus());
    }

    auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = workspace.size();
    stream->end_of_stream = end == static_cast<size_t>(picture.height()) ? 1 : 0;
    stream->flush = FULL_FLUSH;
    stream->next_in = filtered.data();
    stream->avail_in = filtered.size();
    stream->next_out = deflated.data();
    stream->avail_out = deflated.size();
    if (isal_deflate_stateless(stream.get()) != COMP_OK) fail("could not compress the picture");
    return {Bytes(deflated.begin(), deflated.begin() + stream->total_out),
            isal_adler32(1, filtered.data(), filtered.size()), filtered.size()};
}

}  // namespace

Bytes encode_png(const Picture& picture) {
    size_t rows = STRIP_BYTES / (size_t{4} * picture.width());
    std::vector<Strip> strips((picture.height() + rows - 1) / rows);
    parallel_ranges(picture.height(), rows,
                    [&](size_t first, size_t end) { strips[first / rows] = compress_rows(picture, first, end); });

    Bytes header;
    append_word(header, picture.width());
    append_word(header, picture.height());
    header.insert(header.end(), {8, 6, 0, 0, 0});  // 8-bit RGBA, not interlaced
    Bytes file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    append_chunk(file, "IHDR", header);
    append_chunk(file, "tEXt", as_bytes(std::string("Software") + '\0' + "ramptoon"));

    uLong checksum = 1;
    for (const Strip& strip : strips)
        checksum = adler32_combine(checksum, strip.checksum, static_cast<z_off_t>(strip.length));
    strips.front().deflated.insert(strips.front().deflated.begin(), {0x78, 0x01});
    append_word(strips.back().deflated, checksum);
    for (const Strip& strip : strips) append_chunk(file, "IDAT", strip.deflated);
    append_chunk(file, "IEND", {});
    return file;
}

}  // namespace ramptoon
