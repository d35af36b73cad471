#include "output/finished.h"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "files/pending_file.h"
#include "files/seal.h"
#include "image/exr.h"

namespace ramptoon {
namespace {

using namespace std::string_view_literals;

bool png_ends(const Path& file) {
    return read_part(file, -1024, 1024).find(png_chunk("IEND", "")) != std::string::npos;
}

bool jpeg_ends(const Path& file) { return read_part(file, -1024, 1024).find("\xff\xd9") != std::string::npos; }

bool webp_ends(const Path& file) {
    std::string length = read_part(file, 4, 4);
    std::ranges::reverse(length);
    return 8 + uint64_t{from_big_endian(length)} <= std::filesystem::file_size(file);
}

bool json_ends(const Path& file) { return nlohmann::json::accept(read_file(file)); }

/// An MP4 is a row of boxes, each of which starts with its length. One of them must be the index.
bool mp4_ends(const Path& file) {
    auto size = static_cast<int64_t>(std::filesystem::file_size(file));
    bool has_index = false;
    for (int64_t at = 0, length = 0; at < size; at += length) {
        std::string box = read_part(file, at, 16);
        box.resize(16);
        length = from_big_endian(box);
        if (length == 1)
            length = int64_t{from_big_endian(box.substr(8)) & 0xffff} << 32 | from_big_endian(box.substr(12));
        if (length < 8 || length > size - at) return false;
        has_index = has_index || box.substr(4, 4) == "moov";
    }
    return has_index;
}

/// A WebM is one segment, whose length is filled in last, or never if it went through a pipe. The first byte of that
/// says how many it has.
bool webm_ends(const Path& file) {
    std::string start = read_part(file, 0, 256);
    size_t at = start.find("\x18\x53\x80\x67");
    if (at == std::string::npos || at + 12 > start.size()) return false;
    ByteSpan number = as_bytes(start).subspan(at + 4);
    int count = std::min(std::countl_zero(number[0]) + 1, 8);
    uint64_t length = number[0] & (0xff >> count);
    for (uint8_t byte : number.subspan(1, count - 1)) length = length << 8 | byte;
    bool was_streamed = length == (uint64_t{1} << 7 * count) - 1;
    return was_streamed || at + 4 + count + length <= std::filesystem::file_size(file);
}

bool gif_ends(const Path& file) { return read_part(file, -2, 2) == "\0;"sv; }

bool svg_ends(const Path& file) { return read_part(file, -1024, 1024).find("</svg>") != std::string::npos; }

/// After its header and three sections comes the merged picture. If that is packed, it starts with each row's length.
bool psd_ends(const Path& file) {
    constexpr int64_t HEADER = 26;
    const std::string header = read_part(file, 0, HEADER);
    if (std::ssize(header) < HEADER) return false;
    int64_t at = HEADER;
    for (int section = 0; section < 3; ++section) at += 4 + int64_t{from_big_endian(read_part(file, at, 4))};
    const auto size = static_cast<int64_t>(std::filesystem::file_size(file));
    const int64_t rows = int64_t{from_big_endian(header.substr(12, 2))} * from_big_endian(header.substr(14));
    if (at + 2 + 2 * rows > size) return false;
    if (from_big_endian(read_part(file, at, 2)) != 1) return true;
    const std::string lengths = read_part(file, at + 2, 2 * rows);
    for (size_t i = 0; i < lengths.size(); i += 2) at += 2 + from_big_endian(lengths.substr(i, 2));
    return at + 2 <= size;
}

struct FormatEnding {
    std::string_view signature;
    bool (*ends)(const Path&);
    bool is_video = false;
};

}  // namespace

bool is_finished_file(const Path& name) {
    const Path file = destination_of(name);
    static constexpr std::array<FormatEnding, 10> FORMATS{{{"\x89PNG", png_ends},
                                                           {"\xff\xd8", jpeg_ends},
                                                           {"RIFF", webp_ends},
                                                           {"v/1\x01", is_whole_exr},
                                                           {"{", json_ends},
                                                           {"<?xml", svg_ends},
                                                           {"8BPS", psd_ends},
                                                           {"\0\0\0"sv, mp4_ends, true},
                                                           {"\x1a\x45\xdf\xa3", webm_ends, true},
                                                           {"GIF8", gif_ends, true}}};
    std::string start = read_part(file, 0, 16);
    if (start.find_first_not_of('\0') == std::string::npos) return false;
    for (const auto& [signature, ends, is_video] : FORMATS) {
        // Of videos, only one that was cut short is sealed.
        if (start.starts_with(signature.substr(0, start.size()))) return ends(file) && !(is_video && is_sealed(file));
    }
    return true;
}

}  // namespace ramptoon
