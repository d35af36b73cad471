// The order in which an FBX's parts are read, its meshes, and its takes as clips.
#include "formats/fbx/fbx.h"

#include <algorithm>

#include "core/text.h"
#include "formats/fbx/parts.h"

namespace ramptoon::fbx {
namespace {

void apply_geometric(const mat4& matrix, Triangulated& mesh) {
    if (matrix == mat4(1)) return;
    for (vec3& position : mesh.vertices.positions) position = transform_point(matrix, position);
    for (vec3& normal : mesh.vertices.normals) normal = unit_or(normal_matrix(matrix) * normal, AXIS_Y);
    if (glm::determinant(matrix) >= 0) return;
    for (auto& [material, triangles] : mesh.triangles) {
        for (ivec3& triangle : triangles) std::swap(triangle.y, triangle.z);
    }
}

class SceneReader {
public:
    explicit SceneReader(ModelSource& source) : source_(source), scene_(source), material_reader_(scene_) {}

    Asset read() {
        asset_.format = "FBX";
        read_takes();
        const Hierarchy hierarchy(scene_, takes_, asset_);
        hierarchy.for_each([&](const Object& model, int node) { read_mesh_of(model, node, hierarchy); });
        const Take none;
        hierarchy.for_each([&](const Object& model, int) {
            read_attachment(model, hierarchy, takes_.empty() ? none : takes_[0], asset_);
        });
        link_nodes(asset_);
        rest_in_bind_pose(scene_, hierarchy, asset_);
        for (Mesh& mesh : asset_.meshes) {
            for (Submesh& submesh : mesh.submeshes) {
                if (submesh.material == NONE) submesh.material = static_cast<int>(materials_.size());
            }
        }
        set_plain_materials(materials_, source_, asset_);
        name_shapes_as_expressions();
        const std::vector<std::string> names = unique_names(asset_);
        for (size_t i = 0; i < takes_.size(); ++i) {
            hierarchy.bake(takes_[i], names, asset_.clips[i].tracks);
            bake_shapes(takes_[i], names, asset_.clips[i].tracks);
        }
        return std::move(asset_);
    }

private:
    /// Models share a mesh if they agree on all that is baked into it.
    using MeshKey = std::tuple<const Object*, std::vector<int>, std::array<float, 16>>;

    void read_takes() {
        for (const Object* stack : scene_.all("AnimationStack")) {
            Take take(*stack, scene_);
            const double seconds = take.stop() - take.start();
            if (take.is_empty()) continue;
            if (seconds > limits::CLIP_SECONDS) {
                asset_.warnings.push_back(
                    fmt::format("the take {} is left out, since it is longer than the limit of {} seconds",
                                in_quotes(stack->name), limits::CLIP_SECONDS));
                continue;
            }
            asset_.clips.push_back({stack->name, {}, static_cast<float>(seconds)});
            takes_.push_back(std::move(take));
        }
    }

    /// NONE stands for the default one.
    std::vector<int> materials_of(const Object& model, const Object& geometry) {
        std::vector<int> numbers;
        for (const Object* material : model.sources_that_are("Material")) {
            source_.spend(uint64_t{16} * (1 + material->sources.size()) * geometry.record->children.size());
            auto [entry, is_new] =
                material_numbers_.emplace(std::pair(material, uv_sets_of(*material, geometry)), materials_.size());
            if (is_new) materials_.push_back(material_reader_.read(*material, geometry));
            numbers.push_back(entry->second);
        }
        if (numbers.empty()) numbers.push_back(NONE);
        return numbers;
    }

