// Projects the vertices, sorts the primitives into tiles, and draws the tiles. Each step is split by the size of the
// job alone, never by the number of threads, so that cannot change the picture.
#include "render/cpu/cpu_backend.h"

#include <algorithm>
#include <atomic>
#include <deque>

#include "core/fail.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "render/cpu/wide_bvh.h"

namespace ramptoon {
namespace {

constexpr size_t VERTEX_STEP = 2048;
constexpr size_t TRIANGLE_STEP = 2048;
constexpr int MOST_BINNED = 60'000'000;  // a gigabyte of them
// For tiles that hold more than their share of the mesh. Only a file made to hang a renderer uses it up.
constexpr int64_t SPARE_WORK = 500'000'000;
constexpr int64_t SPARE_WORK_A_TRIANGLE = 250;

/// The primitives of a run of triangles, sorted by the rows of tiles that they touch.
struct Batch {
    std::vector<PlacedPrimitive> primitives;
    std::vector<int> row_starts;
};

/// Sorts primitives into numbered bins, keeping their order. `starts` gets one entry a bin and then the total.
template <typename ForEach, typename Range>
void sort_into_bins(int bins, ForEach for_each_primitive, Range range_of, std::vector<PlacedPrimitive>& sorted,
                    std::vector<int>& starts) {
    starts.assign(bins + 2, 0);
    for_each_primitive([&](const PlacedPrimitive& primitive) {
        for (ivec2 range = range_of(primitive); range.x <= range.y; ++range.x) ++starts[range.x + 2];
    });
    for (int bin = 2; bin < bins + 2; ++bin) {
        if (starts[bin] > MOST_BINNED - starts[bin - 1])
            fail(ErrorKind::OverLimit, "more than the limit of {} faces overlap one strip of the picture", MOST_BINNED);
        starts[bin] += starts[bin - 1];
    }
    sorted.resize(std::max<size_t>(sorted.size(), starts.back()));
    for_each_primitive([&](const PlacedPrimitive& primitive) {
        for (ivec2 range = range_of(primitive); range.x <= range.y; ++range.x)
            sorted[starts[range.x + 1]++] = primitive;
    });
}

bool has_ink(const FrameData& data, ivec2 tile) {
    if (data.has_ink == 0) return false;
    const ivec2 cells = (data.size + INK_CELL - 1) / INK_CELL;
    const ivec2 first = tile * (TILE / INK_CELL);
    const ivec2 end = glm::min(first + TILE / INK_CELL, cells);
    for (int y = first.y; y < end.y; ++y) {
        if (data.ink_cells[y * cells.x + end.x].v > data.ink_cells[y * cells.x + first.x].v) return true;
    }
    return false;
}

class CpuBackend : public Backend {
public:
    explicit CpuBackend(const Kernels& kernels) : kernels_(kernels) {}

    [[nodiscard]] std::string name() const override { return std::string("cpu (") + kernels_.name + ")"; }

    void submit(const Frame& frame) override { queue_.push_back(frame); }

    BackendWork collect(std::span<const Picture> pictures, const std::stop_token& stop) override {
        Frame frame = std::move(queue_.front());
        queue_.pop_front();
        stop_ = stop;
        steps_.clear();
        Picture glow = frame.glow ? draw_glow(*frame.glow) : Picture();
        draw(frame, glow, pictures);
        return {steps_};
    }

    void abandon() override { queue_.clear(); }

private:
    static Float4* pixels_of(const Picture& picture) { return reinterpret_cast<Float4*>(picture.floats().data()); }

    Picture draw_glow(const Frame& frame) {
        ivec2 size = frame.data.size;
        Picture glow(size.x, size.y, PixelFormat::Float);
        Picture half(size.x, size.y, PixelFormat::Float);
        draw(frame, {}, {&glow, 1});
        auto blur = [&](const Picture& from, const Picture& to, ivec2 step) {
            parallel_for(size.y, [&](size_t y) {
                kernels_.blur(frame.data, pixels_of(from), pixels_of(to), step, static_cast<int>(y));
            });
        };
        timed(steps_, "blur", [&] {
            blur(glow, half, {1, 0});
            blur(half, glow, {0, 1});
        });
        return glow;
    }

    void draw(const Frame& frame, const Picture& glow, std::span<const Picture> pictures) {
        assert(std::ssize(pictures) == frame.data.pass_count);
        std::vector<Block> in_use;
        FrameData data = bind(frame, [&](const Block& block) { return in_use.emplace_back(block).memory.get(); });
        data.glow = pixels_of(glow);
        ivec2 tiles = (data.size + TILE - 1) / TILE;
        Timings beside;
        parallel_pair([&] { timed(beside, "widen_bvh", [&] { nodes_ = tree_.update(frame); }); },
                      [&] {
                          timed(steps_, "project", [&] { project(data, frame.first_vertices); });
                          timed(steps_, "bin", [&] { place(data, tiles.y); });
                      });
        add_times(steps_, beside);
        draw_tiles(data, tiles, pictures);
    }

