// A geometry's polygons, and the layers that give their corners normals, UVs, colours and materials.
#include <algorithm>

#include "core/text.h"
#include "formats/fbx/parts.h"

namespace ramptoon::fbx {
namespace {

class LayerReader {
public:
    LayerReader(const Polygons& polygons, ModelSource& source) : polygons_(polygons), source_(source) {}

    /// One for each corner, and `missing` where the layer has none. Empty if there is no such layer.
    template <int N>
    std::vector<glm::vec<N, float>> read(const Record& layer, std::string_view name, std::string_view index_name,
                                         float missing) const {
        const std::vector<float> values = layer[name].numbers<float>(source_);
        if (values.empty()) return {};
        const bool is_indexed = layer["ReferenceInformationType"].text() != "Direct" && layer[index_name];
        const std::vector<int> indices = is_indexed ? layer[index_name].numbers<int>(source_) : std::vector<int>();
        const std::string_view mapping = layer["MappingInformationType"].text();
        const bool by_point = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
        const bool by_polygon = mapping == "ByPolygon";
        const bool all_same = mapping == "AllSame";

        source_.spend(uint64_t{N} * sizeof(float) * polygons_.corner_points.size());
        std::vector<glm::vec<N, float>> read(polygons_.corner_points.size(), glm::vec<N, float>(missing));
        for (int polygon = 0; polygon + 1 < std::ssize(polygons_.starts); ++polygon) {
            for (int corner = polygons_.starts[polygon]; corner < polygons_.starts[polygon + 1]; ++corner) {
                int at = by_point ? polygons_.corner_points[corner] : by_polygon ? polygon : all_same ? 0 : corner;
                if (is_indexed) at = at < std::ssize(indices) ? indices[at] : NONE;
                for (int i = 0; i < N && at >= 0 && at < std::ssize(values) / N; ++i)
                    read[corner][i] = values[size_t{N} * at + i];
            }
        }
        return read;
    }

private:
    const Polygons& polygons_;
    ModelSource& source_;
};

/// The last corner of each polygon is stored with its bits inverted.
void read_corners(const Object& geometry, ModelSource& source, Polygons& polygons) {
    polygons.corner_points = geometry["PolygonVertexIndex"].numbers<int>(source);
    source.spend(uint64_t{16} * polygons.corner_points.size());
    for (int corner = 0; corner < std::ssize(polygons.corner_points); ++corner) {
        int& point = polygons.corner_points[corner];
        if (point < 0 || corner + 1 == std::ssize(polygons.corner_points)) polygons.starts.push_back(corner + 1);
        if (point < 0) point = ~point;
        if (point >= std::ssize(polygons.points))
            fail("damaged: a polygon of {} names vertex {}, but there are only {}", in_quotes(geometry.name), point,
                 polygons.points.size());
    }
}

}  // namespace

std::vector<vec3> read_vectors(const Record& record, ModelSource& source) {
    const std::vector<float> numbers = record.numbers<float>(source);
    std::vector<vec3> vectors;
    for (size_t i = 0; i + 2 < numbers.size(); i += 3) vectors.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return vectors;
}

std::vector<const Record*> uv_layers(const Object& geometry) {
    std::vector<const Record*> layers;
    for (const Record& layer : geometry.record->children) {
        if (layer.name == "LayerElementUV" && layers.size() < limits::UV_SETS) layers.push_back(&layer);
    }
    std::ranges::stable_sort(layers, {}, [](const Record* layer) { return layer->integer(); });
    return layers;
}

Polygons read_polygons(const Object& geometry, std::span<const int> materials, ModelSource& source) {
    Polygons polygons;
    polygons.points = read_vectors(geometry["Vertices"], source);
    read_corners(geometry, source, polygons);
    const LayerReader layers(polygons, source);
    polygons.normals = layers.read<3>(geometry["LayerElementNormal"], "Normals", "NormalsIndex", 0);
    polygons.colors = layers.read<4>(geometry["LayerElementColor"], "Colors", "ColorIndex", 1);
    for (vec4& color : polygons.colors) color = {linear_from_srgb(glm::clamp(vec3(color), 0.0f, 1.0f)), 1};
    for (const Record* layer : uv_layers(geometry)) {
        polygons.uvs.push_back(layers.read<2>(*layer, "UV", "UVIndex", 0));
        polygons.uvs.back().resize(polygons.corner_points.size(), vec2(0));
    }
    const std::vector<int> slots = geometry["LayerElementMaterial"]["Materials"].numbers<int>(source);
    const bool all_same = geometry["LayerElementMaterial"]["MappingInformationType"].text() == "AllSame";
    for (size_t polygon = 0; polygon + 1 < polygons.starts.size(); ++polygon) {
        const int slot = slots.empty() ? 0 : slots[all_same ? 0 : std::min(polygon, slots.size() - 1)];
        polygons.materials.push_back(materials[slot >= 0 && slot < std::ssize(materials) ? slot : 0]);
    }
    return polygons;
}

}  // namespace ramptoon::fbx
