// The parts of the FBX reader, which fbx.cpp calls in turn.
#pragma once

#include "formats/fbx/hierarchy.h"
#include "formats/plain_material.h"
#include "formats/polygons.h"

namespace ramptoon::fbx {

std::vector<vec3> read_vectors(const Record& record, ModelSource& source);

/// In the order of their sets.
std::vector<const Record*> uv_layers(const Object& geometry);

/// `materials` gives the asset's material for each of the model's, and is not empty.
Polygons read_polygons(const Object& geometry, std::span<const int> materials, ModelSource& source);

/// A slider that blends a mesh towards a shape, or through several.
struct ShapeChannel {
    const Object* owner;
    std::string_view property;  // of the owner, that holds its percentage
    std::string name;
    double saved_percentage;
    int first_target = 0;
    std::vector<Inbetween> inbetweens{};  // one for each of its morph targets
};

/// Adds the geometry's shapes to `mesh` as morph targets, at their saved weights.
std::vector<ShapeChannel> read_shapes(const Object& geometry, const mat4& geometric, ModelSource& source,
                                      Triangulated& triangulated, Mesh& mesh);

/// Gives the vertices their weights. The skin has no joints if the geometry has none.
Skin read_skin(const Object& geometry, const Hierarchy& hierarchy, ModelSource& source, Triangulated& triangulated);

/// Moves the nodes to the pose in which their skins were bound, and keeps the one that they were saved in.
void rest_in_bind_pose(const Scene& scene, const Hierarchy& hierarchy, Asset& asset);

/// Reads only the textures that will be drawn, but notes the others.
class MaterialReader {
public:
    explicit MaterialReader(const Scene& scene);

    /// `geometry` is one that it is on, and tells the numbers of its UV sets.
    PlainMaterial read(const Object& material, const Object& geometry);

private:
    MapSource read_texture(const Object& texture, const Object& geometry);
    SharedImage image_of(const Object& texture);
    [[nodiscard]] std::vector<std::string> file_names(const Object& texture) const;

    const Scene& scene_;
    std::map<std::string, const Object*> embedded_;  // the videos that hold their files, by name
    std::map<const Object*, SharedImage> images_;
};

/// The number that each of a material's textures' UV sets has in `geometry`, since meshes may order them differently.
std::vector<int> uv_sets_of(const Object& material, const Object& geometry);

/// Adds a model's camera or light, if it has one. `take` is the first, or an empty one.
void read_attachment(const Object& model, const Hierarchy& hierarchy, const Take& take, Asset& asset);

}  // namespace ramptoon::fbx
