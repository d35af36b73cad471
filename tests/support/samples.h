#pragma once

#include <map>
#include <string>

#include "core/math.h"

namespace ramptoon {

/// Small files that use most of what their formats can hold, by name. The tests damage them, and so does the fuzzer.
const std::map<std::string, std::string>& sample_files();

/// How a motion capture names and lays out its joints.
struct Capture {
    std::array<const char*, 7> limbs{"{}Collar", "{}Shoulder", "{}Elbow", "{}Wrist", "{}Hip", "{}Knee", "{}Ankle"};
    const char* left = "Left";
    const char* right = "Right";
    float unit = 100;  // in a metre
    bool has_z_up = false;
    bool is_folded = false;  // with every bone along X
};

/// A figure that stands in a T-pose, and over one second steps 0.5 m ahead and raises its left arm straight up.
std::string bvh_of(const Capture& capture);

/// Two pixels side by side, red and then half-clear green.
std::string two_pixel_tga();
std::string two_pixel_bmp();
/// Of 4x4 pixels, which are red in the top row and blue below. `code` is such as "DXT5".
std::string block_dds(const std::string& code);

/// Two texels in packed rows, (255, 200, 0) and (255, 255, 0), with a fourth channel of 102. That is the layers'
/// transparency, or else a saved mask.
std::string packed_psd(bool is_transparent);

/// A row of blocks of noise, which take each of BC7's eight modes in turn.
std::string bc7_dds(int blocks);

}  // namespace ramptoon
