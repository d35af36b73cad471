#include "engines/kit.h"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "base/text.h"
#include "export/png.h"

namespace ramptoon {
namespace {

int& int_field(Material& material, const Parameter& parameter) {
    return *reinterpret_cast<int*>(reinterpret_cast<char*>(&material) + parameter.offset);
}

}  // namespace

Kit::Kit(const StageData& stage) : stage(stage), frame(stage.frame({.still = true})) {
    if (stage.draws().empty()) fail("there is nothing to export: no part of any model is visible");
    auto first = std::ranges::find(stage.actors(), false, &Actor::is_set);
    model = first == stage.actors().end() ? 0 : static_cast<int>(first - stage.actors().begin());
    pose = actor().performance->at(0).pose;

    std::map<std::pair<const Settings*, int>, size_t> numbers;
    for (size_t i = 0; i < stage.draws().size(); ++i) {
        const Draw& draw = stage.draws()[i];
        Material record = (*frame.palette.materials)[i];
        if (draw.scene != model) continue;
        auto [entry, is_new] = numbers.try_emplace({draw.settings.get(), record.vertex_colors}, coats.size());
        for (const Parameter& parameter : parameters(Table::Material)) {
            if (!is_new || !is_ramp(parameter.kind)) continue;
            const Settings& settings =
                draw.settings->contains(parameter.name) ? *draw.settings : initial_settings(Table::Material);
            const Ramp& ramp =
                stage.look().atlas(parameter.kind).find(*find_value<RampChoice>(settings, parameter.name));
            int row = int_field(record, parameter) = static_cast<int>(std::ranges::find(ramps, ramp) - ramps.begin());
            if (row == std::ssize(ramps)) ramps.push_back(ramp);
        }
        if (is_new) coats.push_back({record, scene().materials[record.number].name, {}});
        coats[entry->second].draws.push_back(i);
        if (head_node == NONE && draw.part == PART_FACE) head_node = draw.node;
    }
    Picture atlas = atlas_picture(ramps, PixelFormat::Float);
    for (float value : atlas.floats()) ramp_gain = std::max(ramp_gain, value);

    lights.assign(frame.lights->begin(),
                  frame.lights->begin() + static_cast<ptrdiff_t>(std::min(frame.lights->size(), MOST_LIGHTS)));
    auto casting = std::ranges::find_if(
        lights, [](const Light& light) { return light.shadows != 0 && light.type == LIGHT_DIRECTIONAL; });
    if (casting != lights.end()) shadow_light = static_cast<int>(casting - lights.begin());

    if (int bone = actor().character.humanoid.node("head"); bone != NONE) head_node = bone;
    head = (*frame.shape.heads)[model];
    if (head_node == NONE || head.radii.x <= 0) return;
    mat4 inward = glm::inverse(pose.world[head_node]);
    head = {transform_point(inward, head.centre),
            mat3(inward) * head.right * head.radii.x,
            mat3(inward) * head.up * head.radii.y,
            mat3(inward) * head.forward * head.radii.z,
            head.radii,
            head.lean};
}

const Map* Kit::map_of(const Coat& coat, const Parameter& parameter) const {
    auto slot = static_cast<int>(numbers_of(coat.record, parameter)[0]);
    return slot == NONE ? nullptr : &(*frame.palette.maps)[coat.record.first_map + slot];
}

std::vector<float> Kit::numbers_of(const Material& material, const Parameter& parameter) {
    const char* field = reinterpret_cast<const char*>(&material) + parameter.offset;
    if (parameter.kind != Kind::Number && parameter.kind != Kind::Color)
        return {static_cast<float>(*reinterpret_cast<const int*>(field))};
    const auto* first = reinterpret_cast<const float*>(field);
    return {first, first + (parameter.kind == Kind::Color ? 3 : 1)};
}

Picture atlas_picture(std::span<const Ramp> ramps, PixelFormat format, float gain) {
    Picture picture(ATLAS_WIDTH, static_cast<int>(ramps.size()), format);
    for (size_t i = 0; i < ATLAS_WIDTH * ramps.size(); ++i) {
        vec4 value = sample(ramps[i / ATLAS_WIDTH], static_cast<float>(i % ATLAS_WIDTH) / (ATLAS_WIDTH - 1)) /
                     vec4(vec3(gain), 1);
        uint32_t bytes = glm::packUnorm4x8(vec4(srgb_from_linear(vec3(value)), value.a));
        if (format == PixelFormat::Float) std::memcpy(&picture.floats()[4 * i], &value, sizeof value);
        if (format == PixelFormat::Bytes) std::memcpy(&picture.bytes()[4 * i], &bytes, sizeof bytes);
    }
    return picture;
}

void add_common_files(const Kit& kit, Bundle& bundle) {
    bundle.files["ramps.png"] = as_text(encode_png(atlas_picture(kit.ramps, PixelFormat::Bytes, kit.ramp_gain)));
    for (const Coat& coat : kit.coats) {
        for (const Parameter& parameter : parameters(Table::Material)) {
            const Map* map = is_map(parameter.kind) ? kit.map_of(coat, parameter) : nullptr;
            if (!map || map->image == NONE || bundle.files.contains(texture_file(map->image))) continue;
            // As plain RGBA, since Godot 3 does not decode a grey image from sRGB.
            const TextureUse& texture = kit.frame.palette.textures[map->image];
            const MipChain& mips = *texture.mips;
            Picture picture(mips.size.x, mips.size.y, PixelFormat::Bytes,
                            texture.is_color ? PixelContent::Color : PixelContent::Data);
            std::memcpy(picture.bytes().data(), &mips.words[mips.words[0]], picture.bytes().size());
            bundle.files[texture_file(map->image)] = as_text(encode_png(picture));
        }
    }
    for (const auto& [term, value] : kit.scene().licence)
        bundle.files["model-licence.txt"] += fmt::format("{}: {}\n", term, value);
}

}  // namespace ramptoon
