// An ES module for three.js, the look as its data, and a page that shows it.
#include <nlohmann/json.hpp>

#include "engines/losses.h"
#include "engines/shader_text.h"

namespace ramptoon {
namespace {

using Data = nlohmann::ordered_json;

Data array_of(vec3 v) { return {v.x, v.y, v.z}; }

Data camera_data(const Kit& kit) {
    const Camera& camera = kit.frame.data.camera;
    float distance = std::max(glm::dot(camera.eye - kit.stage.subject().box.centre(), camera.back), camera.near);
    return {{"position", array_of(camera.eye)},
            {"target", array_of(camera.eye - camera.back * distance)},
            {"up", array_of(camera.up)},
            {"orthographic", camera.orthographic != 0},
            {"height", static_cast<float>(kit.frame.data.size.y) / camera.focal},
            {"far", camera.far}};
}

Data light_data(const Kit& kit, const Light& light) {
    const Camera& camera = kit.frame.data.camera;
    bool follows = light.space == SPACE_CAMERA;
    mat3 turn = follows ? glm::transpose(mat3(camera.right, camera.up, camera.back)) : mat3(1);
    return {{"followsCamera", follows},
            {"direction", array_of(turn * light.direction)},
            {"position", array_of(turn * (light.position - (follows ? camera.eye : vec3(0))))},
            {"color", array_of(light.color)},
            {"intensity", light.intensity}};
}

Data coat_data(const Kit& kit, const Coat& coat, Data& shaders) {
    const Material& material = coat.record;
    auto number_of = [&](const char* entry, Data& uniforms) {
        ShaderText text = shader_text(kit, coat, {entry});
        std::string source;
        for (const Uniform& uniform : text.uniforms) {
            source += fmt::format("uniform {} {};\n", uniform.type, uniform.name);
            uniforms[uniform.name] = uniform.file.empty() ? Data(uniform.numbers)
                                                          : Data{{"file", uniform.file}, {"isColor", uniform.is_color}};
        }
        source += "\n" + text.functions;
        if (std::find(shaders.begin(), shaders.end(), source) == shaders.end()) shaders.push_back(source);
        return std::find(shaders.begin(), shaders.end(), source) - shaders.begin();
    };
    std::set<std::string> nodes;
    for (size_t draw : coat.draws) nodes.insert(kit.scene().nodes[kit.stage.draws()[draw].node].name);
    Data uniforms;
    Data data{{"name", coat.name},
              {"index", material.number},
              {"nodes", nodes},
              {"color", number_of("toon_color", uniforms)},
              {"hull", material.outline_width > 0 ? number_of("toon_hull", uniforms) : NONE},
              {"doubleSided", material.double_sided != 0},
              {"blend", material.alpha_mode == ALPHA_BLEND},
              {"cutoff", std::array{0.0f, material.alpha_cutoff, 0.004f}.at(material.alpha_mode)},
              {"order", material.draw_order - 10000 * material.depth_write},
              {"castShadow", material.cast_shadows != 0},
              {"vertexColors", material.vertex_colors != 0}};
    data["uniforms"] = uniforms;
    return data;
}

}  // namespace

Bundle export_three(const Kit& kit) {
    Bundle bundle;
    add_common_files(kit, bundle);
    bundle.losses = lost_in_engine(kit, {"cast_shadows"});
    if (std::ranges::any_of(kit.actor().head.portions, [](const auto& entry) { return entry.second.size() > 1; }))
        bundle.losses.emplace_back("the face and hair that were told apart within one material");
    vec4 background = kit.frame.data.finish.background;
    Data look{{"camera", camera_data(kit)},
              {"background", background.a > 0 ? array_of(background) : Data()},
              {"shadowLight", kit.shadow_light},
              {"lights", Data::array()},
              {"head", nullptr},
              {"hidden", Data::array()},
              {"materials", Data::array()}};
    for (const Light& light : kit.lights) look["lights"].push_back(light_data(kit, light));
    if (kit.head.radii.x > 0) {
        look["head"] = {{"node", kit.scene().nodes[kit.head_node].name},
                        {"index", kit.head_node},
                        {"centre", array_of(kit.head.centre)},
                        {"axes", {array_of(kit.head.right), array_of(kit.head.up), array_of(kit.head.forward)}}};
    }
    Data shaders = Data::array();
    std::set<std::string> hidden;
    for (const AuthoredMaterial& material : kit.scene().materials) hidden.insert(material.name);
    for (const Coat& coat : kit.coats) {
        look["materials"].push_back(coat_data(kit, coat, shaders));
        hidden.erase(coat.name);
    }
    look["hidden"] = hidden;
    look["shaders"] = shaders;
    bundle.files["look.json"] = look.dump(1, ' ', false, Data::error_handler_t::replace) + "\n";
    bundle.files["model.glb"] = model_glb(kit, false);
    bundle.files["ramptoon.js"] = filled("ramptoon");
    bundle.files["index.html"] = filled("index");
    return bundle;
}

}  // namespace ramptoon
