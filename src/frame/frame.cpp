#include "frame/frame.h"

namespace ramptoon {

FrameData bind(const Frame& frame, const std::function<const void*(const Block&)>& locate) {
    auto place = [&]<typename T>(const Shared<T>& array) {
        return static_cast<const T*>(locate({{array, array->data()}, array->size() * sizeof(T)}));
    };
    std::vector<Texture> textures;
    for (const auto& [mips, is_color] : frame.material_table.textures) {
        const void* words = locate({{mips, mips->words.data()}, mips->words.span().size_bytes()});
        textures.push_back(
            {static_cast<const Word*>(words), mips->size.x, mips->size.y, mips->levels, is_color ? 1 : 0});
    }

    FrameData data = frame.data;
    data.positions = place(frame.shape.positions);
    data.normals = place(frame.shape.normals);
    data.outline_normals = place(frame.shape.outline_normals);
    data.tangents = place(frame.shape.tangents);
    data.bvh_nodes = place(frame.shape.bvh_nodes);
    data.bvh_triangles = place(frame.shape.bvh_triangles);
    data.heads = place(frame.shape.heads);
    data.colors = place(frame.colors);
    data.uvs = place(frame.uvs);
    data.triangles = place(frame.triangles);
    data.materials = place(frame.material_table.materials);
    data.maps = place(frame.material_table.maps);
    data.ramps = place(frame.material_table.ramps);
    data.textures = place(share(std::move(textures)));
    data.lights = place(frame.lights);
    data.fins = place(frame.ink.fins);
    data.fin_points = place(frame.ink.fin_points);
    data.fin_cells = place(frame.ink.fin_cells);
    data.ink = place(frame.ink.segments);
    data.ink_cells = place(frame.ink.cells);
    data.fin_count = static_cast<int>(frame.ink.fins->size());
    data.has_ink = frame.ink.segments->empty() ? 0 : 1;
    data.vertex_count = static_cast<int>(frame.shape.positions->size());
    data.triangle_count = static_cast<int>(frame.triangles->size());
    data.bvh_node_count = static_cast<int>(frame.shape.bvh_nodes->size());
    data.light_count = static_cast<int>(frame.lights->size());
    data.model_count = static_cast<int>(frame.shape.heads->size());
    data.glow_size = frame.glow ? frame.glow->data.size : ivec2(0);
    data.has_tangents = frame.shape.tangents->empty() ? 0 : 1;
    return data;
}

}  // namespace ramptoon
