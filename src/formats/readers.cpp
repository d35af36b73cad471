#include "formats/readers.h"

#include <algorithm>
#include <set>

#include "asset/shapes.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "files/file_kinds.h"
#include "formats/bvh.h"
#include "formats/download.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/mascot.h"
#include "formats/mmd/mmd.h"
#include "formats/obj.h"
#include "formats/origin.h"

namespace ramptoon {
namespace {

/// `read` fills in the asset, with its default material, and with `link_nodes` if its nodes have children.
struct Reader {
    std::string_view mark;  // with which such a file starts, in lower case
    std::string_view extension;
    Asset (*read)(ModelSource&);
};

constexpr auto READERS = std::to_array<Reader>({
    {"gltf", ".glb", read_gltf},
    {"kaydara fbx binary", ".fbx", read_fbx},
    {"; fbx ", ".fbx", read_fbx},
    {"pmx", ".pmx", read_pmx},
    {"pmd", ".pmd", read_pmd},
    {"vocaloid motion data", ".vmd", read_vmd},
    {"vocaloid pose data", ".vpd", read_vpd},
    {"hierarchy", ".bvh", read_bvh},
    {"mtllib ", ".obj", read_obj},
});

/// What a file starts with counts for more than its name. Any other is taken for a glTF's JSON.
Asset read_by_kind(ModelSource& source) {
    const std::string start = lower_case(trimmed(without_bom(as_text(source.bytes)).substr(0, 256)));
    const auto* reader =
        std::ranges::find_if(READERS, [&](const Reader& known) { return start.starts_with(known.mark); });
    if (reader != READERS.end()) return reader->read(source);
    refuse_other_model_format(source.name);
    refuse_wrong_kind(source.bytes, FileUse::Model);
    if (source.bytes.empty()) fail("the file is empty");
    reader = std::ranges::find(READERS, extension_of(source.name), &Reader::extension);
    return reader != READERS.end() ? reader->read(source) : read_gltf(source);
}

/// A small file can ask for a great deal by naming one mesh many times.
void check_triangles(const Asset& asset) {
    uint64_t triangles = 0;
    for (const Node& node : asset.nodes) {
        if (node.mesh == NONE) continue;
        for (const Submesh& submesh : asset.meshes[node.mesh].submeshes)
            triangles += uint64_t{submesh.triangles.size()} * instances_of(node).size();
        if (triangles > limits::TRIANGLES)
            fail(ErrorKind::OverLimit, "more than the limit of {} triangles", limits::TRIANGLES);
    }
}

}  // namespace

Asset read_asset(const Path& reference, const std::stop_token& stop, Wanted wanted) {
    if (reference == "builtin:demo" || reference == "builtin:ball") {
        Asset asset = reference == "builtin:demo" ? mascot_asset() : ball_asset();
        asset.file = reference;
        return asset;
    }
    Stopwatch clock;
    auto [file, entry] = split_reference(reference.string());
    if (entry.empty()) file = reference;
    Bytes bytes = read_file(file);
    const Timing reading{"read", clock.lap()};
    Asset asset = read_asset({file, std::move(bytes), Resolver(file.parent_path()), stop}, entry, wanted);
    asset.file = reference;
    asset.files.push_back(file);
    asset.inputs.push_back(file);
    asset.timings.insert(asset.timings.begin(), reading);
    return asset;
}

Asset read_asset(ModelSource source, const std::string& entry, Wanted wanted) {
    Stopwatch clock;
    const std::string name = source.name.string() + (entry.empty() ? "" : "#" + entry);
    Asset asset = concerning(name, [&] {
        source.spend(0);
        if (is_zip(source)) {
            open_download(source, entry, wanted);
        } else if (!entry.empty()) {
            fail("only a zip holds files to choose from with #");
        }
        Asset read = read_by_kind(source);
        check_triangles(read);
        return read;
    });
    asset.name = name;
    asset.warnings.insert(asset.warnings.begin(), source.warnings.begin(), source.warnings.end());
    asset.files = source.resolver.files_read();
    asset.inputs = source.resolver.files_named();
    asset.inputs.insert(asset.inputs.end(), asset.files.begin(), asset.files.end());
    finish_asset(asset);
    add_time(asset.timings, "parse", clock.lap());
    return asset;
}

void finish_asset(Asset& asset) {
    for (const Skin& skin : asset.skins) {
        for (int joint : skin.joints) asset.nodes[joint].is_joint = true;
    }
    bring_to_origin(asset);
    if (!asset.clips.empty()) {
        auto skeleton = std::make_shared<const NodeTree>(asset);
        for (Clip& clip : asset.clips) clip.skeleton = skeleton;
    }
    std::set<std::string> seen;
    std::erase_if(asset.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
    for (std::string& warning : asset.warnings) warning = fmt::format("{}: {}", asset.name, warning);
}

}  // namespace ramptoon
