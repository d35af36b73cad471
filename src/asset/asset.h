#pragma once

#include <ramptoon/timing.h>

#include "asset/clip.h"
#include "asset/mesh.h"
#include "asset/node_tree.h"
#include "asset/rig.h"
#include "core/fail.h"
#include "parameters/settings.h"

namespace ramptoon {

struct Skin {
    std::vector<int> joints;
    std::vector<mat4> joint_from_mesh;
    bool is_linear = true;  // false if its meshes have `blendings`
};

/// What a model says about a material, in the terms of a look file.
struct AuthoredMaterial {
    std::string name;
    Settings surface;  // colours, textures, alpha and emission
    Settings style;    // MToon, or those of MMD's settings that suit any look
    Settings toon{};   // MMD's ramp, highlight and edge
    bool unlit = false;
    float emission_strength = 1;  // already in the surface's emission, but not in an expression's
};

/// A light or a camera, which points along its node's -Z.
struct Attachment {
    int node;
    Settings settings;  // any keyframes are in the time of the asset's first clip
    int target = NONE;  // a node that it points at instead
};

/// In multiples of a thing's size. Beyond this, floats have too few digits left for its shadows and then its shape.
constexpr float FAR_FROM_ORIGIN = 16;

/// A model as its file has it, as plain data. Every index in it is valid.
struct Asset : NodeTree {
    std::string format;
    vec3 place{0};  // where the file has it, if that is far from the origin; `root` takes this away
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<AuthoredMaterial> materials;  // the file's own, and then one for submeshes that name none
    std::vector<Attachment> lights;
    std::vector<Attachment> cameras;
    std::vector<Clip> clips;
    Rig rig;
    std::vector<std::pair<std::string, std::string>> licence;

    Path file;                 // what `read_asset` was given; empty if it came from memory
    std::vector<Path> files;   // everything that was read for it
    std::vector<Path> inputs;  // those, and all else that it names
    Warnings warnings;
    Timings timings;  // of reading it

    [[nodiscard]] int default_material() const { return static_cast<int>(materials.size()) - 1; }
};

/// Adds a root node with a mesh of its own, and a material of the same name.
Node& add_object(Asset& asset, const std::string& name, Submesh submesh, Settings surface);

/// Calls `visit(node, submesh)` for each submesh at each node that is shown.
void for_each_submesh(const Asset& asset, const std::function<void(int, const Submesh&)>& visit);

}  // namespace ramptoon
