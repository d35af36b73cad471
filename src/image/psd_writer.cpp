// As in Adobe's "Photoshop File Formats Specification": 8-bit RGB, with each row of each channel packed by itself.
#include "image/psd_writer.h"

#include "core/fail.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "files/seal.h"
#include "image/pixels.h"

namespace ramptoon {
namespace {

std::string half_word(int value) { return big_endian(value).substr(2); }

const std::string PACKED = half_word(1);

std::string with_length(const std::string& section) { return big_endian(section.size()) + section; }

/// PackBits.
std::string packed_row(std::string_view row) {
    constexpr size_t LONGEST = 128;
    std::string packed;
    while (!row.empty()) {
        const std::string_view next = row.substr(0, LONGEST);
        size_t count = std::min(next.find_first_not_of(next[0]), next.size());
        if (count > 1) {
            packed.append({static_cast<char>(1 - count), next[0]});
        } else {
            while (count < next.size() &&
                   (count + 2 >= next.size() || next[count] != next[count + 1] || next[count] != next[count + 2]))
                ++count;
            packed.append(1, static_cast<char>(count - 1)).append(next.substr(0, count));
        }
        row.remove_prefix(count);
    }
    return packed;
}

struct PackedChannel {
    std::string lengths;
    std::string rows;
};

/// Red, green, blue and alpha, of the pixels from the first two of `bounds` up to the other two.
template <typename Read>
std::array<PackedChannel, 4> packed_channels(ivec4 bounds, Read read) {
    std::vector<std::array<std::string, 4>> rows(bounds.w - bounds.y);
    parallel_for(rows.size(), [&](size_t y) {
        for (std::string& row : rows[y]) row.resize(bounds.z - bounds.x);
        for (int x = bounds.x; x < bounds.z; ++x) {
            const Rgba pixel = read(ivec2(x, bounds.y + y));
            for (int i = 0; i < 4; ++i) rows[y][i][x - bounds.x] = static_cast<char>(pixel[i]);
        }
        for (std::string& row : rows[y]) packed_row(row).swap(row);
    });
    std::array<PackedChannel, 4> channels;
    for (const auto& row : rows) {
        for (int i = 0; i < 4; ++i) {
            channels[i].lengths += half_word(static_cast<int>(row[i].size()));
            channels[i].rows += row[i];
        }
    }
    return channels;
}

/// Of what is not clear, or else one pixel.
ivec4 bounds_of(const Picture& picture) {
    ivec4 bounds(picture.width(), picture.height(), 0, 0);
    for (int y = 0; y < picture.height(); ++y) {
        const std::span row(&rgba_at(picture, {0, y}), picture.width());
        const auto first = std::ranges::find_if(row, &Rgba::a);
        if (first == row.end()) continue;
        const auto last = std::ranges::find_if(row.rbegin(), row.rend(), &Rgba::a).base();
        bounds = {glm::min(ivec2(bounds), ivec2(first - row.begin(), y)), std::max<int>(bounds.z, last - row.begin()),
                  y + 1};
    }
    return bounds.z > 0 ? bounds : ivec4(0, 0, 1, 1);
}

void add_layer(const PsdLayer& layer, std::string& records, std::string& pixels) {
    const ivec4 bounds = bounds_of(layer.pixels);
    records += big_endian(bounds.y) + big_endian(bounds.x) + big_endian(bounds.w) + big_endian(bounds.z) + half_word(4);
    for (int i = 0;
         const auto& [lengths, rows] : packed_channels(bounds, [&](ivec2 at) { return rgba_at(layer.pixels, at); })) {
        records += half_word(i < 3 ? i : -1) + big_endian(PACKED.size() + lengths.size() + rows.size());
        pixels.append(PACKED).append(lengths).append(rows);
        ++i;
    }
    std::string name = static_cast<char>(layer.name.size()) + std::string(layer.name);
    name.resize((name.size() + 3) / 4 * 4);
    const std::string no_mask_or_ranges(8, '\0');
    records.append("8BIM")
        .append(layer.blend)
        .append({'\xff', layer.is_clipped ? '\1' : '\0', layer.is_hidden ? '\2' : '\0', '\0'});
    records += with_length(no_mask_or_ranges + name);
}

std::string resolution_resource(float dpi) {
    constexpr int RESOLUTION = 1005, INCHES = 1;
    if (dpi <= 0) return "";
    const std::string axis = big_endian(std::lround(dpi * 65536)) + half_word(INCHES) + half_word(INCHES);
    return "8BIM" + half_word(RESOLUTION) + half_word(0) + with_length(axis + axis);
}

}  // namespace

Bytes encode_psd(std::span<const PsdLayer> layers, const Picture& merged) {
    constexpr int VERSION = 1, CHANNELS = 4, BITS = 8, RGB = 3;
    // A negative count says that the merged picture's fourth channel is its transparency.
    std::string records = half_word(-static_cast<int>(layers.size()));
    std::string pixels;
    for (const PsdLayer& layer : layers) add_layer(layer, records, pixels);
    const size_t length = (records.size() + pixels.size() + 3) / 4 * 4;
    pixels.resize(length - records.size());

    Bytes file;
    auto append = [&](const std::string& part) {
        file.insert(file.end(), as_bytes(part).begin(), as_bytes(part).end());
    };
    append("8BPS" + half_word(VERSION) + std::string(6, '\0') + half_word(CHANNELS) + big_endian(merged.height()) +
           big_endian(merged.width()) + half_word(BITS) + half_word(RGB) + with_length("") +
           with_length(resolution_resource(merged.dpi())));
    append(big_endian(length + 8) + big_endian(length) + records);
    append(pixels);
    append(with_length("") + PACKED);
    // Photoshop keeps the merged colours over white.
    const auto channels = packed_channels({0, 0, merged.width(), merged.height()}, [&](ivec2 at) {
        const vec4 color = shares_of(rgba_at(merged, at));
        return bytes_of({glm::mix(vec3(1), vec3(color), color.a), color.a});
    });
    for (const PackedChannel& channel : channels) append(channel.lengths);
    for (const PackedChannel& channel : channels) append(channel.rows);
    if (file.size() > limits::FILE_BYTES) fail(ErrorKind::OverLimit, "a PSD holds at most 2 GB; use a smaller size");
    return file;
}

}  // namespace ramptoon
