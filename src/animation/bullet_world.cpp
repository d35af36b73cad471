#include "animation/bullet_world.h"

#include <btBulletDynamicsCommon.h>

namespace ramptoon {
namespace {

constexpr float GRAVITY = 98;  // units a second squared
constexpr int FLOOR_GROUP = 1 << 16;

btVector3 to_bullet(vec3 v) { return {v.x, v.y, v.z}; }
vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

btTransform to_bullet(const Transform& t) {
    return btTransform({t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}, to_bullet(t.translation));
}

Transform from_bullet(const btTransform& t) {
    const btQuaternion q = t.getRotation();
    return {from_bullet(t.getOrigin()), quat(q.w(), q.x(), q.y(), q.z())};
}

std::unique_ptr<btCollisionShape> shape_of(const RigidBody& body) {
    const vec3 size = glm::max(body.size, 1e-3f);
    if (body.shape == RigidBody::Shape::Sphere) return std::make_unique<btSphereShape>(size.x);
    if (body.shape == RigidBody::Shape::Box) return std::make_unique<btBoxShape>(to_bullet(size));
    return std::make_unique<btCapsuleShape>(size.x, size.y);
}

std::unique_ptr<btRigidBody> make_body(const RigidBody& body, btCollisionShape& shape, const RigidBodies::Body& state) {
    const bool is_free = body.motion != RigidBody::Motion::FollowsBone;
    btRigidBody::btRigidBodyConstructionInfo info(is_free ? body.mass : 0, nullptr, &shape);
    if (is_free) shape.calculateLocalInertia(body.mass, info.m_localInertia);
    info.m_startWorldTransform = to_bullet(state.now);
    info.m_linearDamping = std::min(body.linear_damping, 1.0f);
    info.m_angularDamping = std::min(body.angular_damping, 1.0f);
    info.m_restitution = body.restitution;
    info.m_friction = body.friction;
    auto made = std::make_unique<btRigidBody>(info);
    if (!is_free) made->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    made->setFlags(0);  // MMD's Bullet had no gyroscopic force
    made->setActivationState(DISABLE_DEACTIVATION);
    made->setLinearVelocity(to_bullet(state.velocity));
    made->setAngularVelocity(to_bullet(state.spin));
    return made;
}

std::unique_ptr<btTypedConstraint> make_joint(const BodyJoint& joint, const Rig& rig, btRigidBody& first,
                                              btRigidBody& second) {
    constexpr float ERROR_CORRECTED = 0.5f;  // in one step; Bullet's own share lets long chains sag
    auto frame_in = [&](int body) { return to_bullet(rig.bodies[body].rest).inverse() * to_bullet(joint.rest); };
    auto made = std::make_unique<btGeneric6DofSpringConstraint>(first, second, frame_in(joint.bodies[0]),
                                                                frame_in(joint.bodies[1]), true);
    made->setUseFrameOffset(false);  // which came after MMD's Bullet
    made->setLinearLowerLimit(to_bullet(joint.moves.low));
    made->setLinearUpperLimit(to_bullet(joint.moves.high));
    made->setAngularLowerLimit(to_bullet(joint.turns.low));
    made->setAngularUpperLimit(to_bullet(joint.turns.high));
    for (int freedom = 0; freedom < 6; ++freedom) {
        const float stiffness = (freedom < 3 ? joint.move_stiffness : joint.turn_stiffness)[freedom % 3];
        made->enableSpring(freedom, stiffness > 0);
        made->setStiffness(freedom, stiffness);
        made->setParam(BT_CONSTRAINT_STOP_ERP, ERROR_CORRECTED, freedom);
    }
    return made;
}

btDefaultCollisionConstructionInfo with_small_pools() {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize = 512;
    return info;
}

}  // namespace

/// By their groups, and never two that cannot be moved.
struct WhoMeets : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* a,
                                 btBroadphaseProxy* b) const override {  // NOLINT(readability-identifier-naming)
        auto is_fixed = [](const btBroadphaseProxy* proxy) {
            return static_cast<const btCollisionObject*>(proxy->m_clientObject)->isStaticOrKinematicObject();
        };
        return (a->m_collisionFilterGroup & b->m_collisionFilterMask) != 0 &&
               (b->m_collisionFilterGroup & a->m_collisionFilterMask) != 0 && !(is_fixed(a) && is_fixed(b));
    }
};

/// The world is last, so that it is destroyed before what it points to.
struct BulletWorld::Parts {
    btStaticPlaneShape plane{{0, 1, 0}, 0};
    btRigidBody floor{0, nullptr, &plane};
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    WhoMeets filter;
    btDefaultCollisionConfiguration configuration{with_small_pools()};
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

BulletWorld::BulletWorld(const Rig& rig, std::span<const RigidBodies::Body> bodies)
    : parts_(std::make_unique<Parts>()) {
    btDiscreteDynamicsWorld& world = parts_->world;
    world.setGravity({0, -GRAVITY, 0});
    world.getPairCache()->setOverlapFilterCallback(&parts_->filter);
    world.addRigidBody(&parts_->floor, FLOOR_GROUP, ~0);
    for (size_t i = 0; const RigidBody& body : rig.bodies) {
        btCollisionShape& shape = *parts_->shapes.emplace_back(shape_of(body));
        // What its maker put through the floor would be thrown out of it.
        btVector3 low;
        btVector3 high;
        shape.getAabb(to_bullet(body.rest), low, high);
        world.addRigidBody(parts_->bodies.emplace_back(make_body(body, shape, bodies[i++])).get(), 1 << body.group,
                           body.meets | (low.y() > 0 ? FLOOR_GROUP : 0));
    }
    for (const BodyJoint& joint : rig.body_joints) {
        btRigidBody& first = *parts_->bodies[joint.bodies[0]];
        btRigidBody& second = *parts_->bodies[joint.bodies[1]];
        if (!first.isKinematicObject() || !second.isKinematicObject())
            world.addConstraint(parts_->joints.emplace_back(make_joint(joint, rig, first, second)).get());
    }
}

BulletWorld::~BulletWorld() = default;

void BulletWorld::step(std::span<const Transform> carried, float floor_height, std::span<RigidBodies::Body> bodies) {
    constexpr int SUBSTEPS = 2;  // a kick would pass through a skirt in one
    parts_->floor.setWorldTransform(to_bullet(Transform{AXIS_Y * floor_height}));
    for (int substep = 1; substep <= SUBSTEPS; ++substep) {
        for (size_t i = 0; i < bodies.size(); ++i) {
            if (parts_->bodies[i]->isKinematicObject())
                parts_->bodies[i]->setWorldTransform(
                    to_bullet(between(bodies[i].now, carried[i], static_cast<float>(substep) / SUBSTEPS)));
        }
        parts_->world.stepSimulation(1.0f / (STEPS_A_SECOND * SUBSTEPS), 0);
    }
    for (size_t i = 0; i < bodies.size(); ++i) {
        const btRigidBody& body = *parts_->bodies[i];
        bodies[i] = {from_bullet(body.getWorldTransform()), bodies[i].now, from_bullet(body.getLinearVelocity()),
                     from_bullet(body.getAngularVelocity())};
    }
}

}  // namespace ramptoon
