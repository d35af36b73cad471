#include "formats/mmd/model.h"

#include <algorithm>

#include "core/text.h"

namespace ramptoon::mmd {
namespace {

Transform read_placement(ByteReader& file) {
    const vec3 position = mirrored(file.numbers<3>());
    return {position, from_euler(angles_from(file.numbers<3>()), EULER_ORDER)};
}

bool is_among(int index, const auto& list) { return index >= 0 && index < std::ssize(list); }

void add_bones(const std::vector<Bone>& bones, Asset& asset) {
    Skin& skin = asset.skins.emplace_back();
    asset.nodes.resize(bones.size());
    for (int index = 0; const Bone& bone : bones) {
        const bool has_parent = is_among(bone.parent, bones) && bone.parent != index;
        asset.nodes[index].name = bone.name;
        asset.nodes[index].rest.translation = bone.position - (has_parent ? bones[bone.parent].position : vec3(0));
        if (has_parent) asset.nodes[bone.parent].children.push_back(index);
        skin.joints.push_back(index++);
        skin.joint_from_mesh.push_back(Transform{-bone.position}.matrix());
    }
}

void add_drivers(const std::vector<Bone>& bones, Asset& asset) {
    constexpr int MOST_ROUNDS = 256;  // past which nothing changes
    uint64_t steps = 0;
    for (int index = 0; index < std::ssize(bones); ++index) {
        BoneDriver driver = bones[index].driver;
        driver.node = index;
        if (!is_among(driver.source, bones) || driver.source == index) driver.source = NONE;
        if (driver.ik && !is_among(driver.ik->effector, bones)) driver.ik.reset();
        if (driver.ik) {
            std::erase_if(driver.ik->links, [&](const IkChain::Link& link) { return !is_among(link.node, bones); });
            driver.ik->rounds = std::clamp(driver.ik->rounds, 0, MOST_ROUNDS);
            steps += driver.ik->links.size() * (driver.ik->rounds + 1);
        }
        if (driver.source != NONE || driver.ik) asset.drivers.push_back(std::move(driver));
    }
    if (asset.drivers.size() > limits::CONSTRAINTS || steps > limits::IK_STEPS)
        fail(ErrorKind::OverLimit, "more than the limit of {} driven bones or {} steps of IK", limits::CONSTRAINTS,
             limits::IK_STEPS);
    std::ranges::stable_sort(asset.drivers, {}, [&](const BoneDriver& driver) { return bones[driver.node].layer; });
}

/// Editors leave indices of -1 behind when a bone is deleted.
void check_weights(size_t bones, Submesh& vertices) {
    Influences& set = vertices.influences.front();
    for (size_t vertex = 0; vertex < set.joints.size(); ++vertex) {
        for (int i = 0; i < 4; ++i) {
            if (set.joints[vertex][i] >= 0 && static_cast<size_t>(set.joints[vertex][i]) < bones &&
                set.weights[vertex][i] > 0)
                continue;
            set.joints[vertex][i] = 0;
            set.weights[vertex][i] = 0;
            if (i < 2 && !vertices.blendings.empty()) vertices.blendings[vertex].is_spherical = false;
        }
        const vec4 weights = set.weights[vertex];
        if (weights != vec4(0)) set.weights[vertex] /= weights.x + weights.y + weights.z + weights.w;
    }
}

std::vector<std::vector<ivec3>> triangles_by_material(const Model& model) {
    const size_t vertices = model.vertices.positions.size();
    if (!model.corners.empty() && std::ranges::max(model.corners) >= vertices)
        fail("damaged: a face names vertex {}, but there are only {}", std::ranges::max(model.corners), vertices);
    std::vector<std::vector<ivec3>> groups;
    std::span<const uint32_t> left = model.corners;
    for (const Material& material : model.materials) {
        if (material.corners > left.size())
            fail("damaged: material {} has more faces than the model", in_quotes(material.name));
        std::vector<ivec3>& triangles = groups.emplace_back();
        for (size_t i = 0; i + 2 < material.corners; i += 3) {
            const ivec3 t(left[i], left[i + 2], left[i + 1]);
            if (t.x != t.y && t.y != t.z && t.z != t.x) triangles.push_back(t);
        }
        left = left.subspan(material.corners);
    }
    return groups;
}

/// Only the morphs that move vertices or UVs become targets.
Mesh mesh_from(Model& model, ModelSource& source) {
    Mesh mesh{"mesh", {}, {}, {}};
    Submesh& whole = model.vertices;
    auto is_stray = [&](const auto& delta) { return delta.vertex >= whole.positions.size(); };
    for (Morph& morph : model.morphs) {
        std::erase_if(morph.vertices, is_stray);
        std::erase_if(morph.uvs, is_stray);
        if (morph.vertices.empty() && morph.uvs.empty()) continue;
        morph.target = static_cast<int>(whole.targets.size());
        for (const UvDelta& delta : morph.uvs) whole.uv_deltas.push_back({delta.vertex, morph.target, delta.uv});
        whole.targets.push_back(std::move(morph.vertices));
        mesh.target_names.push_back(morph.name);
        mesh.weights.push_back(0);
    }
    std::vector<std::vector<ivec3>> groups = triangles_by_material(model);
    source.spend(cost_of_split(whole, groups));
    mesh.submeshes = split_submesh(whole, std::move(groups));
    for (int material = 0; Submesh & submesh : mesh.submeshes) {
        submesh.material = material++;
        auto is_linear = [](const Blending& blending) {
            return !blending.is_spherical && blending.dual_quaternion == 0;
        };
        if (std::ranges::all_of(submesh.blendings, is_linear)) submesh.blendings = {};
        if (std::ranges::count(submesh.normals, vec3(0)) == std::ssize(submesh.normals)) smooth_normals(submesh);
    }
    std::erase_if(mesh.submeshes, [](const Submesh& submesh) { return submesh.triangles.empty(); });
    return mesh;
}

void add_physics(Model& model, Rig& rig) {
    rig.bodies = std::move(model.bodies);
    for (RigidBody& body : rig.bodies) {
        if (!is_among(body.node, model.bones)) body.node = NONE;
    }
    std::ranges::copy_if(model.joints, std::back_inserter(rig.body_joints), [&](const BodyJoint& joint) {
        return is_among(joint.bodies[0], rig.bodies) && is_among(joint.bodies[1], rig.bodies) &&
               joint.bodies[0] != joint.bodies[1];
    });
}

}  // namespace

void read_vertex(ByteReader& file, Submesh& vertices) {
    vertices.positions.push_back(in_metres(file.numbers<3>()));
    vertices.normals.push_back(unit_or(mirrored(file.numbers<3>()), vec3(0)));
    vertices.uvs.front().push_back(file.numbers<2>());
}

RigidBody read_rigid_body(ByteReader& file, int bone) {
    constexpr float LARGEST = 1e4f;
    RigidBody body{};
    body.node = bone;
    body.group = file.get<uint8_t>() % 16;
    body.meets = file.get<uint16_t>();
    body.shape = static_cast<RigidBody::Shape>(std::min<int>(file.get<uint8_t>(), 2));
    body.size = glm::min(glm::abs(file.numbers<3>()), LARGEST);
    body.rest = read_placement(file);
    for (float* value : {&body.mass, &body.linear_damping, &body.angular_damping, &body.restitution, &body.friction})
        *value = std::max(file.number(), 0.0f);
    body.motion = static_cast<RigidBody::Motion>(std::min<int>(file.get<uint8_t>(), 2));
    if (body.mass < 1e-12f) body.motion = RigidBody::Motion::FollowsBone;
    return body;
}

BodyJoint read_body_joint(ByteReader& file, std::array<int, 2> bodies) {
    const Transform rest = read_placement(file);
    std::array<vec3, 6> values{};
    for (vec3& value : values) value = file.numbers<3>();
    return {bodies, rest, move_limits(values[0], values[1]), turn_limits(values[2], values[3]), values[4], values[5]};
}

Asset asset_from(Model model, ModelSource& source) {
    Asset asset;
    asset.is_mmd = true;
    if (!model.name.empty()) asset.licence.emplace_back("title", model.name);
    if (!model.comment.empty())
        asset.licence.emplace_back("comment", join(split(replace_all(trimmed(model.comment), "\r", ""), '\n'), " "));
    add_bones(model.bones, asset);
    add_drivers(model.bones, asset);
    check_weights(model.bones.size(), model.vertices);
    if (std::ranges::count(model.vertices.colors, vec4(1)) == std::ssize(model.vertices.colors))
        model.vertices.colors = {};
    asset.materials = authored_materials(model, source);
    asset.materials.push_back({"default", {}, {}});

    const Mesh& mesh = asset.meshes.emplace_back(mesh_from(model, source));
    asset.skins[0].is_linear = model.vertices.blendings.empty();
    const int mesh_node = add_node(asset, "mesh", NONE);
    asset.nodes[mesh_node].mesh = 0;
    asset.nodes[mesh_node].skin = model.bones.empty() ? NONE : 0;
    asset.nodes[mesh_node].weights = mesh.weights;
    link_nodes(asset);
    asset.humanoid = standard_humanoid(asset);
    add_expressions(model, mesh_node, source, asset);
    add_physics(model, asset.rig);
    return asset;
}

}  // namespace ramptoon::mmd
