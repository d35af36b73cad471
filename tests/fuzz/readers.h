// Each reader, driven as far as a picture. Whatever the bytes, they must give that or an Error.
#pragma once

#include <ramptoon/ramptoon.h>

#include "../support/samples.h"
#include "core/deflate.h"
#include "files/file_kinds.h"
#include "formats/readers.h"
#include "stage/stage.h"

namespace ramptoon {

inline void draw_small(const Stage& stage) {
    static Renderer renderer(Device::Cpu);
    renderer.render(stage, {.width = 12, .height = 10, .time = 0.3});
}

inline Model model_in(std::string_view bytes, const Path& name, Resolver resolver) {
    return Model(std::make_shared<const AnalysedModel>(
        std::make_shared<const Asset>(read_asset({name, {bytes.begin(), bytes.end()}, std::move(resolver)}))));
}

/// On a model that takes MMD's motions as they are, or on one that they must be retargeted to.
inline void try_motion(const Model& motion, bool on_mmd) {
    static const Model DANCER = model_in(sample_files().at("dancer.pmx"), "dancer.pmx", Resolver(FileResolver()));
    static const Model FIGURE = model_in(sample_files().at("step.bvh"), "step.bvh", Resolver(FileResolver()));
    const std::shared_ptr<const Asset>& asset = motion.data()->shared_asset();
    CastMember member{(on_mmd ? DANCER : FIGURE).data()};
    member.choreography = {{{ModelKey::springs, 0}}, {}, clip_of(asset, asset->clips.front())};
    static const auto LOOK = Stage({}, Look::load("authored")).data().shared_look();
    (void)StageData({{member}, 1, asset->cameras.empty() ? nullptr : asset}, LOOK)
        .frame({.width = 12, .height = 10, .time = 0.3});
}

inline void try_loaded(const Model& model, size_t variant) {
    static const Look ANIME = Look::load("anime");
    static const Look AUTHORED = Look::load("authored");
    (void)model.describe();
    const Asset& asset = model.data()->asset();
    const bool is_short = !asset.clips.empty() && asset.clips[0].duration < 10;
    if (is_short && asset.meshes.empty()) return try_motion(model, variant % 2 == 0);
    std::vector<std::string> overrides{"models.*.look_at=[1, 1, 1]"};
    if (is_short) overrides.emplace_back("models.*.clip=0");
    if (!asset.rig.bodies.empty()) overrides.emplace_back("models.*.turn={keys=[[0, 0], [0.1, 30]]}");
    if (const std::vector<Expression>& expressions = asset.rig.expressions; !expressions.empty())
        overrides.push_back("models.*.expressions." + in_quotes(expressions[variant % expressions.size()].name) + "=1");
    draw_small(Stage({model}, (variant % 2 == 0 ? ANIME : AUTHORED).with(overrides)));
}

inline void try_model(std::string_view bytes, const Path& folder) {
    try_loaded(model_in(bytes, "model.gltf", Resolver(folder)), bytes.size());
}

/// As a file with that extension. An image is tried as a texture, and an MTL with its OBJ.
inline void try_as(const std::string& extension, std::string_view bytes) {
    const bool is_model =
        extension == ".zip" || is_named_as_a_model("a" + extension) || is_named_as_a_motion("a" + extension);
    if (!is_model && extension != ".mtl") return void(Image("", {bytes.begin(), bytes.end()}).mips(true));
    auto fetch = [&](const std::string& name) {
        const std::string_view file = !name.ends_with(".mtl") ? std::string_view(sample_files().at("two.tga"))
                                      : is_model              ? std::string_view(sample_files().at("card.mtl"))
                                                              : bytes;
        return Bytes(file.begin(), file.end());
    };
    try_loaded(model_in(is_model ? bytes : sample_files().at("card.obj"), is_model ? "model" + extension : "card.obj",
                        Resolver(fetch)),
               checksum_of(as_bytes(bytes)));
}

inline void try_look(std::string_view bytes, const Path& folder) {
    static const std::array<float, 9> CORNERS{0, 0, 0, 1, 0, 0, 0, 1, 0};
    static const Model CARD = Model::from_arrays(std::array{MeshArrays{.positions = CORNERS}});
    (void)LookText(std::string(bytes)).with({"materials", "*", "ao"}, "1").without({"lights"}).moved(folder, "");
    Look look = Look::parse(bytes, folder / "look.toml");
    Stage stage({CARD}, look);
    (void)materials_of(stage, look);
    draw_small(stage);
}

/// Tries it as each kind of ramp file. What is read must also be a valid look.
inline void try_ramps(std::string_view bytes, const Path& folder) {
    for (const char* name : {"ramp.csv", "ramp.json", "ramp.tres", "ramp.png"}) {
        std::string text = "base = 'blank'\n[diffuse_ramps.read]\n";
        try {
            std::filesystem::remove(folder / name);
            save_text(bytes, folder / name);
            for (const auto& [key, value] : import_ramps(folder / name).front().as_toml())
                text += key + " = " + value + "\n";
        } catch (const Error&) {
            continue;
        }
        try {
            (void)Look::parse(text);
        } catch (const Error& error) {
            throw std::logic_error(error.what());
        }
    }
}

}  // namespace ramptoon
