// Blend shapes.
#include <algorithm>
#include <set>

#include "formats/fbx/parts.h"

namespace ramptoon::fbx {
namespace {

/// The vertices that came from each point.
std::vector<std::vector<uint32_t>> vertices_by_point(std::span<const int> points) {
    std::vector<std::vector<uint32_t>> vertices(points.empty() ? 0 : std::ranges::max(points) + 1);
    for (uint32_t vertex = 0; vertex < points.size(); ++vertex) vertices[points[vertex]].push_back(vertex);
    return vertices;
}

/// Blender gives a percentage for each point of a shape, in the place of one for the shape.
MorphTarget read_target(const Record& shape, std::span<const float> percentages, const mat3& geometric,
                        std::span<const std::vector<uint32_t>> vertices, ModelSource& source) {
    const std::vector<int> points = shape["Indexes"].numbers<int>(source);
    const std::vector<vec3> moves = read_vectors(shape["Vertices"], source);
    std::vector<vec3> normals = read_vectors(shape["Normals"], source);
    normals.resize(moves.size(), vec3(0));
    const mat3 turn = glm::mat3_cast(Transform::from(mat4(geometric)).rotation);
    MorphTarget target;
    for (size_t i = 0; i < std::min(points.size(), moves.size()); ++i) {
        if (points[i] < 0 || points[i] >= std::ssize(vertices) || moves[i] == vec3(0)) continue;
        const float share = percentages.size() == points.size() ? percentages[i] / 100 : 1;
        source.spend(sizeof(MorphDelta) * vertices[points[i]].size());
        for (uint32_t vertex : vertices[points[i]])
            target.push_back({vertex, geometric * moves[i] * share, turn * normals[i] * share});
    }
    return target;
}

/// Each shape is whole at a percentage of its channel, and the mesh is itself at 0.
std::vector<Inbetween> inbetweens_of(const std::vector<float>& percentages, size_t shapes) {
    std::vector<float> peaks;
    for (float percentage : percentages) peaks.push_back(percentage / 100);
    std::set<float> stops(peaks.begin(), peaks.end());
    stops.insert(0);
    if (peaks.size() != shapes || stops.size() != shapes + 1) {
        peaks.clear();
        stops = {0};
        for (size_t i = 1; i <= shapes; ++i)
            stops.insert(peaks.emplace_back(static_cast<float>(i) / static_cast<float>(shapes)));
    }
    std::vector<Inbetween> inbetweens;
    for (float peak : peaks) {
        const auto stop = stops.find(peak);
        const float start = stop == stops.begin() ? -HUGE_FLOAT : *std::prev(stop);
        const float end = std::next(stop) == stops.end() ? HUGE_FLOAT : *std::next(stop);
        inbetweens.push_back({start, peak, end, start == *stops.begin(), end == *stops.rbegin()});
    }
    return inbetweens;
}

std::string channel_name(const Object& channel, const Object& deformer) {
    // Maya puts the deformer's name first. Any other dot is the author's, as in "eye.L".
    const bool has_prefix = channel.name.starts_with(deformer.name + ".");
    return channel.name.substr(has_prefix ? deformer.name.size() + 1 : 0);
}

}  // namespace

std::vector<ShapeChannel> read_shapes(const Object& geometry, const mat4& geometric, ModelSource& source,
                                      Triangulated& triangulated, Mesh& mesh) {
    std::vector<std::vector<uint32_t>> vertices;
    std::vector<ShapeChannel> channels;
    auto add = [&](ShapeChannel channel, std::span<const Record* const> shapes, const std::vector<float>& percentages) {
        if (channels.empty()) vertices = vertices_by_point(triangulated.points);
        const bool are_of_points = shapes.size() == 1 && percentages.size() > 1;
        channel.first_target = static_cast<int>(mesh.weights.size());
        channel.inbetweens = inbetweens_of(percentages, shapes.size());
        for (size_t i = 0; i < shapes.size(); ++i) {
            source.spend(256 + channel.name.size());
            triangulated.vertices.targets.push_back(
                read_target(*shapes[i], are_of_points ? std::span(percentages) : std::span<const float>(), geometric,
                            vertices, source));
            mesh.weights.push_back(channel.inbetweens[i].at(static_cast<float>(channel.saved_percentage / 100)));
            mesh.target_names.push_back(i + 1 == shapes.size() ? channel.name
                                                               : fmt::format("{}_{}", channel.name, i + 1));
        }
        channels.push_back(std::move(channel));
    };
    for (const Object* deformer : geometry.sources_that_are("Deformer", "BlendShape")) {
        source.spend(uint64_t{256} * deformer->sources.size());
        for (const Object* channel : deformer->sources_that_are("Deformer", "BlendShapeChannel")) {
            source.spend(channel->sources.size());
            std::vector<const Record*> shapes;
            for (const Object* shape : channel->sources_that_are("Geometry", "Shape")) shapes.push_back(shape->record);
            add({channel, "DeformPercent", channel_name(*channel, *deformer),
                 channel->properties.number("DeformPercent", (*channel)["DeformPercent"].number())},
                shapes, (*channel)["FullWeights"].numbers<float>(source));
        }
    }
    // Until 2012, a geometry held its shapes and their weights itself.
    for (const Record& shape : geometry.record->children) {
        if (shape.name == "Shape")
            add({&geometry, shape.text(), as_utf8(shape.text()), geometry.properties.number(shape.text())},
                std::array{&shape}, {});
    }
    return channels;
}

}  // namespace ramptoon::fbx
