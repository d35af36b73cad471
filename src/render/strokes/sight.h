#pragma once

#include <atomic>
#include <stop_token>

#include "frame/frame.h"
#include "frame/seen.h"
#include "render/cpu/kernel.h"
#include "render/strokes/box_tree.h"
#include "render/strokes/depth_grid.h"

namespace ramptoon {

/// A triangle that may be seen.
struct Facet {
    vec4 plane;  // of unit normal, positive on the eye's side
    std::array<vec4, 3>
        sides;  // lines on screen, positive inside. Each w is how far under the plane a point is hidden.
    Rect rect;
    float nearest;  // depths
    float farthest;
    float piece;
    int triangle;
    bool is_solid;
    bool may_cross;   // another piece
    bool is_sampled;  // else it may cross even one that seems to cross none
};

/// A facet on the line of sight through a pixel.
struct Layer {
    const Facet* facet;
    float depth;
    vec3 position;
};

/// One thread's searches. It keeps the last, which often serves for the next.
struct Search {
    std::vector<int> room;
    Rect rect{vec2(1), vec2(0)};  // that was last searched
    std::span<const int> found;
    int64_t work = 0;
};

/// A frame's mesh from its camera: where things are on screen, and exactly what hides what.
class Sight {
    std::vector<Block> held_;  // what `data` points to

public:
    Sight(const Frame& frame, std::stop_token stop);

    const Frame& frame;
    const FrameData data;
    const Kernels& kernels;
    /// Pixels to one of a 1080-line picture.
    const float look_pixel;
    /// The same, but not so few that detail finer than a pixel would count.
    const float unit;

    [[nodiscard]] const Triangle& triangle(int number) const { return data.triangles[number]; }
    [[nodiscard]] const Material& material(int number) const {
        return data.materials[material_index(triangle(number))];
    }
    [[nodiscard]] int cover(int number) const { return cover_kind(triangle(number)); }
    [[nodiscard]] float piece(int number) const { return data.positions[triangle(number).corners.x].v.w; }
    [[nodiscard]] bool shows_front(int number) const { return (sides_[number] & FRONT) != 0; }
    [[nodiscard]] bool is_drawn(int number) const { return (sides_[number] & DRAWN) != 0; }
    [[nodiscard]] bool is_on_grid(int number) const { return (sides_[number] & ON_GRID) != 0; }
    [[nodiscard]] vec3 position(int vertex) const { return data.positions[vertex].v; }
    [[nodiscard]] mat3 corners(int number) const;
    [[nodiscard]] vec3 position(int number, vec3 weights) const { return corners(number) * weights; }
    [[nodiscard]] vec3 normal(int number) const;
    /// How much is there: 0 or 1 of a cut-out.
    [[nodiscard]] float opacity(int number, vec3 weights) const;
    [[nodiscard]] float opacity(const Layer& layer) const;

    [[nodiscard]] const Seen& vertex(int vertex) const { return vertices_[vertex]; }
    [[nodiscard]] Seen see(vec3 position) const { return seen_by(data.camera, position); }
    [[nodiscard]] vec3 towards_eye(vec3 position) const;
    /// The metres that a pixel spans at a depth.
    [[nodiscard]] float pixel_size(float depth) const {
        return (data.camera.orthographic != 0 ? 1 : depth) / data.camera.focal;
    }

    /// In the order of their triangles.
    [[nodiscard]] std::span<const Facet> facets() const { return facets_; }
    /// The indices of at least those that touch a rectangle. Throws if there have been too many in all.
    std::span<const int> facets_near(const Rect& rect, Search& search) const;
    /// Whether solid surfaces lie close all round a pixel.
    [[nodiscard]] bool is_enclosed(vec2 pixel) const { return grid_.covers(to_grid(pixel)); }

    /// Sets `spans` to the stretches of a straight line on a triangle, as shares of it, that are in view and behind no
    /// solid triangle.
    void find_visible(int number, vec3 from, vec3 to, std::vector<vec2>& spans, Search& search) const;
    /// Sets `layers` to the facets at a point of the picture, in no order.
    void find_layers(vec2 pixel, std::vector<Layer>& layers, Search& search) const;

    /// Throws if there has been too much in all, or the job is cancelled.
    void spend(int64_t work) const;

private:
    static constexpr uint8_t FRONT = 1, DRAWN = 2, ON_GRID = 4;
    static constexpr float PAST_FRAME = 12;  // units; lines are followed this far out of the picture

    [[nodiscard]] uint8_t sides_of(int number) const;
    [[nodiscard]] DepthGrid::Corners on_grid(int number) const;
    [[nodiscard]] vec2 to_grid(vec2 pixel) const;
    [[nodiscard]] Rect screen_bounds() const;
    /// Lines round all that is followed, positive inside.
    [[nodiscard]] std::array<vec3, 4> view_sides() const;
    [[nodiscard]] bool is_out_of_view(int number) const;
    void draw_grid();
    [[nodiscard]] Facet facet_of(int number, DepthGrid::Verdict verdict) const;
    [[nodiscard]] bool goes_on_into(int number, int other) const;
    [[nodiscard]] vec2 span_in_view(const Seen& from, const Seen& to) const;

    std::stop_token stop_;
    Rect bounds_;  // of the mesh on screen, or of as much as is followed
    DepthGrid grid_;
    std::vector<Seen> vertices_;
    std::vector<vec4> grid_points_;  // of each vertex; x is HUGE_FLOAT if it is too far off, or behind the eye
    std::vector<uint8_t> sides_;     // of each triangle
    std::vector<Facet> facets_;
    BoxTree tree_;  // of those
    mutable std::atomic<int64_t> allowance_;
};

}  // namespace ramptoon
