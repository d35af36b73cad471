// The shading source as C++, for kernel.cpp alone.
#pragma once

#include "core/limits.h"
#include "render/cpu/kernel.h"
#include "render/cpu/lane_vectors.h"

namespace ramptoon::LANE_SET {
namespace {

/// The shading source, as members of what all.glsl asks a back end to define.
struct Shader {
    const FrameData& frame;
    ScreenPoint* screen_points;
    TileScratch* scratch = nullptr;
    Fragment* fragments = nullptr;
    Float4* later_colors = nullptr;     // for each fragment, those of the passes after the first
    const BatchEntry* batch = nullptr;  // the fragments being shaded, one a lane
    int batch_size = 0;
    const WideNode* tree = nullptr;
    ivec2 origin{0};
    ivec4 used{0};  // the first and last pixel of the tile that a primitive may cover
    int fragment_count = 0;
    int64_t work = -WORK_DUE_A_PIXEL * TILE_PIXELS;  // beyond what is due
    int64_t allowance = 0;

    Shader(const FrameData& frame, ScreenPoint* points) : frame(frame), screen_points(points) {}

    int shown_at(int pixel, int index) { return scratch->primitives[pixel * SAMPLES + index]; }

    int samples_showing(int pixel, int primitive) {
        int samples = 0;
        for (int first = 0; first < SAMPLES; first += LANES) {
            samples |= lane_bits(load<Int>(&scratch->primitives[pixel * SAMPLES + first]) == primitive) << first;
        }
        return samples;
    }

    Fragment& add_fragment(int* heads, int pixel, int primitive, int samples) {
        if (fragment_count == scratch->capacity) {
            scratch->grow();
            fragments = scratch->fragments;
        }
        Fragment& fragment = fragments[fragment_count];
        fragment.primitive = primitive;
        fragment.pixel = pixel_tag(origin.x + pixel % TILE, origin.y + pixel / TILE);
        fragment.samples = samples;
        fragment.next = heads[pixel];
        fragment.batch_key = batch_key(material_of(primitive), is_hull(primitive));
        fragment.turn = 0;
        heads[pixel] = fragment_count++;
        return fragment;
    }

    void add_opaque(int pixel, int primitive, int samples) { add_fragment(scratch->opaque, pixel, primitive, samples); }
    void add_blended(int pixel, int primitive, int samples, float depth) {
        add_fragment(scratch->blended, pixel, primitive, samples).depth = depth;
        work -= WORK_DUE_A_LAYER;
        scratch->layers[pixel] += bitCount(samples & ALL_SAMPLES);
        if (scratch->layers[pixel] > limits::BLENDED_LAYERS * SAMPLES) work = TOO_MANY_LAYERS;
    }

    LANE_OP vec4& color_of(int fragment, int pass_index) {
        assert(fragment < fragment_count && pass_index < frame.pass_count);
        return pass_index == 0 ? fragments[fragment].color
                               : later_colors[int64_t{fragment} * (frame.pass_count - 1) + pass_index - 1].v;
    }

    void set_color(int pass_index, const Vec4& color) {
        scatter(color, batch_size, [&](int lane, vec4 value) { color_of(batch[lane].fragment, pass_index) = value; });
    }

#include "render/shading/common.glsl"

#include "render/shading/probe.glsl"

#include "render/cpu/occlusion.h"
#include "render/cpu/walk.h"

#include "render/shading/all.glsl"

#include "render/shading/pen.glsl"
};

template <typename Lanes, typename Scalar>
LANE_OP void store(Scalar* first, Lanes lanes) {
    std::memcpy(first, &lanes.v, sizeof lanes.v);
}

}  // namespace
}  // namespace ramptoon::LANE_SET
