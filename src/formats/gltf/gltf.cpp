// A glTF's nodes, skins, cameras and lights, and the order in which its parts are read.
#include "formats/gltf/gltf.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "core/text.h"

namespace ramptoon {
namespace {

quat rotation_from(vec4 xyzw) { return glm::normalize(quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)); }

Transform read_transform(const Json& node) {
    if (Json numbers = node["matrix"]) {
        if (numbers.size() != 16) numbers.reject("must have 16 numbers");
        mat4 matrix;
        for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = numbers.at(i).number(0);
        return Transform::from(matrix);
    }
    return {node["translation"].vector(vec3(0)), rotation_from(node["rotation"].vector(vec4(0, 0, 0, 1))),
            node["scale"].vector(vec3(1))};
}

std::vector<mat4> read_instances(GltfFile& file, const Json& attributes) {
    auto read = [&](const char* name, size_t width) {
        return attributes[name] ? file.elements(attributes[name], width) : Elements{};
    };
    Elements translations = read("TRANSLATION", 3);
    Elements rotations = read("ROTATION", 4);
    Elements scales = read("SCALE", 3);
    size_t count = std::max({translations.count(), rotations.count(), scales.count()});
    file.spend(uint64_t{count} * sizeof(mat4));
    std::vector<mat4> instances;
    for (size_t i = 0; i < count; ++i) {
        instances.push_back(Transform{i < translations.count() ? translations.get<3>(i) : vec3(0),
                                      i < rotations.count() ? rotation_from(rotations.get<4>(i)) : NO_ROTATION,
                                      i < scales.count() ? scales.get<3>(i) : vec3(1)}
                                .matrix());
    }
    return instances;
}

Node read_node(GltfFile& file, const Json& json, const Asset& asset) {
    Node node;
    node.name = json["name"].text();
    node.rest = read_transform(json);
    for (const Json& child : json["children"].items()) node.children.push_back(child.index(file["nodes"].size()));
    node.mesh = json["mesh"].optional_index(asset.meshes.size());
    if (node.mesh == NONE) return node;
    node.skin = json["skin"].optional_index(asset.skins.size());
    node.weights = asset.meshes[node.mesh].weights;
    // What each use of a mesh will cost later: its morph weights in every pose, a draw for each submesh, and its
    // joints.
    file.spend(uint64_t{64} * node.weights.size() + uint64_t{1024} * asset.meshes[node.mesh].submeshes.size() +
               (node.skin == NONE ? 0 : asset.skins[node.skin].joints.size()));
    for (size_t i = 0; i < node.weights.size(); ++i) node.weights[i] = json["weights"].at(i).number(node.weights[i]);
    node.instances = read_instances(file, json.extension("EXT_mesh_gpu_instancing")["attributes"]);
    return node;
}

Skin read_skin(GltfFile& file, const Json& json) {
    Skin skin;
    for (const Json& joint : json["joints"].items()) skin.joints.push_back(joint.index(file["nodes"].size()));
    skin.joint_from_mesh.assign(skin.joints.size(), mat4(1));
    if (Json index = json["inverseBindMatrices"]; index.integer(NONE) >= 0) {
        Elements matrices = file.elements(index, 16);
        if (matrices.count() < skin.joints.size()) index.reject("has fewer matrices than the skin has joints");
        for (size_t i = 0; i < skin.joints.size(); ++i)
            skin.joint_from_mesh[i] = glm::make_mat4(&matrices.values[16 * i]);
    }
    return skin;
}

void check_joints(const Asset& asset) {
    std::set<std::pair<int, int>> checked;
    for (const Node& node : asset.nodes) {
        if (node.skin == NONE || !checked.emplace(node.mesh, node.skin).second) continue;
        ivec4 count(static_cast<int>(asset.skins[node.skin].joints.size()));
        for (const Submesh& submesh : asset.meshes[node.mesh].submeshes) {
            for (const Influences& set : submesh.influences) {
                for (size_t i = 0; i < set.joints.size(); ++i) {
                    if (glm::any(glm::greaterThanEqual(set.joints[i], count) &&
                                 glm::greaterThan(set.weights[i], vec4(0)))) {
                        fail("meshes[{}] names a joint past the {} of skins[{}]", node.mesh, count.x, node.skin);
                    }
                }
            }
        }
    }
}

/// Shows the default asset, or every node if the file has no scenes.
void choose_nodes(const GltfFile& file, Asset& asset) {
    std::set<int> roots;
    std::set<int> hidden;
    Json chosen = file["scene"] ? file["scene"].in(file["scenes"]) : file["scenes"].at(0);
    for (const Json& root : chosen["nodes"].items()) roots.insert(root.index(asset.nodes.size()));
    for (int index : asset.order) {
        Node& node = asset.nodes[index];
        node.shown = !chosen || roots.contains(index) || (node.parent != NONE && asset.nodes[node.parent].shown);
        if (!file["nodes"].at(index).extension("KHR_node_visibility")["visible"].flag(true)) hidden.insert(index);
        if (hidden.contains(node.parent)) hidden.insert(index);
        node.shown = node.shown && !hidden.contains(index);
    }
    // By Godot's convention these are shapes for physics, which stand in front of the real ones.
    for (Node& node : asset.nodes) node.shown = node.shown && !node.name.ends_with("colonly");
}

Settings read_camera(const Json& camera) {
    if (Json flat = camera["orthographic"]) return {{CameraKey::ortho_height, 2 * std::abs(flat["ymag"].number(1))}};
    return {{CameraKey::fov, std::clamp(glm::degrees(camera["perspective"]["yfov"].number(0.5f)), 0.1f, 170.0f)}};
}

Settings read_light(const Json& light) {
    std::string type = light["type"].text();
    return {{LightKey::type, type == "point"  ? LIGHT_POINT
                             : type == "spot" ? LIGHT_SPOT
                                              : LIGHT_DIRECTIONAL},
            {LightKey::color, light["color"].vector(vec3(1))},
            {LightKey::intensity, light["intensity"].number(1)},
            {LightKey::range, light["range"].number(0)},
            {LightKey::inner_cone, glm::degrees(light["spot"]["innerConeAngle"].number(0))},
            {LightKey::outer_cone, glm::degrees(light["spot"]["outerConeAngle"].number(TAU / 8))}};
}

void name_morphs_as_expressions(Asset& asset) {
    std::map<std::string, Expression> named;
    for (int node = 0; node < std::ssize(asset.nodes); ++node) {
        for (int target = 0; target < std::ssize(asset.nodes[node].weights); ++target) {
            const std::string& name = asset.meshes[asset.nodes[node].mesh].target_names[target];
            if (!name.empty())
                named.try_emplace(name, Expression{name}).first->second.morphs.push_back({node, target, 1});
        }
    }
    for (auto& [name, expression] : named) asset.rig.expressions.push_back(std::move(expression));
}

void read_attachments(const GltfFile& file, Asset& asset) {
    for (int node = 0; node < std::ssize(asset.nodes); ++node) {
        if (!asset.nodes[node].shown) continue;
        Json json = file["nodes"].at(node);
        if (json["camera"]) asset.cameras.push_back({node, read_camera(json["camera"].in(file["cameras"]))});
        if (Json light = json.extension("KHR_lights_punctual")["light"]) {
            asset.lights.push_back({node, read_light(light.in(file.extension("KHR_lights_punctual")["lights"]))});
        }
    }
}

}  // namespace

