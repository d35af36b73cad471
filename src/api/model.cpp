#include <ramptoon/model.h>

#include <algorithm>
#include <set>

#include "analysis/analysed_model.h"
#include "formats/arrays.h"
#include "formats/readers.h"

namespace ramptoon {
namespace {

Model analysed(Asset asset) {
    return Model(std::make_shared<const AnalysedModel>(std::make_shared<const Asset>(std::move(asset))));
}

std::vector<ModelInfo::Material> materials_in_use(const Asset& asset, const Character& character) {
    std::map<int, std::set<int>> played;
    for_each_submesh(asset, [&](int node, const Submesh& submesh) {
        played[submesh.material].insert(character.part(node, submesh.material));
    });
    std::set<const Submesh*> shares;
    for (const auto& submesh : character.divided) shares.insert(submesh.get());
    std::map<int, std::set<std::string>> found_within;
    for (const Segment& segment : character.segments) {
        if (shares.contains(segment.submesh)) found_within[segment.submesh->material].insert(part_name(segment.part));
    }
    std::vector<ModelInfo::Material> materials;
    for (const auto& [index, parts] : played) {
        const AuthoredMaterial& material = asset.materials[index];
        const char* shader = !material.toon.empty()    ? "MMD"
                             : !material.style.empty() ? "MToon"
                             : material.unlit          ? "unlit"
                                                       : "plain";
        materials.push_back({material.name,
                             part_name(parts.size() == 1 ? *parts.begin() : PART_OTHER),
                             shader,
                             {found_within[index].begin(), found_within[index].end()}});
    }
    return materials;
}

std::vector<ModelInfo::Mesh> shown_meshes(const Asset& asset, const Character& character) {
    std::vector<ModelInfo::Mesh> meshes;
    for (int index = 0; index < std::ssize(asset.nodes); ++index) {
        const Node& node = asset.nodes[index];
        if (node.mesh == NONE || !node.shown) continue;
        const Mesh& mesh = asset.meshes[node.mesh];
        meshes.push_back(
            {node.name.empty() ? mesh.name : node.name,
             mesh.submeshes.size() == 1 ? part_name(character.part(index, mesh.submeshes[0].material)) : ""});
    }
    return meshes;
}

std::string facing_in_file(const Asset& asset, const Character& character) {
    vec3 front = glm::round(glm::transpose(mat3(character.facing_root(asset))) * AXIS_Z);
    if (front.z != 0) return front.z > 0 ? "+Z" : "-Z";
    return front.x > 0 ? "+X" : "-X";
}

}  // namespace

Model Model::load(const Path& file, const std::stop_token& stop) { return analysed(read_asset(file, stop)); }

Model Model::from_bytes(ByteSpan bytes, const Path& name, const FileResolver& resolver, const std::stop_token& stop) {
    if (bytes.size() > limits::FILE_BYTES)
        fail(ErrorKind::OverLimit, "{}: larger than the limit of {} MB", name.string(), limits::FILE_BYTES >> 20);
    const auto [file, entry] = split_zip_reference(name.string());
    return analysed(read_asset({file, Bytes(bytes.begin(), bytes.end()), Resolver(resolver), stop}, entry));
}

Model Model::from_arrays(std::span<const MeshArrays> meshes, const std::string& name) {
    return analysed(asset_from_arrays(meshes, name));
}

std::string Model::name_for(const Path& file) { return stem_of_reference(file.string()); }

const std::vector<std::string>& Model::warnings() const { return data_->asset().warnings; }

const std::vector<Path>& Model::files() const { return data_->asset().inputs; }

bool Model::is_character() const { return data_->character().is_figure; }

const Timings& Model::timings() const { return data_->timings(); }

ModelInfo Model::info() const {
    const Asset& asset = data_->asset();
    const Character& character = data_->character();
    ModelInfo info;
    info.name = asset.name;
    info.format = asset.format;
    for_each_submesh(asset, [&](int node, const Submesh& submesh) {
        info.triangles += uint64_t{submesh.triangles.size()} * instances_of(asset.nodes[node]).size();
    });
    info.is_character = character.is_figure;
    info.facing = facing_in_file(asset, character);
    info.cameras = asset.cameras.size();
    info.lights = asset.lights.size();
    info.materials = materials_in_use(asset, character);
    info.meshes = shown_meshes(asset, character);
    for (const auto& [bone, node] : character.humanoid.bones) info.humanoid[bone] = asset.nodes[node].name;
    auto swings = [](const RigidBody& body) { return body.motion != RigidBody::Motion::FollowsBone; };
    info.springs = asset.rig.springs.size() + std::ranges::count_if(asset.rig.bodies, swings);
    for (const Clip& clip : asset.clips) info.clips.push_back({clip.name, clip.duration});
    for (const Expression& expression : asset.rig.expressions) info.expressions.push_back(expression.name);
    info.licence = asset.licence;
    return info;
}

}  // namespace ramptoon
