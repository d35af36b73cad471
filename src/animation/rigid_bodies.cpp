#include "animation/rigid_bodies.h"

#include "animation/bullet_world.h"

namespace ramptoon {
namespace {

bool follows_bone(const RigidBody& body) { return body.motion == RigidBody::Motion::FollowsBone; }

/// Of the world, in one of the model's own.
float mmd_unit_in(const Pose& pose) { return MMD_UNIT * glm::length(vec3(pose.root[0])); }

/// A world matrix without its scale, and in MMD's units.
Transform rigid(const mat4& world, float unit) { return {vec3(world[3]) / unit, rotation_of(world)}; }

bool is_sane(const Transform& transform) {
    constexpr float FARTHEST = 1e6f;
    return glm::length(transform.translation) < FARTHEST && std::isfinite(glm::length(transform.rotation));
}

/// A motion may cut from one place to another. The free bodies then go along, or the joints would fling them.
void follow_any_jump(std::span<const RigidBody> rig, std::span<const Transform> carried, RigidBodies::State& state) {
    constexpr float FASTEST = 2;  // units a step, which is about 10 metres a second
    Box moves;
    for (size_t i = 0; i < rig.size(); ++i) {
        if (follows_bone(rig[i]) && rig[i].node != NONE)
            moves.add(carried[i].translation - state.bodies[i].now.translation);
    }
    if (glm::length(moves.centre()) < FASTEST) return;
    for (RigidBodies::Body& body : state.bodies) body.now.translation += moves.centre();
    state.cache.world.reset();
}

}  // namespace

RigidBodies::Cache& RigidBodies::Cache::operator=(const Cache& other) {
    if (this != &other) world.reset();
    return *this;
}

RigidBodies::RigidBodies(const Asset& asset) : asset_(asset), body_of_node_(asset.nodes.size(), NONE) {
    const Pose rest = rest_pose(asset, mat4(1));
    for (const RigidBody& body : asset.rig.bodies) {
        if (body.node != NONE && !follows_bone(body))
            body_of_node_[body.node] = static_cast<int>(bone_from_body_.size());
        const mat4 bone = body.node == NONE ? mat4(1) : rigid(rest.world[body.node], MMD_UNIT).matrix();
        bone_from_body_.push_back(glm::inverse(bone) * body.rest.matrix());
    }
}

std::vector<Transform> RigidBodies::carried_by(const Pose& pose) const {
    std::vector<Transform> carried;
    for (size_t i = 0; const RigidBody& body : asset_.rig.bodies) {
        const Transform bone = rigid(body.node == NONE ? pose.root : pose.world[body.node], mmd_unit_in(pose));
        carried.push_back(rigid(bone.matrix() * bone_from_body_[i++], 1));
    }
    return carried;
}

/// Bodies that started in a pose might have a leg through a skirt for good. So they start at rest, and are led there.
RigidBodies::State RigidBodies::start(const Pose& pose) const {
    constexpr int LEADING_STEPS = 40;
    Pose led = rest_pose(asset_, pose.root);
    State state;
    for (const Transform& carried : carried_by(led)) state.bodies.push_back({carried, carried});
    for (int i = 1; i <= LEADING_STEPS; ++i) {
        for (int node : asset_.order)
            led.local[node] = between(asset_.nodes[node].rest, pose.local[node],
                                      glm::smoothstep(0.0f, 1.0f, static_cast<float>(i) / LEADING_STEPS));
        update_world(asset_, led);
        step(state, led);
    }
    return state;
}

void RigidBodies::step(State& state, const Pose& pose) const {
    const std::vector<Transform> carried = carried_by(pose);
    auto stands_sanely = [](const Body& body) { return is_sane(body.now); };
    const bool can_step = std::ranges::all_of(carried, is_sane) && std::ranges::all_of(state.bodies, stands_sanely);
    if (can_step) {
        follow_any_jump(asset_.rig.bodies, carried, state);
        if (!state.cache.world) state.cache.world = std::make_shared<BulletWorld>(asset_.rig, state.bodies);
        state.cache.world->step(carried, pose.root[3].y / mmd_unit_in(pose), state.bodies);
    }
    if (can_step && std::ranges::all_of(state.bodies, stands_sanely)) return;
    // Settings that blow up cost the swing, and not the picture.
    for (size_t i = 0; i < carried.size(); ++i) state.bodies[i] = {carried[i], carried[i]};
    state.cache.world.reset();
}

void RigidBodies::apply(const State& state, float share, Pose& pose) const {
    const float unit = mmd_unit_in(pose);
    for (int node : asset_.order) {
        const mat4& parent = pose.parent_world(asset_, node);
        if (const int body = body_of_node_[node]; body != NONE) {
            const mat4 bone = between(state.bodies[body].before, state.bodies[body].now, share).matrix() *
                              glm::inverse(bone_from_body_[body]);
            pose.local[node].rotation = glm::inverse(rotation_of(parent)) * rotation_of(bone);
            if (asset_.rig.bodies[body].motion == RigidBody::Motion::Free)
                pose.local[node].translation = transform_point(glm::inverse(parent), vec3(bone[3]) * unit);
        }
        pose.world[node] = parent * pose.local[node].matrix();
    }
}

}  // namespace ramptoon
