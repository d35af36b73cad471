#include "base/text.h"
#include "import/gltf.h"

namespace ramptoon {
namespace {

void read_licence(const Json& meta, std::map<std::string, std::string> terms, Scene& scene) {
    for (const auto& [name, value] : meta.members()) {
        if (name != "texture" && name != "thumbnailImage" && !value.display().empty()) terms[name] = value.display();
    }
    scene.licence.insert(scene.licence.end(), terms.begin(), terms.end());
}

void add_bone(Scene& scene, const std::string& name, const Json& bone) {
    if (int node = bone["node"].optional_index(scene.nodes.size()); node != NONE) scene.humanoid.bones[name] = node;
}

void read_vrm1(const Json& vrm, Scene& scene) {
    scene.format = "VRM 1.0";
    // What a file leaves out, it forbids.
    read_licence(vrm["meta"],
                 {{"avatarPermission", "onlyAuthor"},
                  {"commercialUsage", "personalNonProfit"},
                  {"creditNotation", "required"},
                  {"allowRedistribution", "false"},
                  {"modification", "prohibited"}},
                 scene);
    for (const auto& [name, bone] : vrm["humanoid"]["humanBones"].members()) add_bone(scene, name, bone);
    for (const Json& annotation : vrm["firstPerson"]["meshAnnotations"].items()) {
        int node = annotation["node"].optional_index(scene.nodes.size());
        if (node != NONE && annotation["type"].text() == "firstPersonOnly") scene.nodes[node].shown = false;
    }
}

void read_vrm0(const Json& vrm, Scene& scene) {
    scene.format = "VRM 0.x";
    scene.root = mat4(mat3(-AXIS_X, AXIS_Y, -AXIS_Z));
    read_licence(vrm["meta"], {}, scene);
    for (const Json& bone : vrm["humanoid"]["humanBones"].items()) {
        std::string name = replace_all(bone["bone"].text(), "ThumbProximal", "ThumbMetacarpal");
        add_bone(scene, replace_all(name, "ThumbIntermediate", "ThumbProximal"), bone);
    }
    for (const Json& annotation : vrm["firstPerson"]["meshAnnotations"].items()) {
        if (annotation["firstPersonFlag"].text() != "FirstPersonOnly") continue;
        for (Node& node : scene.nodes) node.shown = node.shown && node.mesh != annotation["mesh"].integer(-2);
    }
}

}  // namespace

void read_vrm(GltfFile& file, Scene& scene) {
    if (Json vrm = file.extension("VRMC_vrm")) {
        read_vrm1(vrm, scene);
    } else if (Json legacy = file.extension("VRM")) {
        read_vrm0(legacy, scene);
    } else if (Json animation = file.extension("VRMC_vrm_animation")) {
        scene.format = "VRM animation";
        for (const auto& [name, bone] : animation["humanoid"]["humanBones"].members()) add_bone(scene, name, bone);
    }
    read_vrm_face(file, scene);
    read_vrm_physics(file, scene);
}

}  // namespace ramptoon
