#include "render/strokes/strokes.h"

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "render/strokes/chaining.h"
#include "render/strokes/fins.h"
#include "render/strokes/hand.h"
#include "render/strokes/ink.h"
#include "render/strokes/tracing.h"
#include "render/strokes/weighting.h"

namespace ramptoon {
namespace {

constexpr size_t TRIANGLES_A_TASK = 256;

bool has_strokes(const Frame& frame) {
    return std::ranges::any_of(*frame.material_table.materials, [&](const Material& material) {
        return material.inner_line_width > 0 || (material.outline_width > 0 && frame.data.has_hull == 0);
    });
}

std::vector<Stroke> visible_pieces(const Sight& sight) {
    return parallel_collect<Stroke>(sight.facets().size(), TRIANGLES_A_TASK,
                                    [&](size_t begin, size_t end, auto& pieces) {
                                        std::vector<Mark> marks;
                                        if (begin == 0) marks = nose_marks(sight);
                                        Search search;
                                        for (const Facet& facet : sight.facets().subspan(begin, end - begin)) {
                                            add_edge_marks(sight, facet.triangle, marks);
                                            add_cut_out_marks(sight, facet.triangle, marks);
                                            add_crossing_marks(sight, facet, search, marks);
                                        }
                                        trace(sight, marks, search, pieces);
                                    });
}

/// True to the model, before a hand draws them.
std::vector<Stroke> true_strokes(const Sight& sight, Timings& timings) {
    std::vector<Stroke> strokes;
    timed(timings, "trace", [&] { strokes = visible_pieces(sight); });
    timed(timings, "chain", [&] { strokes = chained(sight, std::move(strokes)); });
    timed(timings, "weigh", [&] {
        trim_behind_fins(sight, strokes);
        weigh_strokes(sight, strokes);
    });
    return strokes;
}

void finish_strokes(const Sight& sight, std::vector<Stroke>& strokes) {
    draw_by_hand(sight, strokes);
    std::ranges::stable_sort(strokes, std::greater(),
                             [](const Stroke& stroke) { return stroke[stroke.size() / 2].depth; });
}

}  // namespace

std::vector<Stroke> find_strokes(const Frame& frame) {
    if (!has_strokes(frame)) return {};
    const Sight sight(frame, {});
    Timings unused;
    std::vector<Stroke> strokes = true_strokes(sight, unused);
    finish_strokes(sight, strokes);
    return strokes;
}

void add_ink(Frame& frame, const std::stop_token& stop) {
    if (!has_strokes(frame)) return;
    Stopwatch clock;
    const Sight sight(frame, stop);
    add_time(frame.timings, "sight", clock.lap());
    std::vector<Stroke> strokes = true_strokes(sight, frame.timings);
    timed(frame.timings, "ink", [&] {
        set_fins(sight, strokes, frame.ink);
        finish_strokes(sight, strokes);
        set_segments(sight, strokes, frame.ink);
    });
}

}  // namespace ramptoon
