// A mesh falls into connected pieces. The face is the one that spans the view ahead of the head's joint, and the others
// on the head are its features, its hair or its hat.
#include "analysis/segments.h"

#include <algorithm>

#include "asset/topology.h"

namespace ramptoon {
namespace {

// The cone from the head's joint in which a face lies: 15 degrees up from straight ahead, and 46 degrees each way.
const vec3 TOWARDS_FACE(0, 0.26f, 0.97f);
constexpr float FACE_CONE_COSINE = 0.7f;

constexpr float HALF_OF_FACE = 0.6f;    // of its frontage: a piece with this much is its other half, or a layer of it
constexpr double MOSTLY_FACETED = 0.8;  // of the corners on the head

struct HeadPiece {
    int part = PART_OTHER;
    int corners = 0;  // of its triangles
    int on_head = 0;
    int faceted = 0;
    bool reaches_body = false;
    Box box;  // of what is on the head
    // The solid angle that it fills in the face's cone, by winding, so that a closed lock does not count twice.
    vec2 solid_angles{0};

    [[nodiscard]] float frontage() const { return std::max(solid_angles.x, solid_angles.y); }
};

/// A submesh that may hold the face.
struct Candidate {
    Segment whole;
    std::vector<uint32_t> piece_of{};  // each vertex
    std::map<uint32_t, HeadPiece> pieces{};
};

/// Leaves it with no pieces if it is nowhere on the head.
void find_pieces(Candidate& candidate, const Asset& asset, const Humanoid& humanoid, const Pose& pose,
                 const std::vector<bool>& on_head) {
    const Submesh& mesh = *candidate.whole.submesh;
    std::vector<vec3> positions(mesh.positions.size(), vec3(0));
    std::vector<int> bones(positions.size(), candidate.whole.node);
    for_each_vertex(asset, pose, candidate.whole.node, mesh, [&](const PlacedVertex& vertex) {
        positions[vertex.index] = vertex.position;
        bones[vertex.index] = vertex.bone;
    });
    if (std::ranges::none_of(bones, [&](int bone) { return on_head[bone]; })) return;

    candidate.piece_of = connected_pieces(weld(positions), mesh.triangles);
    vec3 joint = pose.position(humanoid.node("head"));
    int neck = humanoid.node("neck");
    for (ivec3 t : mesh.triangles) {
        HeadPiece& piece = candidate.pieces[candidate.piece_of[t.x]];
        piece.part = candidate.whole.part;
        bool has_one_normal = glm::dot(mesh.normals[t.x], mesh.normals[t.y] + mesh.normals[t.z]) > 1.9999f;
        for (int corner : {t.x, t.y, t.z}) {
            ++piece.corners;
            if (on_head[bones[corner]]) {
                ++piece.on_head;
                piece.faceted += has_one_normal ? 1 : 0;
                piece.box.add(positions[corner]);
            } else if (bones[corner] != neck) {
                piece.reaches_body = true;
            }
        }
        vec3 middle = (positions[t.x] + positions[t.y] + positions[t.z]) / 3.0f - joint;
        vec3 bearing = unit_or(middle, vec3(0));
        float within_cone = glm::dot(bearing, TOWARDS_FACE) - FACE_CONE_COSINE;
        if (within_cone <= 0 || !on_head[bones[t.x]]) continue;
        float solid_angle = glm::dot(area_normal(positions, t), bearing) / glm::dot(middle, middle);
        piece.solid_angles[solid_angle > 0 ? 0 : 1] += within_cone * std::abs(solid_angle);
    }
}

/// Not the neck, though that often goes on up the back of the head. Long hair hangs off the head too, but is wider.
bool is_on_head(const HeadPiece& piece, const Box& face) {
    bool is_wide = piece.box.size().x > face.size().x;
    double least_share_on_head = is_wide ? 0.5 : 0.95;
    return piece.on_head > least_share_on_head * piece.corners;
}

/// An eye, a brow, a nose or a blush, and not a lock of hair, which is long or starts higher up or farther back.
bool is_feature(const HeadPiece& piece, const Box& face) {
    vec3 low = face.share_of(piece.box.low);
    vec3 high = face.share_of(piece.box.high);
    bool is_within_face = low.x > -0.05f && high.x < 1.05f && low.y > -0.05f;
    bool is_below_hairline = high.y < 0.78f;
    bool is_short = high.y - low.y < 0.4f;
    bool is_in_front = high.z > 0.6f;
    return is_within_face && is_below_hairline && is_short && is_in_front;
}

bool has_brim(const HeadPiece& piece, const Box& face) {
    constexpr float BRIM_WIDTH =
        1.7f;  // face widths, both across and from front to back; hair is seldom so wide both ways
    return std::min(piece.box.size().x, piece.box.size().z) > BRIM_WIDTH * face.size().x;
}

using TrianglesByPart = std::map<int, std::vector<ivec3>>;

class HeadDivider {
public:
    HeadDivider(const Asset& asset, const Character& character, std::span<const Segment> wholes) {
        if (character.humanoid.node("head") == NONE) return;
        choose_candidates(asset, wholes);
        if (std::ranges::none_of(candidates_, [&](const Candidate& candidate) { return is_mixed(candidate); })) return;
        find_face(asset, character);
        // A head of flat facets is a robot's or a toy's, and is meant to show them.
        bool is_toy = face_.part == PART_OTHER && face_.faceted > MOSTLY_FACETED * face_.on_head;
        if (face_.frontage() <= 0 || is_toy) return;
        face_part_ = face_.reaches_body ? face_.part : PART_FACE;
        for (const Candidate& candidate : candidates_) {
            if (!candidate.pieces.empty() && is_mixed(candidate)) divide(candidate);
        }
    }

