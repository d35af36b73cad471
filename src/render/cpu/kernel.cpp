#include "render/cpu/kernel.h"

#include "render/cpu/rasteriser.h"

namespace ramptoon::LANE_SET {
namespace {

static_assert(INK_CELL % LANES == 0 && TILE % INK_CELL == 0);

constexpr int FEW_LAYERS = 2;
constexpr float UNSEEN = 1.0f / 8192;  // of white over black, less than half an 8-bit level

/// Shades a tile's fragments a material at a time, and composites them.
class TilePainter : Rasteriser {
public:
    TilePainter(const FrameData& frame, ScreenPoint* points, const Tile& tile, TileScratch& memory)
        : Rasteriser(frame, points, tile, memory), size_(min(frame.size - tile.origin, ivec2(tile.width, TILE))) {}

    TileCost paint() {
        const int64_t start = nanoseconds_now();
        if (tile.is_blank) {
            for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) write_background(pass_index);
            return {0, 0, 0, nanoseconds_now() - start};
        }
        find_fragments();
        const int64_t rasterised = nanoseconds_now();
        shade();
        const int64_t shaded = nanoseconds_now();
        if (may_go_on()) write_pixels();
        return {work > 0 ? work : 0, rasterised - start, shaded - rasterised, nanoseconds_now() - shaded};
    }

private:
    /// The blended fragments of a pixel that has many, sorted from the top.
    struct Stack {
        int unshaded;  // the first
        Transmittance through;
    };

    /// Deep stacks are shaded from the top, in turns that double in length, until nothing more can show. Hair hides
    /// most of its own layers, and each that is shaded sends a ray through all the others.
    void shade() {
        later_colors = scratch->reserve_colors(int64_t{fragment_count} * (frame.pass_count - 1));
        const BatchEntry* order = scratch->group_by_material(fragment_count);
        Stack stacks[TILE_PIXELS];
        int count = find_stacks(stacks);
        for (int turn = 0; (turn == 0 || count > 0) && may_go_on(); ++turn) {
            for (int i = 0; i < count; ++i) {
                int f = stacks[i].unshaded;
                for (int n = 0; n < FEW_LAYERS << turn && f != NONE; ++n, f = fragments[f].next)
                    fragments[f].turn = turn;
            }
            shade_turn(order, turn);
            for (int i = count - 1; i >= 0; --i) {
                if (!shows_more(stacks[i], turn)) stacks[i] = stacks[--count];
            }
        }
    }

    int find_stacks(Stack* stacks) {
        int count = 0;
        for (int pixel = 0; pixel < TILE_PIXELS; ++pixel) {
            int& top = scratch->blended[pixel];
            if (top == NONE || scratch->layers[pixel] <= 2 * FEW_LAYERS * SAMPLES) continue;
            ivec2 queues(0x7fffffff, WRITES_DEPTH * 2);
            for (int f = top; f != NONE; f = fragments[f].next) {
                note_queue(f);
                queues = {min(queues.x, queue_of(f)), max(queues.y, queue_of(f))};
            }
            // One that writes depth in an earlier queue may hide those above it.
            if (queues.x < WRITES_DEPTH / 2 && queues.x != queues.y) continue;
            top = sorted_from_top(top);
            for (int f = top; f != NONE; f = fragments[f].next) fragments[f].turn = NONE;
            stacks[count].unshaded = top;
            for (Float& group : stacks[count].through.groups) group = 1.0f;
            ++count;
        }
        return count;
    }

    /// Passes the fragments that were shaded in a turn. If they hide the rest, it cuts those off.
    bool shows_more(Stack& stack, int turn) {
        int last = NONE;
        for (; stack.unshaded != NONE && fragments[stack.unshaded].turn == turn;
             stack.unshaded = fragments[last].next) {
            last = stack.unshaded;
            if (!is_hull(fragments[last].primitive)) lay_under(stack.through, last, fragments[last].samples);
        }
        for (const Float& group : stack.through.groups) {
            if (any_lane(group > UNSEEN)) return stack.unshaded != NONE;
        }
        fragments[last].next = NONE;
        return false;
    }

    void shade_turn(const BatchEntry* order, int turn) {
        BatchEntry entries[LANES];
        batch = entries;
        for (int next = 0; next < fragment_count && may_go_on();) {
            const int key = order[next].key;
            batch_size = 0;
            for (; batch_size < LANES && next < fragment_count && order[next].key == key; ++next) {
                if (fragments[order[next].fragment].turn == turn) entries[batch_size++] = order[next];
            }
            if (batch_size > 0) shade_batch(key);
        }
        batch = nullptr;
    }

