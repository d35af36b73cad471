#include "render/strokes/surroundings.h"

namespace ramptoon {
namespace {

// In units.
constexpr float BESIDE_EDGE = 0.2f, BESIDE_CUT_OUT = 0.6f;  // where what is behind a line is looked for
constexpr float LEVEL = 1.5f;  // a surface that is no more than this in front is beside the line, and not over it
constexpr float FLUSH = 0.1f;

constexpr float SLIT_UNITS = 60;  // the gap in a slit that is too narrow for the depth grid to see into
constexpr float NOSE_UNITS = 60;  // and the gap that the dash on a nose is taken to have
constexpr float FLUSH_COSINE = 0.9f;
constexpr float OPEN_FOLD_SINE = 0.15f;  // by which its hidden side is turned away
constexpr int MOST_FOLD_STEPS = 8;

}  // namespace

void Surveyor::start(const Mark& mark) {
    mark_ = &mark;
    fold_.reset();
}

/// A step in a surface becomes a contour all at once, with the step's whole depth behind it. What does grow from
/// nothing is how far the hidden side is turned away, so this walks over that side until it faces the eye again.
Surveyor::Fold Surveyor::measure_fold() const {
    const std::vector<int>& twins = sight_.frame.edges->twins;
    const vec3 start = sight_.position(mark_->triangle, (mark_->from + mark_->to) / 2.0f);
    const vec3 along = sight_.position(mark_->triangle, mark_->to) - sight_.position(mark_->triangle, mark_->from);
    const vec3 view = sight_.towards_eye(start);
    const vec3 across = along - view * glm::dot(along, view);
    float turned = 0;
    float depth = 0;
    int edge = twins[mark_->edge];
    for (int step = 0; step < MOST_FOLD_STEPS && edge >= 0 && turned < OPEN_FOLD_SINE; ++step) {
        const int triangle = edge / 3;
        if (sight_.shows_front(triangle) == sight_.shows_front(mark_->triangle))
            return {glm::smoothstep(0.0f, OPEN_FOLD_SINE, turned), depth};
        const vec3 apex = sight_.position(sight_.triangle(triangle).corners[(edge + 2) % 3]) - start;
        turned = std::max(turned, std::abs(glm::dot(sight_.normal(triangle), view)));
        depth = std::max(depth, std::abs(glm::dot(apex, view)));
        edge = twins[3 * triangle + (edge + (glm::dot(apex, across) > 0 ? 1 : 2)) % 3];
    }
    return {1, depth};
}

void Surveyor::judge_against(const Facet& behind, vec3 position, float pixel_size, Surroundings& around) {
    const Material& own = sight_.material(mark_->triangle);
    const Material& other = sight_.material(behind.triangle);
    const bool is_alike = own.owner == other.owner && own.line_id == other.line_id;
    // A line round the socket would make a mask of the face. The lashes are painted there.
    if (own.owner == other.owner && other.part == PART_EYE && (own.part == PART_FACE || own.part == PART_SKIN))
        around.strength = 0;
    if (mark_->kind == Mark::Kind::Contour) {
        around.is_inner = around.is_inner || (!is_alike && asks_for(own, LINE_BORDERS) && sight_.data.has_hull == 0);
        if (behind.piece != sight_.piece(mark_->triangle)) return;
        if (!fold_) fold_ = measure_fold();
        const float floor_gap = fold_->depth / pixel_size + LEVEL * sight_.unit;
        around.openness = std::max(fold_->openness, glm::smoothstep(1.5f * floor_gap, 3 * floor_gap, around.gap));
    } else if (is_alike && std::abs(glm::dot(behind.plane, vec4(position, 1))) < FLUSH * sight_.unit * pixel_size &&
               std::abs(glm::dot(vec3(behind.plane), sight_.normal(mark_->triangle))) > FLUSH_COSINE) {
        around.strength = 0;  // a seam that was never welded
    }
}

/// How much of a brow shows through the hair here.
float Surveyor::brow_behind(float depth) const {
    const Material& own = sight_.material(mark_->triangle);
    float brow = 0;
    for (const Layer& layer : layers_) {
        const Material& material = sight_.material(layer.facet->triangle);
        if (material.through_hair > 0 && material.owner == own.owner && layer.depth > depth &&
            sight_.shows_front(layer.facet->triangle))
            brow = std::max(brow, sight_.opacity(layer));
    }
    const Head& head = sight_.data.heads[own.owner];
    return brow * glm::smoothstep(BROW_HIDDEN_COSINE, BROW_SHOWN_COSINE,
                                  glm::dot(sight_.towards_eye(head.centre), head.forward));
}

Surroundings Surveyor::survey(const Seen& seen, vec3 weights, vec2 inward, float bulge, Search& search) {
    const Mark& mark = *mark_;
    Surroundings around{
        .strength = mark.strength, .is_outline = mark.kind != Mark::Kind::OnSurface, .is_inner = mark.is_inner};
    if (mark.kind != Mark::Kind::CutOut) around.opacity = sight_.opacity(mark.triangle, weights);
    around.is_solid = around.opacity > 0.98f;
    if (around.opacity == 0) return around;

    const float pixel_size = sight_.pixel_size(seen.depth);
    sight_.find_layers(
        seen.pixel() -
            inward * std::max(bulge, sight_.unit * (mark.kind == Mark::Kind::CutOut ? BESIDE_CUT_OUT : BESIDE_EDGE)),
        layers_, search);
    const Layer* behind = nullptr;
    for (const Layer& layer : layers_) {
        if (layer.facet->triangle == mark.triangle) continue;
        if (layer.depth < seen.depth - LEVEL * sight_.unit * pixel_size) {
            const bool is_newly_hidden =
                bulge > LEVEL * sight_.unit && layer.depth < seen.depth - 4 * bulge * pixel_size;
            if (!layer.facet->is_solid || is_newly_hidden) around.opacity *= 1 - sight_.opacity(layer);
        } else if (around.is_outline && (!behind || layer.depth < behind->depth) && sight_.opacity(layer) >= 0.5f) {
            behind = &layer;
        }
    }
    if (sight_.material(mark.triangle).part == PART_HAIR) around.opacity *= 1 - brow_behind(seen.depth);
    if (!around.is_outline) return around;
    if (mark.kind == Mark::Kind::Nose) {
        around.gap = NOSE_UNITS * sight_.unit;
    } else if (behind) {
        around.gap = std::max(behind->depth - seen.depth, 0.0f) / pixel_size;
        judge_against(*behind->facet, sight_.position(mark.triangle, weights), pixel_size, around);
    } else {
        around.gap = sight_.is_enclosed(seen.pixel()) ? SLIT_UNITS * sight_.unit : HUGE_FLOAT;
    }
    return around;
}

}  // namespace ramptoon
