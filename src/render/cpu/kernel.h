// The part of the CPU back end that is compiled once for each instruction set.
#pragma once

#include <cstdint>
#include <vector>

#include "frame/records.h"

namespace ramptoon {

constexpr int TILE = 32;
constexpr int TILE_PIXELS = TILE * TILE;
constexpr int BLOCKS = TILE / 2;  // of 2x2 pixels, along its side

// Most of a tile's primitives are hidden. So the likeliest to show are drawn first, and each later round skips what
// lies behind those.
constexpr uint8_t NEAR_ROUND = 0;  // solid surfaces in the nearest part of the tile's depths
constexpr uint8_t FAR_ROUND = 1;   // the other solid surfaces
constexpr uint8_t LAST_ROUND = 2;  // hulls, which are mostly hidden, and cut-outs, which are slow
constexpr uint8_t NEVER_OPAQUE = 3;

/// A primitive and the pixels that it may cover, both ends included.
struct PlacedPrimitive {
    int primitive;
    int16_t left, top, right, bottom;
    float nearest;  // the greatest depth on it
    uint8_t round;  // the first in which it may be drawn
    bool blends;    // whether it may make blended fragments
};

constexpr int WIDE = 16;

// A wide node's child is another node or a triangle, told apart by the sign.
INLINE int triangle_as_child(int triangle) { return ~triangle; }
INLINE bool is_triangle(int child) { return child < 0; }
INLINE int triangle_of_child(int child) { return ~child; }

/// See wide_bvh.h.
struct alignas(64) WideNode {
    float low[3][WIDE];
    float high[3][WIDE];
    int children[WIDE];
    unsigned sought[2];  // for each of the SEEKS_ kinds, the children that hold any
    int count;
};

/// Fragments are shaded together if they have one material, and are all of hulls or all of surfaces.
INLINE int batch_key(int material, bool hull) { return 2 * material + (hull ? 1 : 0); }
INLINE int batch_material(int key) { return key >> 1; }
INLINE bool batch_is_hull(int key) { return (key & 1) != 0; }

struct BatchEntry {
    int key;
    int fragment;
};

/// One thread's memory for drawing tiles.
struct TileScratch {
    alignas(64) float depths[TILE_PIXELS * SAMPLES];
    alignas(64) int primitives[TILE_PIXELS * SAMPLES];
    int opaque[TILE_PIXELS];  // the heads of each pixel's lists of fragments
    int blended[TILE_PIXELS];
    int layers[TILE_PIXELS];                    // how many samples each blended list has in all
    alignas(64) float floors[BLOCKS * BLOCKS];  // the farthest depth in each block so far
    Float4 ranges[BLOCKS * BLOCKS];             // see occlusion.h
    Fragment* fragments = nullptr;
    int capacity = 0;

    // These are compiled for the oldest CPU alone, so that the kernels instantiate no library code.
    void grow();
    /// Room for so many colours of fragments in the passes after the first.
    Float4* reserve_colors(int64_t count);
    /// The first `count` fragments with those of equal batch keys together, and otherwise in order.
    const BatchEntry* group_by_material(int count);

private:
    std::vector<Fragment> storage_;
    std::vector<Float4> colors_;
    std::vector<BatchEntry> order_;
    std::vector<int> starts_;
    std::vector<int> keys_;
};

// A hostile model must not draw for ever, so work is counted, in steps of a few nanoseconds. A tile's due grows with
// its pixels and its fragments, so what can be drawn at one size can be drawn at any. It is enough for two thousand
// cut-outs over every pixel.
constexpr int64_t WORK_DUE_A_PIXEL = 16384;
constexpr int64_t WORK_DUE_A_LAYER = 400;
constexpr int WORK_TO_SORT_A_PRIMITIVE = 4;
constexpr int WORK_TO_SCAN_A_PRIMITIVE = 20;
constexpr int WORK_TO_CUT_A_PIXEL = 8;  // where a solid one takes 1
constexpr int WORK_TO_ENTER_A_NODE = 40;
constexpr int64_t TOO_MANY_LAYERS = int64_t{1} << 50;

struct Tile {
    ivec2 origin;
    int width;  // more than TILE only if it is blank

    const PlacedPrimitive* primitives;  // in rising order
    int primitive_count;
    bool is_blank;          // nothing but the background shows
    void* const* pictures;  // one a pass
    bool float_pixels;
    const WideNode* tree;
    int64_t allowance;  // of work beyond its own due, past which it gives up
};

/// What drawing a tile took.
struct TileCost {
    int64_t work = 0;  // beyond its due
    int64_t raster_ns = 0;
    int64_t shade_ns = 0;
    int64_t resolve_ns = 0;
};

/// From any fixed moment.
int64_t nanoseconds_now();

/// A point of the mesh that a stroke passes, and what its material asks of the stroke there.
struct PenPoint {
    int triangle;
    vec3 weights;
    vec2 pixel;
    float outline = 0;  // pixels
    vec3 color{0};
};

struct Kernels {
    const char* name;
    /// Projects vertices of one material, and their hull.
    void (*project)(const FrameData& frame, ScreenPoint* points, int material, int first, int end);
    /// Writes the primitives of these triangles that may be seen, at most two each, and returns how many.
    int (*place)(const FrameData& frame, ScreenPoint* points, int first, int end, PlacedPrimitive* primitives);
    TileCost (*draw)(const FrameData& frame, ScreenPoint* points, const Tile& tile, TileScratch& scratch);
    /// One row of one direction of the glow's blur.
    void (*blur)(const FrameData& frame, const Float4* from, Float4* to, ivec2 step, int y);
    /// Fills in the last two fields of each point.
    void (*pens)(const FrameData& frame, PenPoint* points, int count);
    /// The alphas at some points of a triangle.
    void (*alphas)(const FrameData& frame, int triangle, const vec3* weights, int count, float* alphas);
};

/// The builds that this CPU can run, the fastest first. They all draw the same picture.
std::vector<const Kernels*> usable_kernels();

}  // namespace ramptoon
