#include "analysis/head.h"

#include <algorithm>

namespace ramptoon {
namespace {

// The face's ellipsoid, in multiples of its half width. Its mesh may stop at the brow or go on down the neck, and is
// often only a mask, so its height is bounded and its depth assumed.
constexpr float LEAST_HEIGHT = 0.8f;
constexpr float GREATEST_HEIGHT = 1.45f;
constexpr float DEPTH = 1.1f;

// A close shot holds the hair, but not all of a tall hat or long locks. These are in the ellipsoid's radii.
constexpr float SHOT_SIDEWAYS = 1.5f;
constexpr float SHOT_UPWARDS = 1.75f;

constexpr float HAIRLINE = 0.7f;  // radii above the centre

/// The figure's vertices, at rest, by what they say of the head.
struct HeadPoints {
    std::vector<vec3> face;
    std::vector<vec3> rest;  // of the head, less what hangs from bones of its own
    std::vector<vec3> bare;  // and of that, what is not hair or clothes
    std::vector<vec3> skin;  // and of that, what is called skin
    float top = -HUGE_FLOAT;
    std::vector<std::pair<uint32_t, vec3>> all;  // with their pieces
};

size_t vertex_count(const Asset& asset, const Segment& segment) {
    return segment.submesh->positions.size() * instances_of(asset.nodes[segment.node]).size();
}

/// The head's bone, or else the node of the face's mesh.
int head_node(const Character& character, std::span<const Segment> segments) {
    if (int bone = character.humanoid.node("head"); bone != NONE) return bone;
    auto face = std::ranges::find(segments, PART_FACE, &Segment::part);
    return face == segments.end() ? NONE : face->node;
}

HeadPoints gather_points(const Asset& asset, const Pose& pose, std::span<const Segment> segments,
                         const Topology& topology, int head, bool is_bone) {
    const std::vector<bool> on_head = subtrees(asset, {head});
    HeadPoints points;
    points.all.reserve(topology.pieces.size());
    size_t first = 0;
    for (const Segment& segment : segments) {
        for_each_vertex(asset, pose, segment.node, *segment.submesh, [&](const PlacedVertex& vertex) {
            bool is_rigid = vertex.bone == head || (on_head[vertex.bone] && vertex.bone == vertex.node);
            if (segment.part == PART_FACE && (!is_bone || on_head[vertex.bone])) {
                points.face.push_back(vertex.position);
            } else if (is_bone ? is_rigid : segment.part == PART_HAIR) {
                points.rest.push_back(vertex.position);
                if (segment.part != PART_HAIR && segment.part != PART_CLOTH) points.bare.push_back(vertex.position);
                if (segment.part == PART_SKIN) points.skin.push_back(vertex.position);
            }
            if (on_head[vertex.bone]) points.top = std::max(points.top, vertex.position.y);
            points.all.emplace_back(topology.pieces[first + vertex.index], vertex.position);
        });
        first += vertex_count(asset, segment);
    }
    return points;
}

/// Where the nose is of the skin's material, so is the face, and what is called the face is only its mouth or lashes.
bool is_face_of_skin(const HeadPoints& points) {
    if (points.skin.empty() || points.face.empty()) return false;
    auto depth = [](vec3 point) { return point.z; };
    return std::ranges::max(points.skin, {}, depth).z > std::ranges::max(points.face, {}, depth).z;
}

/// A nose is a few vertices, and a beak or a snout stands far out from the cheeks. Neither is the front of the face.
float front_of(std::vector<vec3>& face, const Box& box, vec3 radii) {
    constexpr float BEHIND_NOSE = 0.97f;   // the share of the vertices
    constexpr float BESIDE_SNOUT = 0.25f;  // radii from the middle
    constexpr float PAST_CHEEKS = 0.2f;    // radii that the front may lie
    float cheeks = box.low.z;
    for (vec3 point : face) {
        if (std::abs(point.x - box.centre().x) > BESIDE_SNOUT * radii.x) cheeks = std::max(cheeks, point.z);
    }
    auto nth = face.begin() + static_cast<ptrdiff_t>(BEHIND_NOSE * static_cast<float>(face.size() - 1));
    std::ranges::nth_element(face, nth, {}, [](vec3 point) { return point.z; });
    return std::min(nth->z, cheeks + PAST_CHEEKS * radii.z);
}

float lean_of(std::span<const vec3> face, vec3 centre, vec3 radii) {
    // In radii.
    constexpr float CHIN_LEVEL = -0.85f;
    constexpr float AXIS_BEHIND_CHIN = 0.3f;
    constexpr float GREATEST_LEAN = 0.6f;
    float lean = 0;
    for (vec3 point : face) {
        vec3 local = (point - centre) / radii;
        if (local.y < CHIN_LEVEL) lean = std::clamp(local.z - AXIS_BEHIND_CHIN, lean, GREATEST_LEAN);
    }
    return lean;
}

void fit_ellipsoid(std::vector<vec3> face, HeadFit& fit) {
    Box& box = fit.box;
    for (vec3 point : face) box.add(point);
    // The front half sets the width, which leaves out the ears.
    float width = 0;
    for (vec3 point : face) {
        if (point.z >= box.centre().z) width = std::max(width, std::abs(point.x - box.centre().x));
    }
    float height = std::clamp(box.size().y / 2, width * LEAST_HEIGHT, width * GREATEST_HEIGHT);
    fit.radii = glm::max(vec3(width, height, width * DEPTH), 1e-9f);
    float front = front_of(face, box, fit.radii);
    fit.centre = {box.centre().x, box.low.y + height, std::max(front - fit.radii.z, box.low.z)};
    fit.lean = lean_of(face, fit.centre, fit.radii);
}

void grow_box_by_hair(const HeadPoints& points, HeadFit& fit) {
    vec3 reach(SHOT_SIDEWAYS * fit.radii.x, SHOT_UPWARDS * fit.radii.y, SHOT_SIDEWAYS * fit.radii.x);
    Box limit{{fit.centre.x - reach.x, fit.box.low.y, fit.centre.z - reach.z}, fit.centre + reach};
    for (vec3 point : points.rest) fit.box.add(glm::clamp(point, limit.low, limit.high));
    fit.box.add(glm::clamp(vec3(fit.centre.x, points.top, fit.centre.z), limit.low, limit.high));
}

/// How much each vertex follows the head's bone or those under it.
std::vector<float> weights_on_head(const Asset& asset, const Segment& segment, int bone,
                                   const std::vector<bool>& on_head) {
    const Submesh& mesh = *segment.submesh;
    const int skin = asset.nodes[segment.node].skin;
    std::vector<float> weights(mesh.positions.size());
    if (bone == NONE || skin == NONE || mesh.influences.empty()) {
        bool is_facial = segment.part == PART_FACE || segment.part == PART_EYE || segment.part == PART_BROW;
        if (bone == NONE ? is_facial : on_head[segment.node]) std::ranges::fill(weights, 1);
        return weights;
    }
    for (const Influences& set : mesh.influences) {
        for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
            for (int i = 0; i < 4; ++i) {
                float weight = set.weights[vertex][i];
                if (weight > 0 && on_head[asset.skins[skin].joints[set.joints[vertex][i]]]) weights[vertex] += weight;
            }
        }
    }
    return weights;
}

/// One material often covers a whole head. A piece that lies wholly behind or above the face is a bun or a horn.
std::vector<bool> pieces_at_face(const HeadPoints& points, const HeadFit& fit, size_t count) {
    std::vector<bool> at_face(count);
    for (auto [piece, position] : points.all) {
        vec3 offset = position - fit.centre;
        if (offset.z >= 0 && offset.y <= HAIRLINE * fit.radii.y) at_face[piece] = true;
    }
    return at_face;
}

}  // namespace

