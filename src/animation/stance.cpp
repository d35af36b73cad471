// From the T-pose or A-pose that a model is built in to a stance that someone might hold.
#include "animation/stance.h"

#include <algorithm>

#include "analysis/humanoid.h"
#include "animation/bone_drivers.h"

namespace ramptoon {
namespace {

// The stance, in degrees. These were chosen by eye.
constexpr float ELBOW_BEND = 11;
constexpr float SHOULDER_DROP = 5;  // it takes a little of the turn, which keeps it from looking square
constexpr float INDEX_CURL = 9;
constexpr float CURL_A_FINGER = 3.5f;  // more for each, towards the little one
constexpr float LEAST_ARM_ANGLE = 9;
constexpr float LEAST_STIFF_ARM_ANGLE = 40;  // a toy's arm of one bone turns inside its body
constexpr float GREATEST_ARM_ANGLE = 62;     // over the widest skirt

/// Works on the model as it faces +Z.
class Arm {
public:
    Arm(const Asset& asset, const Humanoid& humanoid, Pose& pose, const std::string& side)
        : asset_(asset),
          humanoid_(humanoid),
          pose_(pose),
          side_(side),
          upper_(node("UpperArm")),
          lower_(node("LowerArm")),
          hand_(node("Hand")) {}

    void relax(std::optional<float> angle) {
        if (upper_ == NONE) return;
        vec3 start = pose_.position(upper_);
        vec3 elbow = find_elbow();
        vec3 along = unit_or(elbow - start, AXIS_Y);
        float outward = along.x < 0 ? -1 : 1;
        bool is_straight = hand_ == NONE || glm::dot(along, unit_or(pose_.position(hand_) - elbow, along)) > 0.85f;
        bool points_sideways = std::abs(along.x) >= 0.5f && along.y <= 0.35f && std::abs(along.z) <= 0.4f;
        if (!is_straight || !points_sideways) return;  // it is no T-pose or A-pose, but one that its author chose

        float from_vertical = angle ? glm::radians(*angle) : clear_angle(start, along, outward);
        if (!angle && from_vertical >= std::acos(-along.y)) return;
        curl_fingers(along, arc(AXIS_X * outward, along) * -AXIS_Y);
        turn(lower_, glm::angleAxis(glm::radians(-ELBOW_BEND * outward), arc(AXIS_X * outward, along) * AXIS_Y));
        quat drop = glm::angleAxis(glm::radians(-SHOULDER_DROP * outward), AXIS_Z);
        if (node("Shoulder") != NONE) turn(node("Shoulder"), drop);
        vec3 hanging = glm::normalize(vec3(outward * std::sin(from_vertical), -std::cos(from_vertical), -0.03f));
        turn(upper_, arc(node("Shoulder") != NONE ? drop * along : along, hanging));
    }

private:
    [[nodiscard]] int node(const std::string& bone) const { return humanoid_.node(side_ + bone); }

    /// For an arm of one bone, the far end of its mesh.
    [[nodiscard]] vec3 find_elbow() const {
        if (lower_ != NONE) return pose_.position(lower_);
        std::vector<bool> arm = subtrees(asset_, {upper_});
        vec3 start = pose_.position(upper_);
        std::vector<vec3> points{start};
        float length = 0;
        for_each_vertex(asset_, pose_, [&](const PlacedVertex& vertex) {
            if (arm[vertex.bone]) length = std::max(length, glm::distance(points.emplace_back(vertex.position), start));
        });
        Box end;
        for (vec3 point : points) {
            if (glm::distance(point, start) >= 0.8f * length) end.add(point);
        }
        return end.centre();
    }

