// Engines read fewer kinds of model than ramptoon does, so an export brings its own plain copy.
#include <algorithm>

#include "exporters/export_model.h"
#include "formats/gltf/glb_writer.h"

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
    ModelWriter(const ExportModel& model, bool for_godot)
        : model_(model), asset_(model.asset()), for_godot_(for_godot) {
        for (const auto& [term, value] : asset_.licence) json["asset"]["extras"][term] = value;
        add_nodes();
        for (size_t i = 0; i < (for_godot ? model.materials.size() : asset_.materials.size()); ++i)
            json["materials"].push_back(
                {{"name", name_of(i, for_godot ? model.materials[i].name : asset_.materials[i].name)}});
        std::map<int, Tree> meshes;
        for (size_t exported = 0; exported < model.materials.size(); ++exported) {
            int line = for_godot && model.materials[exported].record.outline_width > 0
                           ? push(json["materials"],
                                  {{"name", name_of(exported, model.materials[exported].name) + LINE_SUFFIX}})
                           : NONE;
            for (size_t draw : model.materials[exported].draws) {
                Tree& submeshes = meshes[model.stage.draws()[draw].node]["primitives"];
                submeshes.push_back(primitive_of(draw, exported));
                if (line != NONE) submeshes.push_back(hull_of(submeshes.back(), draw, line));
            }
        }
        for (auto& [node, mesh] : meshes) add_mesh(node, std::move(mesh));
        for (const Clip& clip : asset_.clips) add_clip(clip);
    }

private:
    [[nodiscard]] std::string name_of(size_t number, const std::string& name) const {
        return for_godot_ ? godot_name(number, name) : name;
    }

    void add_nodes() {
        Tree root = node_at(Transform::from(model_.pose.root));
        for (int i = 0; i < std::ssize(asset_.nodes); ++i) {
            Tree node = node_at(model_.pose.local[i]);
            node["name"] = for_godot_ && i == model_.head_node ? "head" : name_of(i, asset_.nodes[i].name);
            if (!asset_.nodes[i].children.empty()) node["children"] = asset_.nodes[i].children;
            if (asset_.nodes[i].parent == NONE) root["children"].push_back(i);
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
        return {asset_, model_.pose, draw.node, instances_of(asset_.nodes[draw.node]).front()};
    }

    /// Takes a draw's part of the frame's normals back to the space of its mesh.
    int add_normals(size_t index, const std::vector<Float4>& in_frame) {
        const Draw& draw = model_.stage.draws()[index];
        Deformer deformer = deformer_of(draw);
        std::vector<vec3> normals;
        for (size_t i = 0; i < draw.submesh->positions.size(); ++i) {
            mat3 back = glm::transpose(mat3(deformer.world_from_mesh(*draw.submesh, i)));
            normals.push_back(unit_or(back * vec3(in_frame[model_.frame.first_vertices[index] + i].v), AXIS_Y));
        }
        return add_floats(normals);
    }

    /// A surface of its own, since the normal is the only direction that every Godot renderer moves with the bones.
    Tree hull_of(Tree submesh, size_t index, int material) {
        submesh["attributes"]["NORMAL"] = add_normals(index, *model_.frame.shape.outline_normals);
        submesh["material"] = material;
        return submesh;
    }

    /// The normals and the winding come from the frame, where they have been repaired.
    Tree primitive_of(size_t index, size_t exported) {
        const Draw& draw = model_.stage.draws()[index];
        const Submesh& mesh = *draw.submesh;
        const Node& node = asset_.nodes[draw.node];
        Deformer deformer = deformer_of(draw);
        int first = model_.frame.first_vertices[index];
        std::vector<ivec3> triangles;
        auto drawn = std::ranges::partition_point(
            *model_.frame.triangles, [&](const Triangle& t) { return static_cast<size_t>(material_index(t)) < index; });
        for (const Triangle& triangle : std::span(drawn, mesh.triangles.size())) {
            ivec3 t = triangle.corners - first;
            triangles.push_back(glm::determinant(mat3(deformer.world_from_mesh(mesh, t.x))) < 0 ? ivec3(t.x, t.z, t.y)
                                                                                                : t);
        }

        Tree attributes{{"POSITION", add_bounded(mesh.positions)},
                        {"NORMAL", add_normals(index, *model_.frame.shape.normals)}};
        if (!mesh.colors.empty()) attributes["COLOR_0"] = add_floats(mesh.colors);
        for (size_t set = 0; set < std::min<size_t>(mesh.uvs.size(), 2); ++set)
            attributes[fmt::format("TEXCOORD_{}", set)] = add_floats(mesh.uvs[set]);
        if (node.skin != NONE && !mesh.influences.empty()) {
            std::vector<glm::u16vec4> joints(mesh.influences[0].joints.begin(), mesh.influences[0].joints.end());
            attributes["JOINTS_0"] = add_accessor({reinterpret_cast<const uint8_t*>(joints.data()), 8 * joints.size()},
                                                  5123, "VEC4", joints.size());
            attributes["WEIGHTS_0"] = add_floats(mesh.influences[0].weights);
        }
        Tree submesh{{"attributes", attributes},
                     {"indices", add_indices(triangles)},
                     {"material", for_godot_ ? static_cast<int>(exported) : mesh.material}};
        for (size_t target = 0; target < node.weights.size(); ++target) {
            std::vector<vec3> moves(mesh.positions.size(), vec3(0));
            for (const MorphDelta& delta : target < mesh.targets.size() ? mesh.targets[target] : MorphTarget())
                moves[delta.vertex] = delta.position;
            submesh["targets"].push_back({{"POSITION", add_bounded(moves)}});
        }
        return submesh;
    }

    void add_mesh(int index, Tree mesh) {
        const Node& node = asset_.nodes[index];
        for (size_t i = 0; i < node.weights.size(); ++i) {
            mesh["weights"].push_back(model_.pose.weights[index][i]);
            mesh["extras"]["targetNames"].push_back(name_of(i, asset_.meshes[node.mesh].target_names[i]));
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
        if (node.skin == NONE || asset_.skins[node.skin].joints.empty()) return;
        auto [entry, is_new] = skins_.try_emplace(node.skin, skins_.size());
        const Skin& skin = asset_.skins[node.skin];
        if (is_new)
            json["skins"].push_back(
                {{"joints", skin.joints}, {"inverseBindMatrices", add_floats(skin.joint_from_mesh)}});
        json["nodes"][index]["skin"] = entry->second;
    }

    void add_clip(const Clip& clip) {
        Tree animation{{"name", name_of(json.contains("animations") ? json["animations"].size() : 0, clip.name)}};
        const std::vector<int> nodes = nodes_of_tracks(clip, asset_);
        for (size_t index = 0; index < nodes.size(); ++index) {
            const Track& track = clip.tracks[index];
            const int node = nodes[index];
            bool morphs = track.property == Track::Property::MorphWeights;
            bool is_of_gltf = track.property <= Track::Property::MorphWeights;
            if (node == NONE || !is_of_gltf || (morphs && !json["nodes"][node].contains("mesh"))) continue;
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
                std::array{"translation", "rotation", "scale", "weights"}.at(static_cast<size_t>(track.property));
            animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
        }
        if (animation.contains("channels")) json["animations"].push_back(animation);
    }

    const ExportModel& model_;
    const Asset& asset_;
    bool for_godot_;
    std::map<int, size_t> skins_;
};

}  // namespace

std::string model_glb(const ExportModel& model, bool for_godot) { return ModelWriter(model, for_godot).bytes(); }

}  // namespace ramptoon
