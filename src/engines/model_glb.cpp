// Engines read fewer kinds of model than ramptoon does, so an export brings its own plain copy.
#include <algorithm>

#include "base/glb.h"
#include "engines/kit.h"

namespace ramptoon {
namespace {

using Tree = GlbWriter::Json;

Tree node_at(const Transform& t) {
    return {{"translation", {t.translation.x, t.translation.y, t.translation.z}},
            {"rotation", {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w}},
            {"scale", {t.scale.x, t.scale.y, t.scale.z}}};
}

class ModelWriter : public GlbWriter {
public:
    ModelWriter(const Kit& kit, bool for_godot) : kit_(kit), scene_(kit.scene()), for_godot_(for_godot) {
        for (const auto& [term, value] : scene_.licence) json["asset"]["extras"][term] = value;
        add_nodes();
        for (size_t i = 0; i < (for_godot ? kit.coats.size() : scene_.materials.size()); ++i)
            json["materials"].push_back(
                {{"name", name_of(i, for_godot ? kit.coats[i].name : scene_.materials[i].name)}});
        std::map<int, Tree> meshes;
        for (size_t coat = 0; coat < kit.coats.size(); ++coat) {
            int line = for_godot && kit.coats[coat].record.outline_width > 0
                           ? push(json["materials"], {{"name", name_of(coat, kit.coats[coat].name) + LINE_SUFFIX}})
                           : NONE;
            for (size_t draw : kit.coats[coat].draws) {
                Tree& primitives = meshes[kit.stage.draws()[draw].node]["primitives"];
                primitives.push_back(primitive_of(draw, coat));
                if (line != NONE) primitives.push_back(hull_of(primitives.back(), draw, line));
            }
        }
        for (auto& [node, mesh] : meshes) add_mesh(node, std::move(mesh));
        for (const Clip& clip : scene_.rig.clips) add_clip(clip);
    }

private:
    [[nodiscard]] std::string name_of(size_t number, const std::string& name) const {
        return for_godot_ ? godot_name(number, name) : name;
    }

    void add_nodes() {
        Tree root = node_at(Transform::from(kit_.pose.root));
        for (int i = 0; i < std::ssize(scene_.nodes); ++i) {
            Tree node = node_at(kit_.pose.local[i]);
            node["name"] = for_godot_ && i == kit_.head_node ? "head" : name_of(i, scene_.nodes[i].name);
            if (!scene_.nodes[i].children.empty()) node["children"] = scene_.nodes[i].children;
            if (scene_.nodes[i].parent == NONE) root["children"].push_back(i);
            json["nodes"].push_back(node);
        }
        root["name"] = "root";
        json["scenes"][0]["nodes"].push_back(push(json["nodes"], root));
        json["scene"] = 0;
    }

    int add_bounded(const std::vector<vec3>& values) {
        Box box;
        for (vec3 value : values) box.add(value);
        int index = add_floats(values);
        json["accessors"][index].update(
            {{"min", {box.low.x, box.low.y, box.low.z}}, {"max", {box.high.x, box.high.y, box.high.z}}});
        return index;
    }

    [[nodiscard]] Deformer deformer_of(const Draw& draw) const {
        return {scene_, kit_.pose, draw.node, instances_of(scene_.nodes[draw.node]).front()};
    }

    /// Takes a draw's part of the frame's normals back to the space of its mesh.
    int add_normals(size_t index, const std::vector<Quad>& in_frame) {
        const Draw& draw = kit_.stage.draws()[index];
        Deformer deformer = deformer_of(draw);
        std::vector<vec3> normals;
        for (size_t i = 0; i < draw.primitive->positions.size(); ++i) {
            mat3 back = glm::transpose(mat3(deformer.world_from_mesh(*draw.primitive, i)));
            normals.push_back(unit_or(back * vec3(in_frame[kit_.frame.first_vertices[index] + i].v), AXIS_Y));
        }
        return add_floats(normals);
    }

    /// A surface of its own, since the normal is the only direction that every Godot renderer moves with the bones.
    Tree hull_of(Tree primitive, size_t index, int material) {
        primitive["attributes"]["NORMAL"] = add_normals(index, *kit_.frame.shape.outline_normals);
        primitive["material"] = material;
        return primitive;
    }

