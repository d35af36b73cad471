#pragma once

#include "asset/asset.h"
#include "formats/mmd/conventions.h"
#include "formats/model_source.h"

namespace ramptoon::mmd {

constexpr float FRAMES_A_SECOND = 30;

/// The standard skeleton with one clip, named as the file is, that has no tracks yet.
Asset motion_asset(const ModelSource& source, std::string format);

/// The time of a key. Throws if it is past the limit.
float read_time(ByteReader& file);

inline vec4 easing_from(uint8_t x1, uint8_t y1, uint8_t x2, uint8_t y2) {
    return glm::min(vec4(x1, y1, x2, y2) / 127.0f, 1.0f);
}

/// Each reads its list of a VMD, and adds a node and its tracks if that has keys.
void read_camera_keys(ByteReader& file, Asset& asset);
void read_light_keys(ByteReader& file, Asset& asset);

/// Sorts keys, which a file has in any order, and keeps the last of those at one time.
template <typename Key>
void put_in_order(std::vector<Key>& keys) {
    std::ranges::reverse(keys);
    std::ranges::stable_sort(keys, {}, &Key::time);
    keys.erase(std::unique(keys.begin(), keys.end(), [](const Key& a, const Key& b) { return a.time == b.time; }),
               keys.end());
}

}  // namespace ramptoon::mmd