Asset read_gltf(ModelSource& source) {
    Asset asset;
    asset.format = "glTF 2.0";
    GltfFile file(source);
    check_extensions(file);
    for (const char* list : {"nodes", "meshes", "materials"}) {
        if (file[list].size() > limits::NODES)
            fail(ErrorKind::OverLimit, "more than the limit of {} {}", limits::NODES, list);
    }
    for (size_t i = 0; i < file["materials"].size(); ++i)
        asset.materials.push_back(read_material(file, i, asset.warnings));
    asset.materials.push_back({"default", {}, {}});
    for (const Json& mesh : file["meshes"].items()) asset.meshes.push_back(read_mesh(file, mesh, asset));
    for (const Json& skin : file["skins"].items()) asset.skins.push_back(read_skin(file, skin));
    for (const Json& node : file["nodes"].items()) asset.nodes.push_back(read_node(file, node, asset));
    link_nodes(asset);
    check_joints(asset);
    choose_nodes(file, asset);
    read_attachments(file, asset);
    read_clips(file, asset);
    if (Json copyright = file["asset"]["copyright"]) asset.licence.emplace_back("copyright", copyright.display());
    if (Json extras = file["asset"]["extras"]; extras.is_object()) {
        for (const char* key : {"title", "author", "license", "source"}) {
            if (extras[key]) asset.licence.emplace_back(key, extras[key].display());
        }
    }
    read_vrm(file, asset);
    if (asset.rig.expressions.empty()) name_morphs_as_expressions(asset);
    return asset;
}

}  // namespace ramptoon
