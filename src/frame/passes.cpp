#include "frame/passes.h"

#include <algorithm>

#include "core/fail.h"

namespace ramptoon {
namespace {

static_assert(static_cast<int>(Pass::Background) == PASS_BACKGROUND && PASS_NAMES.size() == PASS_SHADED);

constexpr float NO_CEILING = 1e30f;
constexpr float CENTRE_FOOTPRINT = 1.0f / 256;  // not 0, since slopes on screen are measured across it
constexpr float WIDEST_GLOW = 2048;             // pixels, which bounds the blur's work in a very wide picture

int sampling_of(int pass) {
    if (pass == PASS_DEPTH || pass == PASS_ID) return SAMPLING_CENTRES;
    return is_color_pass(pass) || pass == PASS_SHADOW_MASK || pass == PASS_FEATURES ? SAMPLING_PICTURE : SAMPLING_DATA;
}

void add_pass(FrameData& data, int pass) {
    if ((data.pass_bits & 1 << pass) != 0) return;
    assert(data.pass_count < MAX_PASSES);
    data.passes[data.pass_count++] = pass;
    data.pass_bits |= 1 << pass;
}

/// With no passes yet.
Frame frame_for_sampling(Frame frame, int sampling, PixelFormat format) {
    frame.format = format;
    FrameData& data = frame.data;
    data.sampling = sampling;
    data.pass_count = data.pass_bits = 0;
    bool antialiased = sampling == SAMPLING_GLOW || (data.finish.antialias != 0 && sampling != SAMPLING_CENTRES);
    data.footprint = antialiased ? 1 : CENTRE_FOOTPRINT;
    bool bytes = format == PixelFormat::Bytes;
    data.depth_scale = bytes ? 1 / data.camera.far : 1;
    data.id_scale = bytes ? 1.0f / 255 : 1;
    data.picture_ceiling = bytes ? std::exp2(-data.finish.exposure) : NO_CEILING;
    data.layer_ceiling = bytes ? 1 : NO_CEILING;
    return frame;
}

/// The same view at the size at which the glow's blur spans GLOW_PIXELS. Null if nothing glows.
std::shared_ptr<const Frame> glow_of(const Frame& frame) {
    auto emits = [](const Material& material) { return material.emission != vec3(0); };
    if (frame.data.finish.bloom <= 0 || std::ranges::none_of(*frame.material_table.materials, emits)) return nullptr;
    auto glow = std::make_shared<Frame>(frame_for_sampling(frame, SAMPLING_GLOW, PixelFormat::Float));
    FrameData& data = glow->data;
    add_pass(data, PASS_GLOW);
    vec2 size = data.size;
    float scale = std::min(GLOW_PIXELS / data.finish.bloom_size / size.y, WIDEST_GLOW / size.x);
    data.size = glm::max(ivec2(glm::round(size * scale)), 1);
    data.camera.centre *= vec2(data.size) / size;
    data.camera.focal *= scale;
    return glow;
}

}  // namespace

void check_pass(Pass pass) {
    if (static_cast<size_t>(pass) >= PASS_NAMES.size()) fail("there is no such pass");
}

std::vector<Frame> frames_for_passes(const Frame& frame, std::span<const Pass> passes, PixelFormat format) {
    if (passes.empty()) fail("no pass was asked for");
    std::vector<Frame> frames;
    for (Pass pass : passes) {
        int sampling = sampling_of(static_cast<int>(pass));
        auto alike = std::ranges::find(frames, sampling, [](const Frame& other) { return other.data.sampling; });
        if (alike == frames.end()) alike = frames.insert(alike, frame_for_sampling(frame, sampling, format));
        if (pass == Pass::Ink) add_pass(alike->data, PASS_FEATURES);
        add_pass(alike->data, static_cast<int>(pass));
        if ((pass == Pass::Picture || pass == Pass::Emission) && !alike->glow) alike->glow = glow_of(frame);
    }
    // A fragment hides what is behind it by its alpha in the first pass, and these two leave some surfaces clear.
    for (Frame& each : frames) {
        std::ranges::stable_partition(std::span(each.data.passes, each.data.pass_count),
                                      [](int pass) { return pass != PASS_INK && pass != PASS_FLATS; });
    }
    return frames;
}

Frame frame_for_picture(const Frame& frame, PixelFormat format) {
    return frames_for_passes(frame, std::array{Pass::Picture}, format).front();
}

}  // namespace ramptoon
