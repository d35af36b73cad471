// VRM's expressions and gaze, in both versions.
#include <algorithm>

#include "base/text.h"
#include "import/gltf.h"

namespace ramptoon {
namespace {

const std::map<std::string, std::string> COLOR_PARAMETERS{
    {"color", "base_color"},         {"emissionColor", "emission"},     {"shadeColor", "shadow_color"},
    {"matcapColor", "matcap_color"}, {"rimColor", "fresnel_color"},     {"outlineColor", "outline_color"},
    {"_Color", "base_color"},        {"_EmissionColor", "emission"},    {"_ShadeColor", "shadow_color"},
    {"_RimColor", "fresnel_color"},  {"_OutlineColor", "outline_color"}};

/// A bind whose target is missing is skipped.
void add_morph(Expression& expression, const Scene& scene, int64_t node, int64_t target, float weight) {
    if (node < 0 || node >= std::ssize(scene.nodes) || target < 0 || target >= std::ssize(scene.nodes[node].weights))
        return;
    expression.morphs.push_back({static_cast<int>(node), static_cast<int>(target), weight});
}

Expression read_expression(const std::string& name, const Json& json, const Scene& scene) {
    Expression expression{name, json["isBinary"].flag(false)};
    for (size_t i = 0; const char* key : {"overrideMouth", "overrideBlink", "overrideLookAt"}) {
        std::string mode = json[key].text();
        expression.overrides.at(i++) = mode == "blend"   ? Expression::Override::Blend
                                       : mode == "block" ? Expression::Override::Block
                                                         : Expression::Override::None;
    }
    for (const Json& bind : json["morphTargetBinds"].items()) {
        add_morph(expression, scene, bind["node"].integer(NONE), bind["index"].integer(NONE), bind["weight"].number(0));
    }
    for (const Json& bind : json["materialColorBinds"].items()) {
        auto parameter = COLOR_PARAMETERS.find(bind["type"].text());
        if (parameter == COLOR_PARAMETERS.end()) continue;
        vec4 target(bind["targetValue"].vector(vec3(0)), bind["targetValue"].at(3).number(1));
        int material = bind["material"].index(scene.materials.size());
        if (parameter->second == "emission") target *= scene.materials[material].emission_strength;
        expression.colors.push_back({material, parameter->second, target});
    }
    for (const Json& bind : json["textureTransformBinds"].items()) {
        expression.uvs.push_back({bind["material"].index(scene.materials.size()),
                                  {bind["scale"].vector(vec2(1)), bind["offset"].vector(vec2(0))}});
    }
    return expression;
}

std::string modern_name(const Json& group) {
    static const std::map<std::string, std::string> PRESETS{{"joy", "happy"},
                                                            {"angry", "angry"},
                                                            {"sorrow", "sad"},
                                                            {"fun", "relaxed"},
                                                            {"surprised", "surprised"},
                                                            {"a", "aa"},
                                                            {"i", "ih"},
                                                            {"u", "ou"},
                                                            {"e", "ee"},
                                                            {"o", "oh"},
                                                            {"blink", "blink"},
                                                            {"blink_l", "blinkLeft"},
                                                            {"blink_r", "blinkRight"},
                                                            {"lookup", "lookUp"},
                                                            {"lookdown", "lookDown"},
                                                            {"lookleft", "lookLeft"},
                                                            {"lookright", "lookRight"},
                                                            {"neutral", "neutral"}};
    for (const char* key : {"presetName", "name"}) {
        if (auto found = PRESETS.find(lower_case(group[key].text())); found != PRESETS.end()) return found->second;
    }
    return group["name"].text();
}

Expression read_legacy_expression(const Json& group, const Scene& scene) {
    Expression expression{modern_name(group), group["isBinary"].flag(false)};
    for (const Json& bind : group["binds"].items()) {
        int64_t mesh = bind["mesh"].integer(NONE);
        for (int node = 0; node < std::ssize(scene.nodes); ++node) {
            if (scene.nodes[node].mesh == mesh)
                add_morph(expression, scene, node, bind["index"].integer(NONE), bind["weight"].number(0) / 100);
        }
    }
    for (const Json& bind : group["materialValues"].items()) {
        auto found = std::ranges::find(scene.materials, bind["materialName"].text(), &AuthoredMaterial::name);
        if (found == scene.materials.end() || bind["targetValue"].size() < 4) continue;
        auto material = static_cast<int>(found - scene.materials.begin());
        std::string property = bind["propertyName"].text();
        vec4 value = bind["targetValue"].vector(vec4(0));
        if (COLOR_PARAMETERS.contains(property)) {
            if (property != "_EmissionColor") value = {linear_from_srgb(vec3(value)), value.a};
            expression.colors.push_back({material, COLOR_PARAMETERS.at(property), value});
        } else if (property.starts_with("_MainTex_ST")) {
            expression.uvs.push_back({material,
                                      {value.x, value.y, value.z, 1 - value.y - value.w},
                                      vec2(property != "_MainTex_ST_T", property != "_MainTex_ST_S")});
        }
    }
    return expression;
}

}  // namespace

vec3 unity_vector(const Json& json) { return {json["x"].number(0), json["y"].number(0), -json["z"].number(0)}; }

void read_vrm_face(const GltfFile& file, Scene& scene) {
    Rig& rig = scene.rig;
    Json vrm = file.extension("VRMC_vrm");
    Json legacy = vrm ? Json() : file.extension("VRM");
    for (const char* group : {"preset", "custom"}) {
        for (const auto& [name, json] : vrm["expressions"][group].members())
            rig.expressions.push_back(read_expression(name, json, scene));
        for (const auto& [name, json] : file.extension("VRMC_vrm_animation")["expressions"][group].members()) {
            rig.expression_nodes.emplace_back(name, json["node"].index(scene.nodes.size()));
        }
    }
    for (const Json& group : legacy["blendShapeMaster"]["blendShapeGroups"].items())
        rig.expressions.push_back(read_legacy_expression(group, scene));
    rig.gaze_node = file.extension("VRMC_vrm_animation")["lookAt"]["node"].optional_index(scene.nodes.size());

    Json gaze = vrm ? vrm["lookAt"] : legacy["firstPerson"];
    rig.gaze.by_bones = gaze["type"].text() != "expression" && gaze["lookAtTypeName"].text() != "BlendShape";
    rig.gaze.offset = vrm ? gaze["offsetFromHeadBone"].vector(vec3(0)) : unity_vector(gaze["firstPersonBoneOffset"]);
    for (size_t i = 0; const std::string side : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"}) {
        Json range = gaze[(vrm ? "rangeMap" : "lookAt") + side];
        rig.gaze.ranges.at(i++) = {range[vrm ? "inputMaxValue" : "xRange"].number(90),
                                   range[vrm ? "outputScale" : "yRange"].number(rig.gaze.by_bones ? 10 : 1)};
    }
}

}  // namespace ramptoon
