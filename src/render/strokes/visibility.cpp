// The searches of a Sight: what hides a line, and what lies at a point.
#include <bit>
#include <utility>

#include "render/strokes/four.h"
#include "render/strokes/sight.h"

namespace ramptoon {
namespace {

constexpr float PROBED_UNITS = 0.7f;  // beside a line, where what is behind it will be asked next
constexpr size_t FEW_FACETS = 48;     // are quicker to try again than to search for
constexpr float ON_SURFACE = 0.03f;   // units; a line that is no deeper under a triangle lies on it
constexpr int64_t TRIES_AT_ONCE = 100'000;

/// Narrows a span to where a linear function is positive, given its values at 0 and 1. False if nothing is left.
bool keep_positive(vec2& span, float start, float end) {
    if (start <= 0 && end <= 0) return false;
    if (start < 0) span.x = std::max(span.x, start / (start - end));
    if (end < 0) span.y = std::min(span.y, start / (start - end));
    return span.x < span.y;
}

/// The spans are in order, and stay so.
void take_out(std::vector<vec2>& spans, vec2 hidden) {
    for (size_t i = spans.size(); i-- > 0;) {
        const vec2 span = spans[i];
        if (span.y <= hidden.x || span.x >= hidden.y) continue;
        const auto place = spans.begin() + static_cast<ptrdiff_t>(i);
        if (span.x < hidden.x) {
            place->y = hidden.x;
            if (span.y > hidden.y) spans.insert(place + 1, {hidden.y, span.y});
        } else if (span.y > hidden.y) {
            place->x = hidden.y;
        } else {
            spans.erase(place);
        }
    }
}

/// Four facets, a lane each.
struct FourFacets {
    std::array<const Facet*, 4> facets;
    unsigned lanes;  // that hold one

    FourFacets(std::span<const Facet> all, std::span<const int> indices, size_t first)
        : lanes((1U << std::min<size_t>(indices.size() - first, 4)) - 1) {
        for (size_t i = 0; i < 4; ++i) facets[i] = &all[indices[std::min(first + i, indices.size() - 1)]];
    }

    [[nodiscard]] std::array<Four, 4> planes() const {
        return load_columns(&facets[0]->plane.x, &facets[1]->plane.x, &facets[2]->plane.x, &facets[3]->plane.x);
    }
    [[nodiscard]] std::array<Four, 4> sides(int i) const {
        return load_columns(&facets[0]->sides[i].x, &facets[1]->sides[i].x, &facets[2]->sides[i].x,
                            &facets[3]->sides[i].x);
    }
};

Four times(const std::array<Four, 4>& terms, vec3 point) {
    return terms[0] * point.x + terms[1] * point.y + terms[2] * point.z;
}

}  // namespace

vec2 Sight::span_in_view(const Seen& from, const Seen& to) const {
    vec2 span(0, 1);
    bool is_left = keep_positive(span, from.depth - 2 * data.camera.near, to.depth - 2 * data.camera.near);
    for (vec3 side : view_sides())
        is_left = is_left && keep_positive(span, glm::dot(side, from.scaled), glm::dot(side, to.scaled));
    return is_left ? span : vec2(0);
}

/// Such a neighbour lies beside the triangle on screen, but by its overlap it would hide the far side of a sliver.
bool Sight::goes_on_into(int number, int other) const {
    auto leads_there = [&](int twin) { return twin >= 0 && twin / 3 == other; };
    return std::ranges::any_of(std::span(frame.edges->twins).subspan(size_t{3} * number, 3), leads_there) &&
           shows_front(number) == shows_front(other);
}

void Sight::find_visible(int number, vec3 from, vec3 to, std::vector<vec2>& spans, Search& search) const {
    spans.clear();
    const Seen start = see(from);
    const Seen end = see(to);
    const vec2 in_view = span_in_view(start, end);
    const Seen first = between(start, end, in_view.x);
    const Seen last = between(start, end, in_view.y);
    if (!(in_view.x < in_view.y && std::isfinite(glm::distance(first.pixel(), last.pixel())))) return;
    spans.push_back(in_view);

    const float skin = ON_SURFACE * unit * pixel_size(std::min(first.depth, last.depth));
    const std::span<const int> near =
        facets_near(Rect::around(first.pixel(), last.pixel(), PROBED_UNITS * unit), search);
    for (size_t i = 0; i < near.size() && !spans.empty(); i += 4) {
        const FourFacets four(facets_, near, i);
        // What each hides is where the line is inside its three sides and under its plane.
        Four hidden_from = Four{} + spans.front().x, hidden_to = Four{} + spans.back().y;
        FourFlags hides = ~FourFlags{};
        auto keep_where_positive = [&](Four at_start, Four at_end) {
            const Four crossing = at_start / (at_start - at_end);
            hides &= (at_start > 0) | (at_end > 0);
            hidden_from = at_start < 0 ? greatest_of(crossing, hidden_from) : hidden_from;
            hidden_to = at_end < 0 ? least_of(crossing, hidden_to) : hidden_to;
        };
        const std::array<Four, 4> planes = four.planes();
        const Four level = -planes[3] - skin - four.sides(0)[3];
        keep_where_positive(level - times(planes, from), level - times(planes, to));
        for (int side = 0; side < 3; ++side)
            keep_where_positive(times(four.sides(side), start.scaled), times(four.sides(side), end.scaled));
        for (unsigned bits = bits_of(hides & (hidden_from < hidden_to)); bits != 0; bits &= bits - 1) {
            const int lane = std::countr_zero(bits);
            if (!goes_on_into(number, four.facets[lane]->triangle))
                take_out(spans, {hidden_from[lane], hidden_to[lane]});
        }
    }
}

void Sight::find_layers(vec2 pixel, std::vector<Layer>& layers, Search& search) const {
    const Camera& camera = data.camera;
    const vec2 aside = (pixel - camera.centre) / camera.focal;
    const vec3 offset = camera.right * aside.x - camera.up * aside.y;
    const vec3 origin = camera.orthographic != 0 ? camera.eye + offset : camera.eye;
    const vec3 direction = camera.orthographic != 0 ? -camera.back : offset - camera.back;
    layers.clear();
    const std::span<const int> near = facets_near({pixel, pixel}, search);
    for (size_t i = 0; i < near.size(); i += 4) {
        const FourFacets four(facets_, near, i);
        FourFlags inside = ~FourFlags{};
        for (int side = 0; side < 3; ++side) inside &= times(four.sides(side), vec3(pixel, 1)) > 0;
        const std::array<Four, 4> planes = four.planes();
        const Four depths = -(times(planes, origin) + planes[3]) / times(planes, direction);
        for (unsigned bits = bits_of(inside & (depths > camera.near)) & four.lanes; bits != 0; bits &= bits - 1) {
            const Facet* facet = four.facets[std::countr_zero(bits)];
            const float depth = std::clamp(depths[std::countr_zero(bits)], facet->nearest, facet->farthest);
            layers.push_back({facet, depth, origin + direction * depth});
        }
    }
}

std::span<const int> Sight::facets_near(const Rect& rect, Search& search) const {
    const bool serves = glm::min(rect.low, search.rect.low) == search.rect.low &&
                        glm::max(rect.high, search.rect.high) == search.rect.high;
    if (!serves || search.found.size() > FEW_FACETS) {
        search.rect = rect;
        search.found = tree_.find(rect, search.room);
    }
    search.work += std::ssize(search.found);
    if (search.work > TRIES_AT_ONCE) spend(std::exchange(search.work, 0));
    return search.found;
}

}  // namespace ramptoon