    void draw_tiles(const FrameData& data, ivec2 tiles, std::span<const Picture> pictures) {
        Stopwatch clock;
        allowance_ = SPARE_WORK_A_TRIANGLE * data.triangle_count + SPARE_WORK;
        for (auto& total : tile_ns_) total = 0;
        // From the middle out, so that the busy rows start first and the empty ones fill the gaps.
        parallel_in_order(tiles.y, [&](size_t i) {
            int step = static_cast<int>(i + 1) / 2;
            draw_row(data, tiles.x, tiles.y / 2 + (i % 2 == 0 ? step : -step), pictures);
        });
        // Each tile goes through all three steps, so the time is shared out as the threads spent it.
        double ms_a_ns = clock.lap() / static_cast<double>(tile_ns_[0] + tile_ns_[1] + tile_ns_[2] + 1);
        for (size_t i = 0; const char* name : {"raster", "shade", "resolve"})
            add_time(steps_, name, static_cast<double>(tile_ns_.at(i++)) * ms_a_ns);
    }

    void project(const FrameData& data, const std::vector<int>& firsts) {
        points_.reserve(size_t{2} * data.vertex_count);
        parallel_ranges(data.vertex_count, VERTEX_STEP, [&](size_t begin, size_t end) {
            for (int first = static_cast<int>(begin); first < static_cast<int>(end);) {
                auto next = std::ranges::upper_bound(firsts, first);
                int last = std::min(*next, static_cast<int>(end));
                kernels_.project(data, points_.data(), static_cast<int>(next - firsts.begin()) - 1, first, last);
                first = last;
            }
        });
    }

    void place(const FrameData& data, int rows) {
        const int triangles = data.triangle_count + data.fin_count;
        batches_.resize((triangles + TRIANGLE_STEP - 1) / TRIANGLE_STEP);
        parallel_ranges(triangles, TRIANGLE_STEP, [&](size_t begin, size_t end) {
            std::array<PlacedPrimitive, 2 * TRIANGLE_STEP> primitives;
            int count =
                kernels_.place(data, points_.data(), static_cast<int>(begin), static_cast<int>(end), primitives.data());
            Batch& batch = batches_[begin / TRIANGLE_STEP];
            sort_into_bins(
                rows, [&](auto visit) { std::for_each_n(primitives.begin(), count, visit); },
                [](const PlacedPrimitive& primitive) { return ivec2(primitive.top / TILE, primitive.bottom / TILE); },
                batch.primitives, batch.row_starts);
        });
    }

    void draw_row(const FrameData& data, int columns, int row, std::span<const Picture> pictures) {
        std::vector<void*> pixels;
        for (const Picture& picture : pictures) pixels.push_back(picture.bytes().data());
        std::vector<PlacedPrimitive> primitives;
        std::vector<int> starts;
        auto for_each_primitive = [&](auto visit) {
            for (const Batch& batch : batches_) {
                std::for_each(batch.primitives.begin() + batch.row_starts[row],
                              batch.primitives.begin() + batch.row_starts[row + 1], visit);
            }
        };
        sort_into_bins(
            columns, for_each_primitive,
            [](const PlacedPrimitive& primitive) { return ivec2(primitive.left / TILE, primitive.right / TILE); },
            primitives, starts);
        auto is_blank = [&](int column) {
            return data.glow_size.x == 0 && starts[column + 1] == starts[column] && !has_ink(data, {column, row});
        };
        // Blank tiles side by side are filled as one, since memory takes long rows much faster.
        std::vector<int> lefts{0};
        for (int column = 1; column <= columns; ++column) {
            if (column == columns || !is_blank(column - 1) || !is_blank(column)) lefts.push_back(column);
        }
        parallel_for(lefts.size() - 1, [&](size_t i) {
            thread_local const auto scratch = std::make_unique<TileScratch>();
            stop_if_asked(stop_);
            int column = lefts[i];
            Tile tile{ivec2(column, row) * TILE,
                      (lefts[i + 1] - column) * TILE,
                      primitives.data() + starts[column],
                      starts[column + 1] - starts[column],
                      is_blank(column),
                      pixels.data(),
                      pictures[0].format() == PixelFormat::Float,
                      nodes_,
                      allowance_};
            auto [work, raster_ns, shade_ns, resolve_ns] = kernels_.draw(data, points_.data(), tile, *scratch);
            tile_ns_[0] += raster_ns;
            tile_ns_[1] += shade_ns;
            tile_ns_[2] += resolve_ns;
            if (work > TOO_MANY_LAYERS / 2)
                fail(ErrorKind::OverLimit,
                     "more than {} blended surfaces lie over one another, which is the limit on work for a pixel",
                     limits::BLENDED_LAYERS);
            allowance_ -= work;
            if (allowance_ < 0)
                fail(ErrorKind::OverLimit,
                     "thousands of surfaces lie over one another, which passes the limit on work for a pixel");
        });
    }

    const Kernels& kernels_;
    std::deque<Frame> queue_;
    Buffer<ScreenPoint> points_;
    std::vector<Batch> batches_;
    WideBvh tree_;
    const WideNode* nodes_ = nullptr;
    std::atomic<int64_t> allowance_ = 0;
    std::stop_token stop_;
    Timings steps_;
    std::array<std::atomic<int64_t>, 3> tile_ns_{};  // rasterising, shading and resolving, over all threads
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const Kernels& kernels) { return std::make_unique<CpuBackend>(kernels); }

}  // namespace ramptoon