    void shade_batch(int key) {
        int vertices[3][LANES];
        int pixels[LANES];
        int samples[LANES];
        for (int lane = 0; lane < LANES; ++lane) {  // spare lanes repeat the last fragment
            const Fragment& fragment = fragments[batch[min(lane, batch_size - 1)].fragment];
            for (int i = 0; i < 3; ++i) vertices[i][lane] = triangle_at(fragment.primitive).corners[i];
            pixels[lane] = fragment.pixel;
            samples[lane] = marked_samples(fragment.samples, fragment.primitive);
        }
        Corners corners{load<Int>(vertices[0]),
                        load<Int>(vertices[1]),
                        load<Int>(vertices[2]),
                        {vertices[0][0], vertices[1][0], vertices[2][0]}};
        if (any_lane(corners.a != vertices[0][0] || corners.b != vertices[1][0] || corners.c != vertices[2][0]))
            corners.in_all_lanes.x = NONE;
        shade_fragment(frame.materials[batch_material(key)], corners, batch_is_hull(key), load<Int>(pixels),
                       load<Int>(samples));
    }

    template <typename Pixel>
    Pixel* row_start(int pass_index, int y) {
        return static_cast<Pixel*>(tile.pictures[pass_index]) + ptrdiff_t{origin.y + y} * frame.size.x + origin.x;
    }

    void write_lanes(int pass_index, int x, int y, const Vec4& color) {
        int count = min(LANES, size_.x - x);
        if (tile.float_pixels) {
            scatter(color, count, [&](int lane, vec4 value) { row_start<vec4>(pass_index, y)[x + lane] = value; });
        } else {
            write_words(row_start<int>(pass_index, y), x, packed_pixel(frame.passes[pass_index], color));
        }
    }

    void write_words(int* row, int x, Int words) {
        if (x + LANES <= size_.x) return store(row + x, words);
        for (int lane = 0; x + lane < size_.x; ++lane) row[x + lane] = words.v[lane];
    }

    void write_background(int pass_index) {
        Vec4 color = finished(frame.passes[pass_index], Vec4(0.0f), 0, 0);
        Int words = packed_pixel(frame.passes[pass_index], color);
        for (int y = 0; y < size_.y; ++y) {
            int* row = row_start<int>(pass_index, y);
            for (int x = 0; x < size_.x; x += LANES)
                tile.float_pixels ? write_lanes(pass_index, x, y, color) : write_words(row, x, words);
        }
    }

    void write_pixels() {
        for (int y = 0; y < size_.y; ++y) {
            const int* opaque = &scratch->opaque[y * TILE];
            int* blended = &scratch->blended[y * TILE];
            for (int x = 0; x < TILE; ++x) blended[x] = in_blending_order(blended[x]);
            PixelInk ink[TILE / LANES];
            int open[TILE];
            for (int x = 0; x < size_.x; x += LANES) {
                ink[x / LANES] = ink_at(origin.x + x, lane_number() + (origin.x + x), origin.y + y);
                store(open + x, ink[x / LANES].open);
            }
            for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) {
                const int pass = frame.passes[pass_index];
                Float4 row[TILE];
                for (int x = 0; x < TILE; ++x)
                    row[x].v = composite(opaque[x], blended[x], pass_index,
                                         x < size_.x && is_inked_pass(pass) ? open[x] : ALL_SAMPLES);
                for (int x = 0; x < size_.x; x += LANES) {
                    const Int columns = lane_number() + x;
                    const Vec4 color = inked(pass, gather(row, columns), ink[x / LANES].color);
                    write_lanes(pass_index, x, y, finished(pass, color, columns + origin.x, origin.y + y));
                }
            }
        }
    }

    ivec2 size_;
};

void project(const FrameData& frame, ScreenPoint* points, int number, int first, int end) {
    Shader shader(frame, points);
    const Material& material = frame.materials[number];
    for (int vertex = first; vertex < end; vertex += LANES) {
        Int index = min(lane_number() + vertex, Int(end - 1));
        Vec3 position(gather(frame.positions, index));
        int count = min(LANES, end - vertex);
        scatter(shader.project(position), count, [&](int lane, vec4 point) { points[vertex + lane].v = point; });
        if (!shader.has_outline(material)) continue;
        scatter(shader.project(shader.hull_position(material, index, position)), count,
                [&](int lane, vec4 point) { points[frame.vertex_count + vertex + lane].v = point; });
    }
}

