#include "formats/obj.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>

#include "core/text.h"
#include "core/words.h"
#include "formats/plain_material.h"
#include "formats/polygons.h"

namespace ramptoon {
namespace {

/// Calls `visit(keyword, rest)` for each line.
void for_each_line(std::string_view text, const std::function<void(std::string_view, std::string_view)>& visit) {
    Words lines(text, " \t\r\n");
    for (std::string_view keyword = lines.next(); !keyword.empty(); keyword = lines.next())
        visit(keyword, lines.until("\r\n"));
}

/// Exporters write their comments in the system's encoding, which says nothing of the names.
std::string statements_in(ByteSpan file, ModelSource& source) {
    if (std::string text = text_in(file); as_text(file).ends_with(text)) return text;  // it was UTF-8 already
    std::string kept;
    for_each_line(as_text(file), [&](std::string_view keyword, std::string_view rest) {
        if (!keyword.starts_with('#')) kept.append(keyword).append(rest).push_back('\n');
    });
    if (!is_utf8(kept)) source.has_shift_jis = true;
    return text_in(as_bytes(kept));
}

std::string unquoted(std::string_view name) { return replace_all(trimmed(name), "\"", ""); }

/// Materials by name, with a default one for each that is used and not defined, so that it keeps its name.
/// tinyobjloader takes a name with spaces for several, so the files and the names are found here.
class MaterialFiles : public tinyobj::MaterialReader {
public:
    explicit MaterialFiles(ModelSource& source) : source_(source) {}

    /// Returns the model's text with a number for each material's name.
    std::string read_for(std::string_view model) {
        std::string text = "mtllib numbers\n";
        text.reserve(model.size() + text.size());
        for_each_line(model, [&](std::string_view keyword, std::string_view rest) {
            if (keyword == "mtllib") return read_library(trimmed(rest));
            if (keyword == "o" || keyword == "g") source_.spend(ModelSource::COST_OF_A_MATERIAL / 2);
            if (keyword != "usemtl") {
                text.append(keyword).append(rest.substr(0, rest.find_last_not_of(" \t") + 1));
                const bool goes_on = text.back() == '\\' && !keyword.starts_with('#');
                if (goes_on) text.pop_back();
                return text.push_back(goes_on ? ' ' : '\n');
            }
            auto [entry, is_new] = numbers_.emplace(unquoted(rest), numbers_.size());
            if (is_new) source_.spend(ModelSource::COST_OF_A_MATERIAL);
            text += fmt::format("usemtl {}\n", entry->second);
        });
        return text;
    }

    bool operator()(const std::string& /*name*/, std::vector<tinyobj::material_t>* /*materials*/,
                    std::map<std::string, int>* numbers, std::string* /*warning*/, std::string* /*error*/) override {
        for (int i = 0; i < std::ssize(numbers_); ++i) numbers->emplace(std::to_string(i), i);
        return true;
    }

    std::vector<PlainMaterial> materials() {
        std::vector<PlainMaterial> used(numbers_.size());
        for (const auto& [name, number] : numbers_) {
            auto found = defined_.find(name);
            used[number] = found == defined_.end() ? PlainMaterial{name} : plain_material(found->second);
        }
        return used;
    }

private:
    void read_library(const std::string& line) {
        if (!libraries_.insert(line).second) return;
        source_.spend(ModelSource::COST_OF_A_SEARCH);
        if (read_file_named(line)) return;
        bool is_found = false;
        for (const std::string& name : split(line.substr(0, 1024), ' ')) is_found = read_file_named(name) || is_found;
        // The name is often left from before the pair was renamed.
        if (!is_found && !read_file_named(source_.name.stem().string() + ".mtl"))
            source_.warnings.push_back("cannot find the materials in " + in_quotes(line));
    }

    bool read_file_named(std::string name) {
        static constexpr auto MTL = std::to_array<std::string_view>({".mtl"});
        name = replace_all(unquoted(name), "\\", "/");
        source_.resolver.note(name);
        for (const std::string& spelling : {name, Path(name).filename().string()}) {
            if (const std::optional<Bytes> file = source_.resolver.read_if_own(spelling, MTL)) {
                source_.spend(file->size());
                define(concerning(spelling, [&] { return statements_in(*file, source_); }));
                return true;
            }
        }
        return false;
    }

    void define(std::string_view library) {
        std::string text;
        for_each_line(library, [&](std::string_view typed, std::string_view rest) {
            // tinyobjloader knows each keyword in one letter case.
            std::string keyword = lower_case(typed);
            if (size_t k = keyword.starts_with("map_") ? 4 : 0; keyword.size() == k + 2 && keyword[k] == 'k')
                keyword[k] = 'K';
            if (keyword == "tr") keyword = "Tr";
            const std::string value = unquoted(rest);
            text += fmt::format("{} {}\n", keyword, value);
            if (keyword == "newmtl") {
                source_.spend(ModelSource::COST_OF_A_MATERIAL);
                text += "Kd 0.8 0.8 0.8\n";
            }
            static const std::set<std::string> OTHER_MAPS{"bump", "decal", "disp", "norm", "refl"};
            if (!keyword.starts_with("map_") && !OTHER_MAPS.contains(keyword)) return;
            std::string file;
            tinyobj::texture_option_t options{};
            source_.spend(ModelSource::COST_OF_A_SEARCH);
            if (tinyobj::ParseTextureNameAndOption(&file, &options, value.c_str())) source_.resolver.note_texture(file);
        });
        std::istringstream stream(text);
        std::map<std::string, int> numbers;
        std::vector<tinyobj::material_t> read;
        std::string ignored;
        tinyobj::LoadMtl(&numbers, &read, &stream, &ignored, &ignored);
        for (const tinyobj::material_t& material : read) defined_.emplace(material.name, material);
    }