    [[nodiscard]] bool face_is_other() const { return face_part_ == PART_OTHER; }

    /// For the submeshes that are not all of their material's part.
    std::map<const Submesh*, TrianglesByPart> divisions;

private:
    void choose_candidates(const Asset& asset, std::span<const Segment> wholes) {
        std::vector<int> uses(asset.meshes.size());
        for (const Node& node : asset.nodes) {
            if (node.mesh != NONE) ++uses[node.mesh];
        }
        for (const Segment& whole : wholes) {
            has_hair_ = has_hair_ || whole.part == PART_HAIR;
            // A repeated mesh could play another part at each node, and would be copied for each.
            bool is_repeated = uses[asset.nodes[whole.node].mesh] > 1;
            if (!is_repeated && (whole.part == PART_OTHER || whole.part == PART_SKIN || whole.part == PART_FACE))
                candidates_.push_back({whole});
        }
    }

    /// Where the hair has a material of its own, the face's and the skin's are what they say.
    [[nodiscard]] bool is_mixed(const Candidate& candidate) const {
        return candidate.whole.part == PART_OTHER || !has_hair_;
    }

    void find_face(const Asset& asset, const Character& character) {
        Pose pose = rest_pose(asset, character.facing_root(asset));
        std::vector<bool> on_head = subtrees(asset, {character.humanoid.node("head")});
        auto rank = [](const HeadPiece& piece) { return std::pair(piece.part == PART_FACE, piece.frontage()); };
        HeadPiece skin;
        for (Candidate& candidate : candidates_) {
            find_pieces(candidate, asset, character.humanoid, pose, on_head);
            for (const auto& [number, piece] : candidate.pieces) {
                if (piece.frontage() > 0 && rank(piece) > rank(face_)) face_ = piece;
                if (piece.part == PART_SKIN && piece.frontage() > skin.frontage()) skin = piece;
            }
        }
        // What is called the face may be only a tongue or some teeth, behind the skin.
        if (skin.frontage() > 0 && skin.box.high.z > face_.box.high.z && skin.box.size().x > face_.box.size().x)
            face_ = skin;
    }

    [[nodiscard]] int part_of(const HeadPiece& piece) const {
        if (piece.frontage() > HALF_OF_FACE * face_.frontage()) return face_part_;
        if (!is_on_head(piece, face_.box)) return piece.part;
        if (is_feature(piece, face_.box)) return PART_FACE;
        return has_hair_ || has_brim(piece, face_.box) ? PART_CLOTH : PART_HAIR;
    }

    void divide(const Candidate& candidate) {
        std::map<uint32_t, int> parts;
        for (const auto& [number, piece] : candidate.pieces) parts[number] = part_of(piece);
        TrianglesByPart division;
        for (ivec3 t : candidate.whole.submesh->triangles) division[parts.at(candidate.piece_of[t.x])].push_back(t);
        if (division.size() > 1 || !division.contains(candidate.whole.part))
            divisions[candidate.whole.submesh] = std::move(division);
    }

    std::vector<Candidate> candidates_;
    bool has_hair_ = false;
    HeadPiece face_;
    int face_part_ = PART_FACE;
};

}  // namespace

void find_segments(const Asset& asset, Character& character) {
    std::vector<Segment> wholes;
    for_each_submesh(asset, [&](int node, const Submesh& submesh) {
        wholes.push_back({node, &submesh, character.part(node, submesh.material)});
    });
    HeadDivider divider(asset, character, wholes);
    character.face_is_other = divider.face_is_other();
    for (const Segment& whole : wholes) {
        auto division = divider.divisions.find(whole.submesh);
        if (division == divider.divisions.end()) {
            character.segments.push_back(whole);
            continue;
        }
        for (auto& [part, triangles] : division->second) {
            character.divided.push_back(std::make_unique<const Submesh>(extract(*whole.submesh, std::move(triangles))));
            character.segments.push_back({whole.node, character.divided.back().get(), part});
        }
    }
}

}  // namespace ramptoon