int place(const FrameData& frame, ScreenPoint* points, int first, int end, PlacedPrimitive* primitives) {
    Shader shader(frame, points);
    int count = 0;
    for (int primitive = primitive_of(first, false); primitive < primitive_of(end, false); ++primitive) {
        glm::i16vec4 bounds = shader.pixel_bounds(primitive);
        if (bounds.z < bounds.x) continue;
        auto [a, b, c] = shader.screen_triangle(primitive);
        // A little more, for the rounding of its plane.
        float nearest = min(a.w, min(b.w, c.w)) > 0 ? max(a.z / a.w, max(b.z / b.w, c.z / c.w)) * 1.0001f : 1;
        int cover = shader.cover_of(primitive);
        uint8_t round = cover == COVER_BLEND                       ? NEVER_OPAQUE
                        : is_hull(primitive) || cover == COVER_CUT ? LAST_ROUND
                                                                   : NEAR_ROUND;
        primitives[count++] = {primitive, bounds.x, bounds.y, bounds.z,
                               bounds.w,  nearest,  round,    cover == COVER_BLEND || shader.shows_through(primitive)};
    }
    return count;
}

TileCost draw(const FrameData& frame, ScreenPoint* points, const Tile& tile, TileScratch& scratch) {
    return TilePainter(frame, points, tile, scratch).paint();
}

void blur(const FrameData& frame, const Float4* from, Float4* to, ivec2 step, int y) {
    Shader shader(frame, nullptr);
    for (int x = 0; x < frame.size.x; x += LANES) {
        scatter(shader.blurred(from, lane_number() + x, y, step), min(LANES, frame.size.x - x),
                [&](int lane, vec4 value) { to[y * frame.size.x + x + lane].v = value; });
    }
}

/// One value a lane, of `count` items. Spare lanes repeat the last.
template <typename Lanes, typename Read>
Lanes lanes_of(int count, Read read) {
    Lanes lanes = 0;
    for (int lane = 0; lane < LANES; ++lane) lanes.v[lane] = read(min(lane, count - 1));
    return lanes;
}

template <typename Read>
Vec3 vectors_of(int count, Read read) {
    auto axis = [&](int i) { return lanes_of<Float>(count, [&](int lane) { return read(lane)[i]; }); };
    return {axis(0), axis(1), axis(2)};
}

void pens(const FrameData& frame, PenPoint* points, int count) {
    Shader shader(frame, nullptr);
    for (int first = 0, size = 0; first < count; first += size) {
        PenPoint* batch = points + first;
        auto triangle = [&](int i) -> const Triangle& { return frame.triangles[batch[i].triangle]; };
        const int material = material_index(triangle(0));
        for (size = 1; size < min(LANES, count - first) && material_index(triangle(size)) == material;) ++size;
        auto corner = [&](int c) { return lanes_of<Int>(size, [&](int i) { return triangle(i).corners[c]; }); };
        const Vec3 pixel = vectors_of(size, [&](int i) { return vec3(batch[i].pixel, 0); });
        const Shader::Pen pen =
            shader.pen_at(frame.materials[material], {corner(0), corner(1), corner(2), ivec3(NONE)},
                          vectors_of(size, [&](int i) { return batch[i].weights; }), Vec2(pixel.x, pixel.y));
        scatter(Vec4(pen.color, pen.outline), size, [&](int lane, vec4 value) {
            batch[lane].color = value;
            batch[lane].outline = value.w;
        });
    }
}

void alphas(const FrameData& frame, int number, const vec3* weights, int count, float* alphas) {
    Shader shader(frame, nullptr);
    const Triangle& triangle = frame.triangles[number];
    for (int first = 0; first < count; first += LANES) {
        const Float alpha = shader.alpha_at(frame.materials[material_index(triangle)], shader.corners_of(triangle),
                                            vectors_of(count - first, [&](int i) { return weights[first + i]; }));
        for (int lane = 0; lane < min(LANES, count - first); ++lane) alphas[first + lane] = alpha.v[lane];
    }
}

}  // namespace

extern const Kernels KERNELS{LANE_SET_NAME, project, place, draw, blur, pens, alphas};

}  // namespace ramptoon::LANE_SET