    std::optional<MapSource> map_of(const std::string& file, const tinyobj::texture_option_t& options) {
        if (file.empty()) return std::nullopt;
        MapSource map{.image = source_.named_image({file}), .wrap = ivec2(options.clamp ? WRAP_CLAMP : WRAP_REPEAT)};
        place_map(map, {tamed(options.scale[0]), tamed(options.scale[1])}, 0,
                  {tamed(options.origin_offset[0]), tamed(options.origin_offset[1])});
        return map;
    }

    PlainMaterial plain_material(const tinyobj::material_t& m) {
        const vec3 emission(tamed(m.emission[0]), tamed(m.emission[1]), tamed(m.emission[2]));
        return {m.name,
                {tamed(m.diffuse[0]), tamed(m.diffuse[1]), tamed(m.diffuse[2])},
                static_cast<float>(tamed(m.dissolve)),
                m.emissive_texname.empty() || emission != vec3(0) ? emission : vec3(1),
                map_of(m.diffuse_texname, m.diffuse_texopt),
                map_of(m.alpha_texname, m.alpha_texopt),
                map_of(m.emissive_texname, m.emissive_texopt),
                map_of(m.normal_texname, m.normal_texopt)};
    }

    ModelSource& source_;
    std::set<std::string> libraries_;
    std::map<std::string, int> numbers_;
    std::map<std::string, tinyobj::material_t> defined_;
};

struct ObjFile {
    tinyobj::attrib_t values;
    std::vector<tinyobj::shape_t> shapes;
};

ObjFile parse_obj(const std::string& text, MaterialFiles& materials, bool triangulates) {
    ObjFile file;
    std::istringstream stream(text);
    std::vector<tinyobj::material_t> unused;
    std::string warning;
    std::string error;
    if (!tinyobj::LoadObj(&file.values, &file.shapes, &unused, &warning, &error, &stream, &materials, triangulates,
                          false))
        fail("damaged: a face names vertex 0, or one that is no number");
    return file;
}

/// tinyobjloader counts a polygon's corners in a byte.
bool has_huge_polygon(const tinyobj::shape_t& shape) {
    const auto& counts = shape.mesh.num_face_vertices;
    return std::accumulate(counts.begin(), counts.end(), size_t{0}) != shape.mesh.indices.size();
}

/// Zero for a corner that has none.
template <int N>
glm::vec<N, float> value_at(const std::vector<float>& values, int index) {
    glm::vec<N, float> value(0);
    for (int i = 0; i < N && index >= 0 && index < std::ssize(values) / N; ++i)
        value[i] = static_cast<float>(tamed(values[size_t{N} * index + i]));
    return value;
}

Polygons polygons_of(const tinyobj::attrib_t& values, const tinyobj::mesh_t& mesh, int default_material) {
    Polygons polygons;
    for (size_t face = 0; face < mesh.num_face_vertices.size(); ++face) {
        polygons.starts.push_back(polygons.starts.back() + mesh.num_face_vertices[face]);
        polygons.materials.push_back(mesh.material_ids[face] == NONE ? default_material : mesh.material_ids[face]);
    }
    if (!values.texcoords.empty()) polygons.uvs.emplace_back();
    std::unordered_map<int, int> points;
    for (const tinyobj::index_t& corner : mesh.indices) {
        auto [point, is_new] = points.emplace(corner.vertex_index, points.size());
        if (is_new) polygons.points.push_back(value_at<3>(values.vertices, corner.vertex_index));
        polygons.corner_points.push_back(point->second);
        polygons.normals.push_back(value_at<3>(values.normals, corner.normal_index));
        if (!polygons.uvs.empty()) polygons.uvs[0].push_back(value_at<2>(values.texcoords, corner.texcoord_index));
        if (!values.colors.empty())
            polygons.colors.emplace_back(
                linear_from_srgb(glm::clamp(value_at<3>(values.colors, corner.vertex_index), 0.0f, 1.0f)), 1);
    }
    return polygons;
}

void check_corners(const ObjFile& file) {
    const auto count = std::ssize(file.values.vertices) / 3;
    for (const tinyobj::shape_t& shape : file.shapes) {
        for (const tinyobj::index_t& corner : shape.mesh.indices) {
            if (corner.vertex_index < 0 || corner.vertex_index >= count)
                fail("truncated or damaged: a face names a vertex past the {} that it has", count);
        }
    }
}

}  // namespace

Asset read_obj(ModelSource& source) {
    MaterialFiles files(source);
    const std::string text = files.read_for(statements_in(source.bytes, source));
    ObjFile file = parse_obj(text, files, false);
    check_corners(file);
    if (std::ranges::any_of(file.shapes, has_huge_polygon)) file = parse_obj(text, files, true);
    const std::vector<PlainMaterial> materials = files.materials();

    Asset asset;
    asset.format = "OBJ";
    for (const tinyobj::shape_t& shape : file.shapes) {
        source.spend(uint64_t{24} * shape.mesh.indices.size());
        if (shape.mesh.indices.empty()) continue;
        const std::string name = shape.name.empty() ? "defaultobject" : trimmed(shape.name);
        asset.nodes[add_node(asset, name, NONE)].mesh = static_cast<int>(asset.meshes.size());
        Polygons polygons = polygons_of(file.values, shape.mesh, static_cast<int>(materials.size()));
        asset.meshes.push_back({name, triangulate(std::move(polygons)).into_submeshes(source), {}, {}});
    }
    if (asset.meshes.empty()) fail("damaged or unsupported: it has no faces");
    link_nodes(asset);
    set_plain_materials(materials, source, asset);
    return asset;
}

}  // namespace ramptoon
