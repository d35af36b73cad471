// The seam between the back ends: everything that decides a picture, settled and flat.
#pragma once

#include <ramptoon/renderer.h>

#include <functional>
#include <memory>
#include <vector>

#include "base/image.h"
#include "shading/dialect.h"

namespace ramptoon {

/// Frames share the arrays that have not changed, so a device knows by the address what it already holds.
template <typename T>
using Shared = std::shared_ptr<const std::vector<T>>;

template <typename T>
Shared<T> share(std::vector<T> values) {
    return std::make_shared<const std::vector<T>>(std::move(values));
}

/// The arrays of FrameData that follow the pose.
struct Shape {
    Shared<Quad> positions;
    Shared<Quad> normals;
    Shared<Quad> outline_normals;
    Shared<Quad> tangents;
    Shared<Branch> branches;
    Shared<Caster> casters;
    Shared<Head> heads;
};

inline Box box_of(const Caster& caster) {
    return {caster.a + glm::min(glm::min(caster.ab, caster.ac), 0.0f),
            caster.a + glm::max(glm::max(caster.ab, caster.ac), 0.0f)};
}

struct TextureUse {
    std::shared_ptr<const MipChain> mips;
    bool is_color;
};

/// The arrays of FrameData that follow the look.
struct Palette {
    Shared<Material> materials;
    Shared<Map> maps;
    Shared<Quad> ramps;
    std::vector<TextureUse> textures;
};

struct Frame {
    FrameData data{};  // without its pointers and counts; bind fills those in
    Shape shape;
    Palette palette;
    Shared<Quad> colors;
    Shared<Quad> uvs;
    Shared<Triangle> triangles;
    Shared<Light> lights;
    std::shared_ptr<const Frame> glow;  // a small frame of PASS_GLOW to draw and blur first, if there is bloom
    std::vector<int> first_vertices;    // of each material, and then the number of vertices
};

struct Block {
    std::shared_ptr<const void> memory;
    size_t bytes;
};

/// The frame's data, pointing to wherever `locate` puts each of its blocks.
FrameData bind(const Frame& frame, const std::function<const void*(const Block&)>& locate);

constexpr size_t FRAMES_IN_FLIGHT = 2;

class Backend {
public:
    virtual ~Backend() = default;
    [[nodiscard]] virtual std::string name() const = 0;
    /// Queues a frame. At most FRAMES_IN_FLIGHT may be waiting to be collected.
    virtual void submit(const Frame& frame, PixelFormat format) = 0;
    /// Finishes the oldest frame into `picture`, which has its size and format.
    virtual DeviceWork collect(Picture& picture) = 0;
};

}  // namespace ramptoon
