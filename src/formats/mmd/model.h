// What PMX and PMD both hold, already in our axes. Its indices are as the file has them, and not yet checked.
#pragma once

#include "asset/asset.h"
#include "formats/mmd/conventions.h"
#include "formats/model_source.h"

namespace ramptoon::mmd {

/// Its colours are sRGB.
struct Material {
    enum class Sphere { Off, Multiply, Add, SecondTexture };

    std::string name;
    vec4 diffuse{1};
    vec3 specular{0};
    float shininess = 0;
    vec3 ambient{0};
    bool is_double_sided = false;
    bool casts_shadows = true;
    bool receives_shadows = true;
    bool has_edge = false;
    vec4 edge_color{0, 0, 0, 1};
    float edge_size = 1;
    std::string texture;
    std::string sphere;
    Sphere sphere_mode = Sphere::Off;
    std::string toon;      // a file, which may be one of the ten that all models share
    uint32_t corners = 0;  // that it takes of the model's
};

struct Bone {
    std::string name;
    vec3 position;
    int parent;
    int layer = 0;  // lower ones are driven first
    BoneDriver driver{};
};

struct Morph {
    /// Another morph, that this one moves.
    struct Part {
        int morph;
        float weight;
    };
    struct Tint {
        int material;  // NONE for all
        bool adds;     // or else multiplies
        vec4 diffuse;
        vec3 ambient;
    };

    std::string name;
    std::vector<Part> parts{};
    bool flips = false;  // its weight chooses one of its parts
    MorphTarget vertices{};
    std::vector<UvDelta> uvs{};
    std::vector<Expression::Bone> bones{};
    std::vector<Tint> tints{};
    int target = NONE;  // of the mesh, once there is one
};

struct Model {
    std::string name;
    std::string comment;
    Submesh vertices;  // with no triangles; the colours hold the scale of the edge
    std::vector<uint32_t> corners;
    std::vector<Material> materials;
    std::vector<Bone> bones;
    std::vector<Morph> morphs;
    std::vector<RigidBody> bodies;
    std::vector<BodyJoint> joints;
};

/// Both formats give these alike, once past their names and indices.
void read_vertex(ByteReader& file, Submesh& vertices);
RigidBody read_rigid_body(ByteReader& file, int bone);
BodyJoint read_body_joint(ByteReader& file, std::array<int, 2> bodies);

Asset asset_from(Model model, ModelSource& source);

std::vector<AuthoredMaterial> authored_materials(const Model& model, ModelSource& source);

/// Of the ten that come with MMD, from 0.
std::string shared_toon_name(size_t index);

/// Linear, as MMD shows it in full light, with its alpha.
vec4 lit_color(vec4 diffuse, vec3 ambient);

void add_expressions(const Model& model, int mesh_node, ModelSource& source, Asset& asset);

}  // namespace ramptoon::mmd