    void read_mesh_of(const Object& model, int index, const Hierarchy& hierarchy) {
        const Object* geometry = model.first_source("Geometry");
        if (!geometry || !asset_.nodes[index].shown) return;
        if (geometry->kind != "Mesh") {
            if (geometry->kind.ends_with("Surface") || geometry->kind == "Nurbs" || geometry->kind == "Patch")
                asset_.warnings.emplace_back("NURBS surfaces are not drawn; convert them to polygons");
            return;
        }
        const mat4 geometric = geometric_transform(model);
        const std::vector<int> materials = materials_of(model, *geometry);
        auto [entry, is_new] = mesh_numbers_.emplace(
            MeshKey{geometry, materials, std::bit_cast<std::array<float, 16>>(geometric)}, asset_.meshes.size());
        if (is_new) {
            source_.spend(uint64_t{64} * (geometry->sources.size() + geometry->record->children.size()));
            Triangulated triangulated = triangulate(read_polygons(*geometry, materials, source_));
            apply_geometric(geometric, triangulated);
            Mesh& mesh = asset_.meshes.emplace_back();
            mesh.name = geometry->name.empty() ? model.name : geometry->name;
            channels_.push_back(read_shapes(*geometry, geometric, source_, triangulated, mesh));
            asset_.skins.push_back(read_skin(*geometry, hierarchy, source_, triangulated));
            mesh.submeshes = std::move(triangulated).into_submeshes(source_);
        }
        Node& node = asset_.nodes[index];
        const Mesh& mesh = asset_.meshes[node.mesh = entry->second];
        const size_t joints = asset_.skins[node.mesh].joints.size();
        node.skin = joints > 0 ? node.mesh : NONE;
        node.weights = mesh.weights;
        source_.spend(uint64_t{64} * node.weights.size() + uint64_t{1024} * mesh.submeshes.size() + joints);
    }

    void name_shapes_as_expressions() {
        std::map<std::string, Expression> named;
        for (int node = 0; node < std::ssize(asset_.nodes); ++node) {
            if (asset_.nodes[node].mesh == NONE) continue;
            for (const ShapeChannel& channel : channels_[asset_.nodes[node].mesh]) {
                Expression& expression = named.try_emplace(channel.name, Expression{channel.name}).first->second;
                for (int target = channel.first_target; const Inbetween& inbetween : channel.inbetweens)
                    expression.morphs.push_back({node, target++, 1, inbetween});
            }
        }
        for (auto& [name, expression] : named) asset_.rig.expressions.push_back(std::move(expression));
    }

    void bake_shapes(const Take& take, std::span<const std::string> names, std::vector<Track>& tracks) {
        for (size_t node = 0; node < asset_.nodes.size(); ++node) {
            if (asset_.nodes[node].weights.empty()) continue;
            const std::vector<ShapeChannel>& channels = channels_[asset_.nodes[node].mesh];
            std::vector<Take::Stack> stacks;
            for (const ShapeChannel& channel : channels) stacks.push_back(take.find(*channel.owner, channel.property));
            source_.spend(stacks.size());
            if (std::ranges::all_of(stacks, &Take::Stack::empty)) continue;
            Track track{
                names[node], Track::Property::MorphWeights, Track::Mode::Linear, asset_.nodes[node].weights.size(), {},
                {}};
            for (double time : take.sample_times(stacks)) {
                source_.spend(sizeof(float) * (track.width + channels.size()));
                track.times.push_back(static_cast<float>(time - take.start()));
                for (size_t i = 0; i < channels.size(); ++i) {
                    const double percentage = take.value(stacks[i], dvec3(channels[i].saved_percentage), time).x;
                    for (const Inbetween& inbetween : channels[i].inbetweens)
                        track.values.push_back(inbetween.at(static_cast<float>(percentage / 100)));
                }
            }
            tracks.push_back(std::move(track));
        }
    }

    ModelSource& source_;
    Scene scene_;
    MaterialReader material_reader_;
    Asset asset_;
    std::vector<Take> takes_;  // one for each clip
    std::vector<PlainMaterial> materials_;
    std::map<std::pair<const Object*, std::vector<int>>, int> material_numbers_;
    std::map<MeshKey, int> mesh_numbers_;
    std::vector<std::vector<ShapeChannel>> channels_;  // for each mesh, as are the asset's skins
};

}  // namespace
}  // namespace ramptoon::fbx

namespace ramptoon {

Asset read_fbx(ModelSource& source) { return fbx::SceneReader(source).read(); }

}  // namespace ramptoon