HeadFit fit_head(const Asset& asset, const Character& character, std::span<const Segment> segments,
                 const Topology& topology) {
    HeadFit fit;
    fit.weights.resize(topology.pieces.size());
    fit.node = head_node(character, segments);
    if (fit.node == NONE) return fit;

    const int bone = character.humanoid.node("head");
    const Pose pose = rest_pose(asset, character.facing_root(asset));
    const HeadPoints points = gather_points(asset, pose, segments, topology, fit.node, bone != NONE);
    std::vector<vec3> face = points.face;
    if (face.empty() || character.face_is_other) {
        face.insert(face.end(), points.bare.begin(), points.bare.end());
    } else if (is_face_of_skin(points)) {
        face.insert(face.end(), points.skin.begin(), points.skin.end());
    }
    if (face.empty()) face = points.rest;
    if (face.empty()) return fit;
    fit.node_from_fit = glm::inverse(pose.world[fit.node]);
    fit_ellipsoid(std::move(face), fit);
    grow_box_by_hair(points, fit);

    const std::vector<bool> at_face = pieces_at_face(points, fit, topology.pieces.size());
    const std::vector<bool> on_head = subtrees(asset, {bone});
    size_t first = 0;
    for (const Segment& segment : segments) {
        const std::vector<float> weights = weights_on_head(asset, segment, bone, on_head);
        for (size_t vertex = 0; vertex < vertex_count(asset, segment); ++vertex) {
            size_t original = vertex % weights.size();  // each instance is taken to be like the first
            if (at_face[topology.pieces[first + original]]) fit.weights[first + vertex] = weights[original];
        }
        first += vertex_count(asset, segment);
    }
    return fit;
}

}  // namespace ramptoon
