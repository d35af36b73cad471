#include "animation/footing.h"

#include <algorithm>

#include "analysis/humanoid.h"

namespace ramptoon {
namespace {

// Lengths here are shares of the height of a standing figure's hip joints.
constexpr float FOOT_AHEAD = 0.15f;  // from under the ankle to the ball of the foot
constexpr float PLANTED = 0.1f;      // a foot under this is put at the performer's height,
constexpr float IN_THE_AIR = 0.4f;   // and one over this only goes along
constexpr float KNEE_RADIUS = 0.05f;
constexpr float WRIST_RADIUS = 0.03f;
constexpr float TRUNK_RADIUS = 0.1f;

const std::array<std::string, 2> SIDES{"left", "right"};

using Sole = std::vector<std::pair<int, vec3>>;

float lowest_point(const Sole& sole, const Pose& pose) {
    float lowest = HUGE_FLOAT;
    for (const auto& [node, point] : sole) lowest = std::min(lowest, transform_point(pose.world[node], point).y);
    return lowest;
}

/// From the skeleton alone: under the ankle, and under the toes.
Sole guessed_sole(const Figure& figure, const std::string& side) {
    const int foot = figure.node(side + "Foot");
    const int toes = figure.node(side + "Toes");
    auto under = [&](int node, float ahead) {
        const vec3 joint = figure.t_pose.position(node);
        return std::pair(
            node, transform_point(glm::inverse(figure.t_pose.world[node]), {joint.x, figure.floor, joint.z + ahead}));
    };
    return {under(foot, 0), toes == NONE ? under(foot, FOOT_AHEAD * figure.seat_height()) : under(toes, 0)};
}

/// The outermost vertices of each foot's underside. Empty where no mesh follows it.
std::array<Sole, 2> modelled_soles(const Figure& figure, const Asset& asset) {
    const Pose rest = rest_pose(asset, figure.root);
    std::vector<int> carrier(asset.nodes.size(), NONE);  // the foot or the toes that each node moves with
    for (const char* bone : {"leftFoot", "rightFoot", "leftToes", "rightToes"}) {
        for (int twin : figure.node(bone) == NONE ? std::vector<int>() : twins_of_bone(asset, rest, figure.node(bone)))
            carrier[twin] = figure.node(bone);
    }
    for (int node : asset.order) {
        if (carrier[node] == NONE && asset.nodes[node].parent != NONE)
            carrier[node] = carrier[asset.nodes[node].parent];
    }
    const std::array<vec3, 7> outwards{
        {{0, -1, 0}, {0, -1, 1}, {0, -1, -1}, {1, -1, 0}, {-1, -1, 0}, {0, -0.2f, 1}, {0, -0.2f, -1}}};
    std::map<std::pair<int, size_t>, vec3> farthest;
    for_each_vertex(asset, rest, [&](const PlacedVertex& vertex) {
        for (size_t i = 0; i < outwards.size() && carrier[vertex.bone] != NONE; ++i) {
            vec3& best = farthest.try_emplace({carrier[vertex.bone], i}, vertex.position).first->second;
            if (glm::dot(vertex.position - best, outwards.at(i)) > 0) best = vertex.position;
        }
    });
    std::array<Sole, 2> soles;
    for (const auto& [key, point] : farthest) {
        const bool is_left = key.first == figure.node("leftFoot") || key.first == figure.node("leftToes");
        soles.at(is_left ? 0 : 1).emplace_back(key.first, transform_point(glm::inverse(rest.world[key.first]), point));
    }
    return soles;
}

/// How high its hip joints are when it sits on the floor, which goes with its width and not with its legs.
float sitting_height(const Figure& figure) {
    const float half_width =
        glm::distance(figure.seat(figure.t_pose), figure.t_pose.position(figure.node("leftUpperLeg")));
    return std::clamp(1.2f * half_width, TRUNK_RADIUS * figure.seat_height(), 0.45f * figure.seat_height());
}

/// By which heights above the floor are scaled. A figure with very short legs does not jump the higher for them.
float height_scale(const Figure& performer, const Figure& model) {
    auto shoulders = [](const Figure& figure) {
        return figure.t_pose.position(figure.node("leftUpperArm")).y - figure.floor;
    };
    const float legs = model.seat_height() / performer.seat_height();
    return shoulders(performer) > 0 && shoulders(model) > 0 ? std::min(legs, shoulders(model) / shoulders(performer))
                                                            : legs;
}

}  // namespace

Footing::Footing(const Clip& clip, const Figure& performer, const Figure& model, const Asset& asset)
    : performer_(performer), model_(model), models_soles_(modelled_soles(model, asset)) {
    for (size_t i = 0; i < 2; ++i) {
        performers_soles_.at(i) = guessed_sole(performer, SIDES.at(i));
        if (models_soles_.at(i).empty()) models_soles_.at(i) = guessed_sole(model, SIDES.at(i));
    }
    models_floor_ = lowest_point(models_soles_[0], rest_pose(asset, model.root));

    // A rest pose may not stand on the floor, and a capture often hovers a little. So see how low the feet go.
    std::vector<float> soles;
    for (const Pose& pose : sample_poses(clip, performer.root))
        soles.push_back(static_cast<float>(
            tamed(std::min(lowest_point(performers_soles_[0], pose), lowest_point(performers_soles_[1], pose)))));
    std::ranges::sort(soles);
    const bool hovers =
        soles.front() > 0 && soles.front() < PLANTED * performer.seat_height() && !clip.skeleton->is_mmd;
    if (hovers) performers_floor_ = soles.front();
    if (!performer.rests_on_floor) performers_floor_ = soles[soles.size() / 8];
}

/// Standing maps to standing, and sitting to sitting.
float Footing::height_for_seat(const Pose& played) const {
    const float risen = (performer_.seat(played).y - performers_floor_ - sitting_height(performer_)) /
                        (performer_.seat_height() - sitting_height(performer_));
    return std::lerp(models_floor_ + sitting_height(model_), model_.seat(model_.t_pose).y, std::max(risen, 0.0f));
}

/// Two-bone IK, which keeps the plane that the limb bends in. One that is straight bends as it would in the T-pose.
void Footing::bend_limb(const Pose& posed, const std::array<std::string, 3>& bones, float raise, vec3 bends_to,
                        Correction& correction) const {
    const int upper = model_.node(bones[0]);
    const int lower = model_.node(bones[1]);
    if (upper == NONE || lower == NONE || std::abs(raise) < 1e-4f * model_.seat_height()) return;
    const vec3 root = posed.position(upper);
    const vec3 first = posed.position(lower) - root;
    const vec3 second = posed.position(model_.node(bones[2])) - posed.position(lower);
    const vec3 goal = first + second + AXIS_Y * raise;
    const float a = glm::length(first);
    const float b = glm::length(second);
    const float reach = std::min(glm::length(goal), a + b);
    if (!(reach > std::abs(a - b))) return;
    const vec3 along = glm::normalize(goal);
    const vec3 old_along = unit_or(first + second, along);
    const vec3 natural =
        rotation_of(posed.world[upper]) * glm::inverse(rotation_of(model_.t_pose.world[upper])) * bends_to;
    const vec3 bend = arc(old_along, along) * (first + 0.05f * a * natural);
    const vec3 outward = unit_or(bend - along * glm::dot(bend, along), natural);
    const float ahead = (a * a - b * b + reach * reach) / (2 * reach);
    const vec3 joint = along * ahead + outward * std::sqrt(std::max(a * a - ahead * ahead, 0.0f));
    correction.turns[upper] = arc(unit_or(first, along), unit_or(joint, along));
    correction.turns[lower] = arc(unit_or(second, along), unit_or(along * reach - joint, along));
}

Footing::Correction Footing::correct(const Pose& played, const Pose& posed) const {
    const float leg = model_.seat_height();
    Correction correction{height_for_seat(played) - model_.seat(posed).y};
    auto height_of = [&](const std::string& bone) {
        return posed.position(model_.node(bone)).y + correction.lift - models_floor_;
    };

    // For each foot, its height in the clip, the one that it should have, and how far it must rise to that.
    vec2 played_heights;
    vec2 wanted;
    vec2 raises;
    for (int i = 0; i < 2; ++i) {
        played_heights[i] = lowest_point(performers_soles_.at(i), played);
        wanted[i] = std::max(played_heights[i] - performers_floor_, 0.0f) * height_scale(performer_, model_);
        raises[i] = wanted[i] - (lowest_point(models_soles_.at(i), posed) + correction.lift - models_floor_);
    }
    // A figure that is over its feet is moved whole, as far as the lower ones allow, so its legs stay as straight as
    // they were.
    const vec2 is_lower =
        1.0f - glm::smoothstep(PLANTED * leg, IN_THE_AIR * leg, wanted - std::min(wanted.x, wanted.y));
    const float over_feet =
        (performer_.seat(played).y - std::min(played_heights.x, played_heights.y)) / performer_.seat_height();
    const float is_standing = glm::smoothstep(0.4f, 0.55f, over_feet);
    float lift =
        is_standing * std::min(std::lerp(raises.y, raises.x, is_lower.x), std::lerp(raises.x, raises.y, is_lower.y));
    for (auto [bone, radius] : {std::pair("leftLowerLeg", KNEE_RADIUS),
                                {"rightLowerLeg", KNEE_RADIUS},
                                {"leftUpperArm", KNEE_RADIUS},
                                {"rightUpperArm", KNEE_RADIUS},
                                {"head", TRUNK_RADIUS}}) {
        if (model_.node(bone) != NONE) lift = std::max(lift, radius * leg - height_of(bone));
    }
    correction.lift += lift;

    for (int i = 0; i < 2; ++i) {
        const std::string& side = SIDES.at(i);
        const float is_planted = 1 - glm::smoothstep(PLANTED * leg, IN_THE_AIR * leg, wanted[i]);
        const float raise =
            std::max((raises[i] - lift) * is_planted, raises[i] - lift - wanted[i]);  // the second is to the floor
        bend_limb(posed, {side + "UpperLeg", side + "LowerLeg", side + "Foot"}, raise, AXIS_Z, correction);
        if (model_.node(side + "Hand") != NONE)
            bend_limb(posed, {side + "UpperArm", side + "LowerArm", side + "Hand"},
                      std::max(WRIST_RADIUS * leg - height_of(side + "Hand"), 0.0f), -AXIS_Z, correction);
    }
    return correction;
}

}  // namespace ramptoon
