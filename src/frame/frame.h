// The seam between the back ends: everything that decides a picture, settled and flat.
#pragma once

#include <ramptoon/renderer.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "frame/records.h"
#include "image/image.h"

namespace ramptoon {

/// Frames share the arrays that have not changed, so a device knows by the address what it already holds.
template <typename T>
using Shared = std::shared_ptr<const std::vector<T>>;

template <typename T>
Shared<T> share(std::vector<T> values) {
    return std::make_shared<const std::vector<T>>(std::move(values));
}

/// Keeps the old array where the new one equals it, so that a device need not take it again.
template <typename T>
void reuse(Shared<T>& fresh, const Shared<T>& old) {
    if (std::ranges::equal(std::as_bytes(std::span(*fresh)), std::as_bytes(std::span(*old)))) fresh = old;
}

/// How the triangles join, which no pose changes. Half-edge 3t + i runs from corner i of triangle t to the next.
struct MeshEdges {
    std::vector<int> twins;          // the half-edge that runs the other way; NONE at an open edge, or else COLLAPSED
    std::vector<uint8_t> creases;    // degrees between the normals of its two sides; 0 if it is smooth
    std::vector<vec3> still_places;  // of each vertex, to hold a hand's wobble to the model

    static constexpr int COLLAPSED = -2;  // its triangle has fewer than three corners
};

/// The arrays of FrameData that follow the pose.
struct Shape {
    Shared<Float4> positions;
    Shared<Float4> normals;
    Shared<Float4> outline_normals;
    Shared<Float4> tangents;
    Shared<BvhNode> bvh_nodes;
    Shared<BvhTriangle> bvh_triangles;
    Shared<Head> heads;
};

inline Box box_of(const BvhTriangle& bvh_triangle) {
    return {bvh_triangle.a + glm::min(glm::min(bvh_triangle.ab, bvh_triangle.ac), 0.0f),
            bvh_triangle.a + glm::max(glm::max(bvh_triangle.ab, bvh_triangle.ac), 0.0f)};
}

struct TextureUse {
    std::shared_ptr<const MipChain> mips;
    bool is_color;
};

/// The arrays of FrameData that follow the look.
struct MaterialTable {
    Shared<Material> materials;
    Shared<Map> maps;
    Shared<Float4> ramps;
    std::vector<TextureUse> textures;
};

/// The arrays of FrameData that hold the strokes.
struct Ink {
    Shared<Triangle> fins = share<Triangle>({});
    Shared<Float4> fin_points = share<Float4>({});
    Shared<Word> fin_cells = share<Word>({});
    Shared<InkSegment> segments = share<InkSegment>({});
    Shared<Word> cells = share<Word>({});
};

struct Frame {
    FrameData data{};  // without its pointers and counts; bind fills those in
    Shape shape;
    MaterialTable material_table;
    Shared<Float4> colors;
    Shared<Float4> uvs;
    Shared<Triangle> triangles;
    Shared<Light> lights;
    std::vector<int> first_vertices;  // of each material, and then the number of vertices
    Timings timings;                  // of making it

    // What the strokes need besides, and what they come to.
    std::shared_ptr<const MeshEdges> edges;
    float subject_depth = 0;
    int number = 0;  // in its sequence
    Ink ink;

    // These, and the passes in `data`, are set by frames_for_passes.
    PixelFormat format = PixelFormat::Bytes;
    std::shared_ptr<const Frame> glow;  // a small frame of PASS_GLOW to draw and blur first, if there is bloom
};

struct Block {
    std::shared_ptr<const void> memory;
    size_t bytes;
};

/// The frame's data, pointing to wherever `locate` puts each of its blocks.
FrameData bind(const Frame& frame, const std::function<const void*(const Block&)>& locate);

}  // namespace ramptoon
