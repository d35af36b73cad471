#include "formats/arrays.h"

#include <algorithm>

#include "core/text.h"
#include "formats/readers.h"

namespace ramptoon {
namespace {

template <int N>
std::vector<glm::vec<N, float>> vectors_from(std::span<const float> numbers, size_t vertices, std::string_view what) {
    if (numbers.empty()) return {};
    if (numbers.size() != N * vertices)
        fail("{} has {} numbers, and not {} for each of {} vertices", what, numbers.size(), N, vertices);
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
        fail("{} holds a value that is infinite or not a number", what);
    std::vector<glm::vec<N, float>> vectors(vertices);
    for (size_t i = 0; i < numbers.size(); ++i) vectors[i / N][static_cast<int>(i % N)] = numbers[i];
    return vectors;
}

std::vector<ivec3> triangles_from(std::span<const uint32_t> indices, size_t vertices) {
    const size_t corners = indices.empty() ? vertices : indices.size();
    if (corners % 3 != 0) fail("{} corners do not make whole triangles", corners);
    if (!indices.empty() && std::ranges::max(indices) >= vertices)
        fail("indices names vertex {}, but there are only {}", std::ranges::max(indices), vertices);
    std::vector<ivec3> triangles(corners / 3);
    for (size_t i = 0; i < corners; ++i)
        triangles[i / 3][static_cast<int>(i % 3)] = static_cast<int>(indices.empty() ? i : indices[i]);
    return triangles;
}

Submesh submesh_from(const MeshArrays& arrays) {
    const size_t vertices = arrays.positions.size() / 3;
    if (vertices > limits::VERTICES || arrays.indices.size() / 3 > limits::TRIANGLES)
        fail(ErrorKind::OverLimit, "more than the limit of {} vertices or {} triangles", limits::VERTICES,
             limits::TRIANGLES);
    Submesh submesh;
    submesh.positions = vectors_from<3>(arrays.positions, vertices, "positions");
    submesh.normals = vectors_from<3>(arrays.normals, vertices, "normals");
    submesh.colors = vectors_from<4>(arrays.colors, vertices, "colors");
    if (!arrays.uvs.empty()) submesh.uvs.push_back(vectors_from<2>(arrays.uvs, vertices, "uvs"));
    submesh.triangles = triangles_from(arrays.indices, vertices);
    if (submesh.normals.empty()) smooth_normals(submesh);
    return submesh;
}

Settings surface_from(const MeshArrays& arrays, ModelSource& source) {
    const vec4 color = vectors_from<4>(arrays.base_color, 1, "base_color").front();
    Settings surface{{MaterialKey::base_color, vec3(color)},
                     {MaterialKey::opacity, color.a},
                     {MaterialKey::alpha_mode, color.a < 1 ? ALPHA_BLEND : ALPHA_OPAQUE},
                     {MaterialKey::double_sided, arrays.double_sided ? 1 : 0}};
    if (arrays.texture.empty()) return surface;
    if (arrays.uvs.empty()) fail("it has a texture but no uvs");
    surface.set(MaterialKey::base_texture,
                {.image = source.embedded_image(arrays.name, Bytes(arrays.texture.begin(), arrays.texture.end()))});
    return surface;
}

}  // namespace

Asset asset_from_arrays(std::span<const MeshArrays> meshes, const std::string& name) {
    Asset asset;
    asset.name = name;
    asset.format = "arrays";
    ModelSource source(name, {}, Resolver(FileResolver()));
    for (const MeshArrays& arrays : meshes) {
        concerning(fmt::format("{}: mesh {}", name, in_quotes(arrays.name)), [&] {
            Submesh submesh = submesh_from(arrays);
            if (!submesh.triangles.empty())
                add_object(asset, arrays.name, std::move(submesh), surface_from(arrays, source));
        });
    }
    asset.materials.push_back({"default", {}, {}});
    finish_asset(asset);
    return asset;
}

}  // namespace ramptoon