    /// The normals and the winding come from the frame, where they have been repaired.
    Tree primitive_of(size_t index, size_t coat) {
        const Draw& draw = kit_.stage.draws()[index];
        const Primitive& mesh = *draw.primitive;
        const Node& node = scene_.nodes[draw.node];
        Deformer deformer = deformer_of(draw);
        int first = kit_.frame.first_vertices[index];
        std::vector<ivec3> triangles;
        auto drawn = std::ranges::partition_point(
            *kit_.frame.triangles, [&](const Triangle& t) { return static_cast<size_t>(t.tag >> 2) < index; });
        for (const Triangle& triangle : std::span(drawn, mesh.triangles.size())) {
            ivec3 t = triangle.corners - first;
            triangles.push_back(glm::determinant(mat3(deformer.world_from_mesh(mesh, t.x))) < 0 ? ivec3(t.x, t.z, t.y)
                                                                                                : t);
        }

        Tree attributes{{"POSITION", add_bounded(mesh.positions)},
                        {"NORMAL", add_normals(index, *kit_.frame.shape.normals)}};
        if (!mesh.colors.empty()) attributes["COLOR_0"] = add_floats(mesh.colors);
        for (size_t set = 0; set < std::min<size_t>(mesh.uvs.size(), 2); ++set)
            attributes[fmt::format("TEXCOORD_{}", set)] = add_floats(mesh.uvs[set]);
        if (node.skin != NONE && !mesh.influences.empty()) {
            std::vector<glm::u16vec4> joints(mesh.influences[0].joints.begin(), mesh.influences[0].joints.end());
            attributes["JOINTS_0"] = add_accessor({reinterpret_cast<const uint8_t*>(joints.data()), 8 * joints.size()},
                                                  5123, "VEC4", joints.size());
            attributes["WEIGHTS_0"] = add_floats(mesh.influences[0].weights);
        }
        Tree primitive{{"attributes", attributes},
                       {"indices", add_indices(triangles)},
                       {"material", for_godot_ ? static_cast<int>(coat) : mesh.material}};
        for (size_t target = 0; target < node.weights.size(); ++target) {
            std::vector<vec3> moves(mesh.positions.size(), vec3(0));
            for (const MorphDelta& delta : target < mesh.targets.size() ? mesh.targets[target] : MorphTarget())
                moves[delta.vertex] = delta.position;
            primitive["targets"].push_back({{"POSITION", add_bounded(moves)}});
        }
        return primitive;
    }

    void add_mesh(int index, Tree mesh) {
        const Node& node = scene_.nodes[index];
        for (size_t i = 0; i < node.weights.size(); ++i) {
            mesh["weights"].push_back(kit_.pose.weights[index][i]);
            mesh["extras"]["targetNames"].push_back(name_of(i, scene_.meshes[node.mesh].target_names[i]));
        }
        if (for_godot_) mesh["name"] = mesh_name(index);
        int number = push(json["meshes"], std::move(mesh));
        for (const mat4& instance : node.instances) {
            Tree copy = node_at(Transform::from(instance));
            copy["mesh"] = number;
            int child = push(json["nodes"], copy);
            json["nodes"][index]["children"].push_back(child);
        }
        if (node.instances.empty()) json["nodes"][index]["mesh"] = number;
        if (node.skin == NONE || scene_.skins[node.skin].joints.empty()) return;
        auto [entry, is_new] = skins_.try_emplace(node.skin, skins_.size());
        const Skin& skin = scene_.skins[node.skin];
        if (is_new)
            json["skins"].push_back(
                {{"joints", skin.joints}, {"inverseBindMatrices", add_floats(skin.joint_from_mesh)}});
        json["nodes"][index]["skin"] = entry->second;
    }

    void add_clip(const Clip& clip) {
        Tree animation{{"name", name_of(json.contains("animations") ? json["animations"].size() : 0, clip.name)}};
        for (const Track& track : clip.tracks) {
            bool morphs = track.target == Track::Target::Weights;
            if (morphs && !json["nodes"][track.node].contains("mesh")) continue;
            int times = add_floats(track.times);
            json["accessors"][times].update({{"min", {track.times.front()}}, {"max", {track.times.back()}}});
            int values = add_floats(track.values);
            if (!morphs)
                json["accessors"][values].update(
                    {{"type", fmt::format("VEC{}", track.width)}, {"count", track.values.size() / track.width}});
            int sampler = push(
                animation["samplers"],
                {{"input", times},
                 {"output", values},
                 {"interpolation", std::array{"LINEAR", "STEP", "CUBICSPLINE"}.at(static_cast<size_t>(track.mode))}});
            const char* path =
                std::array{"translation", "rotation", "scale", "weights"}.at(static_cast<size_t>(track.target));
            animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", track.node}, {"path", path}}}});
        }
        if (animation.contains("channels")) json["animations"].push_back(animation);
    }

    const Kit& kit_;
    const Scene& scene_;
    bool for_godot_;
    std::map<int, size_t> skins_;
};

}  // namespace

std::string model_glb(const Kit& kit, bool for_godot) { return ModelWriter(kit, for_godot).bytes(); }

}  // namespace ramptoon
