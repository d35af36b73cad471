#include "animation/bone_drivers.h"

#include <algorithm>

#include "asset/rig.h"

namespace ramptoon {
namespace {

/// The only axis about which a link may turn, or NONE if there are more.
int hinge_of(const Box& limits) {
    const glm::bvec3 is_free = glm::notEqual(limits.low, vec3(0)) || glm::notEqual(limits.high, vec3(0));
    const ivec3 free(is_free);
    return free.x + free.y + free.z == 1 ? free.y + 2 * free.z : NONE;
}

/// The second of three Euler angles cannot pass a right angle, so that is one whose limits do not.
ivec3 euler_order_for(const Box& limits) {
    auto is_narrow = [&](int axis) { return limits.low[axis] > -TAU / 4 && limits.high[axis] < TAU / 4; };
    return is_narrow(0) ? ivec3(2, 0, 1) : is_narrow(1) ? ivec3(0, 1, 2) : ivec3(1, 2, 0);
}

/// While it `bounces`, an angle past a limit is reflected back in. That is how a straight knee finds its bend.
quat within_limits(quat rotation, const Box& limits, bool bounces) {
    const ivec3 order = euler_order_for(limits);
    vec3 angles = euler_of(rotation, order);
    for (int axis = 0; axis < 3; ++axis) {
        const float held = std::clamp(angles[axis], limits.low[axis], limits.high[axis]);
        const float reflected = 2 * held - angles[axis];
        angles[axis] = bounces && reflected >= limits.low[axis] && reflected <= limits.high[axis] ? reflected : held;
    }
    return from_euler(angles, order);
}

/// Cyclic coordinate descent, in the form that MMD's motions are made against.
class IkSolver {
public:
    IkSolver(const NodeTree& tree, const IkChain& chain, Pose& pose) : tree_(tree), chain_(chain), pose_(pose) {
        for (int node = chain.effector; node != NONE; node = tree.nodes[node].parent) path_.push_back(node);
    }

    void reach(vec3 goal) {
        const float close = 1e-4f * MMD_UNIT * glm::length(vec3(pose_.root[0]));
        auto highest = path_.begin();
        for (int round = 0; round < chain_.rounds && glm::distance(pose_.position(chain_.effector), goal) > close;
             ++round) {
            for (size_t i = 0; i < chain_.links.size(); ++i) {
                const IkChain::Link& link = chain_.links[i];
                const auto on_path = std::ranges::find(path_, link.node);
                if (on_path == path_.end()) continue;
                turn_link(link, goal, chain_.greatest_step * static_cast<float>(i + 1), round < chain_.rounds / 2);
                for (auto below = std::make_reverse_iterator(on_path + 1); below != path_.rend(); ++below)
                    pose_.world[*below] = pose_.parent_world(tree_, *below) * pose_.local[*below].matrix();
                highest = std::max(highest, on_path);
            }
        }
        update_subtree(tree_, pose_, *highest);
    }

private:
    void turn_link(const IkChain::Link& link, vec3 goal, float greatest_step, bool is_early) {
        const vec3 joint = pose_.position(link.node);
        const vec3 from = unit_or(pose_.position(chain_.effector) - joint, vec3(0));
        const vec3 to = unit_or(goal - joint, vec3(0));
        const vec3 across = glm::cross(from, to);
        quat& rotation = pose_.local[link.node].rotation;
        if (glm::length(across) < 1e-4f) {
            // A dead straight leg has no side to turn to, until its knee's limit gives it one.
            if (link.limits) rotation = within_limits(rotation, *link.limits, false);
            return;
        }
        vec3 axis = unit_or(glm::transpose(mat3(pose_.parent_world(tree_, link.node))) * across, AXIS_X);
        if (const int hinge = link.limits && is_early ? hinge_of(*link.limits) : NONE; hinge != NONE)
            axis = mat3(1)[hinge] * (axis[hinge] < 0 ? -1.0f : 1.0f);
        const float angle = std::min(std::atan2(glm::length(across), glm::dot(from, to)), greatest_step);
        rotation = glm::normalize(glm::angleAxis(angle, axis) * rotation);
        if (link.limits) rotation = within_limits(rotation, *link.limits, is_early);
    }

    const NodeTree& tree_;
    const IkChain& chain_;
    Pose& pose_;
    std::vector<int> path_;  // from the effector up to its root
};

}  // namespace

void drive_bones(const NodeTree& tree, Pose& pose, Phase phase) {
    for (const BoneDriver& driver : tree.drivers) {
        if (driver.after_physics != (phase == Phase::AfterPhysics)) continue;
        if (driver.source != NONE) {
            const Transform& source = pose.local[driver.source];
            Transform& local = pose.local[driver.node];
            local.rotation *= share_of_turn(source.rotation, driver.turn_share);
            local.translation += (source.translation - tree.nodes[driver.source].rest.translation) * driver.move_share;
            update_subtree(tree, pose, driver.node);
        }
        if (driver.ik && !pose.ik_is_off[driver.node])
            IkSolver(tree, *driver.ik, pose).reach(pose.position(driver.node));
    }
}

bool is_driven(const NodeTree& tree, int node) {
    return std::ranges::any_of(tree.drivers,
                               [&](const BoneDriver& driver) { return driver.node == node && driver.source != NONE; });
}

}  // namespace ramptoon