    /// The least angle at which the forearm and hand pass outside the hips, skirt and coat.
    [[nodiscard]] float clear_angle(vec3 start, vec3 along, float outward) const {
        constexpr int SLICES = 12;
        // In arm lengths.
        constexpr float THICKEST = 0.25f;     // anything deeper is a hanging sleeve, which may lie against the body
        constexpr float ELBOW_LEVEL = 0.45f;  // above this the arm touches the body anyway
        constexpr float REACH = 1.02f;
        constexpr float FORWARD_LEAN = 0.06f;  // of the arm's path, for the bend at the elbow
        constexpr float PATH_DEPTH = 0.2f;     // on each side of that
        constexpr float GAP_AT_HAND = 0.045f;
        constexpr float SQUEEZE = 0.8f;  // the share of the arm's thickness that must clear the body
        std::vector<bool> arm = subtrees(asset_, {upper_});
        std::vector<bool> ignored =
            subtrees(asset_, {humanoid_.node("head"), humanoid_.node("leftUpperArm"), humanoid_.node("rightUpperArm")});
        std::vector<vec3> own;
        std::vector<vec3> body;
        for_each_vertex(asset_, pose_, [&](const PlacedVertex& vertex) {
            // A rigid mesh on a skinned arm is something that it carries.
            bool held = vertex.bone == vertex.node && hand_ != NONE && asset_.nodes[vertex.node].parent != hand_ &&
                        !asset_.skins.empty();
            if (arm[vertex.bone] && !held) own.push_back(vertex.position - start);
            if (!ignored[vertex.bone]) body.push_back(vertex.position - start);
        });
        float length = 1e-9f;
        for (vec3 point : own) length = std::max(length, glm::dot(point, along));
        auto slice_at = [&](float distance) {
            return static_cast<int>(std::min(std::max(0.0f, distance / length * SLICES), SLICES - 1.0f));
        };
        std::array<float, SLICES> undersides{};  // how far the side that will face the body lies from the arm's axis
        vec3 under = arc(AXIS_X * outward, along) * -AXIS_Y;
        for (vec3 point : own) {
            float& depth = undersides[slice_at(glm::dot(point, along))];
            depth = std::clamp(glm::dot(point, under), depth, THICKEST * length);
        }
        float angle = glm::radians(lower_ == NONE ? LEAST_STIFF_ARM_ANGLE : LEAST_ARM_ANGLE);
        for (vec3 point : body) {
            float distance = glm::length(vec2(point));
            if (point.y > -ELBOW_LEVEL * length || distance > REACH * length ||
                std::abs(point.z - FORWARD_LEAN * distance) > PATH_DEPTH * length)
                continue;
            float room = undersides[slice_at(distance)] * SQUEEZE + GAP_AT_HAND * length * distance / length;
            angle =
                std::max(angle, std::atan2(point.x * outward, -point.y) + std::asin(std::min(room / distance, 1.0f)));
        }
        return std::min(angle, glm::radians(GREATEST_ARM_ANGLE));
    }

    void curl_fingers(vec3 along, vec3 palm) {
        vec3 knuckles = glm::normalize(glm::cross(along, palm));
        float curl = INDEX_CURL;
        for (const std::string finger : {"Index", "Middle", "Ring", "Little"}) {
            for (auto [joint, share] :
                 {std::pair("Distal", 1.0f), std::pair("Intermediate", 1.7f), std::pair("Proximal", 1.1f)}) {
                turn(node(finger + joint), glm::angleAxis(glm::radians(curl * share), knuckles));
            }
            curl += CURL_A_FINGER;
        }
        if (node("ThumbMetacarpal") == NONE || node("ThumbDistal") == NONE) return;
        vec3 thumb = unit_or(pose_.position(node("ThumbDistal")) - pose_.position(node("ThumbMetacarpal")), along);
        turn(node("ThumbMetacarpal"), glm::slerp(NO_ROTATION, arc(thumb, glm::normalize(along + 0.5f * palm)), 0.4f));
    }

    void turn(int bone, quat rotation) {
        if (bone == NONE) return;
        for (int copy : twins_of_bone(asset_, pose_, bone)) {
            if (copy != bone && is_driven(asset_, copy)) continue;
            turn_in_world(asset_, pose_, copy, rotation);
            update_subtree(asset_, pose_, copy);
        }
    }

    const Asset& asset_;
    const Humanoid& humanoid_;
    Pose& pose_;
    std::string side_;
    int upper_;
    int lower_;
    int hand_;
};

}  // namespace

void relax(const Asset& asset, const Character& character, std::optional<float> arm_angle, Pose& pose) {
    mat4 root = std::exchange(pose.root, character.facing_root(asset));
    update_world(asset, pose);
    for (const char* side : {"left", "right"}) Arm(asset, character.humanoid, pose, side).relax(arm_angle);
    pose.root = root;
    update_world(asset, pose);
}

}  // namespace ramptoon
