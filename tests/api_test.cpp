// What a C++ program relies on: models from memory, bytes out, information, cancelling, and kinds of error.
#include <fmt/core.h>

#include "image/decode.h"
#include "support/figure.h"

namespace ramptoon {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

std::optional<ErrorKind> kind_of(const std::function<void()>& work) try {
    work();
    return std::nullopt;
} catch (const Error& error) {
    return error.kind();
}

Pixels flat_picture(const Model& model) {
    return Pixels(renderer_for(Device::Cpu).render(Stage({model}, flat_look("defaults.unlit = true")), {40, 40}));
}

Bytes green_png() {
    return read_file(write_png("green.png", {1, 1}, [](int, int) { return ivec4(0, 255, 0, 255); }));
}

std::string textured_card(const std::string& uri) {
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(1)), R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    gltf.json["textures"][0]["source"] = 0;
    gltf.json["images"][0]["uri"] = uri;
    return gltf.bytes();
}

/// Gives these files, and notes every name that it is asked for.
struct FilesInMemory {
    std::map<std::string, Bytes> files;
    std::vector<std::string> asked{};

    std::optional<Bytes> operator()(const std::string& name) {
        asked.push_back(name);
        return files.contains(name) ? std::optional(files.at(name)) : std::nullopt;
    }
};

TEST(FromBytes, AModelGetsItsFilesFromTheResolver) {
    FilesInMemory files{{{"maps/my green.png", green_png()}}};
    Model model = Model::from_bytes(as_bytes(textured_card("./maps\\my%20green.png")), "card.glb", std::ref(files));
    EXPECT_THAT(files.asked, ElementsAre("maps/my green.png"));
    EXPECT_THAT(flat_picture(model).at(vec2(0)), IsColor(AXIS_Y));
    EXPECT_THAT(model.files(), IsEmpty());
}

TEST(FromBytes, TheDiskIsNeverReadAndTheResolverIsAskedOnlyForTheModelsOwnFiles) {
    green_png();
    Model model = Model::from_bytes(as_bytes(textured_card("green.png")), scratch("card.glb"));
    EXPECT_THAT(model.warnings(), ElementsAre(HasSubstr("missing texture")));
    for (const char* uri :
         {"../secret.png", "/etc/secret.png", "https://example.invalid/a.png", ".hidden/a.png", "key.pem"}) {
        FilesInMemory files;
        (void)Model::from_bytes(as_bytes(textured_card(uri)), "card.glb", std::ref(files));
        const std::string bare = Path(uri).filename().string();
        const std::vector<std::string> own{"etc/" + bare, bare, "textures/" + bare, "../textures/" + bare};
        const bool may_be_its_texture = bare.ends_with(".png") && !std::string_view(uri).starts_with("https");
        EXPECT_THAT(files.asked, testing::IsSubsetOf(may_be_its_texture ? own : std::vector<std::string>())) << uri;
    }
}

TEST(FromBytes, AnObjGetsItsMaterialsAndTextures) {
    auto bytes_of = [](std::string_view text) { return Bytes(text.begin(), text.end()); };
    FilesInMemory files{{{"card.mtl", bytes_of("newmtl leaf\nmap_Kd green.png\n")}, {"green.png", green_png()}}};
    Model model = Model::from_bytes(
        bytes_of("mtllib card.mtl\r\nusemtl leaf\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"), "card.obj",
        std::ref(files));
    EXPECT_EQ(model.info().format, "OBJ");
    EXPECT_THAT(flat_picture(model).at(vec2(0)), IsColor(AXIS_Y));
}

TEST(FromBytes, AModelIsNotTakenForTheFileOfItsName) {
    Path file = figure().save("figure.glb");
    Stage stage({Model::from_bytes(as_bytes(textured_card("a.png")), file)}, Look::load("blank"));
    Stage both = stage.with_look(Look::load("blank", {"models.other.file=" + in_quotes(file.string())}));
    EXPECT_TRUE(both.models().at(1).is_character());
}

const std::array<float, 12> SQUARE{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
const std::array<uint32_t, 6> TWO_TRIANGLES{0, 1, 2, 0, 2, 3};

TEST(FromArrays, AMeshHasItsAreaColourAndTexture) {
    MeshArrays mesh{.name = "card", .positions = SQUARE, .indices = TWO_TRIANGLES, .base_color = {1, 0.5f, 0, 1}};
    Pixels plain = flat_picture(Model::from_arrays({&mesh, 1}));
    EXPECT_THAT(plain.at(vec2(0)), IsColor(vec3(1, 0.5f, 0)));
    EXPECT_NEAR(plain.sum().a * plain.pixel_size() * plain.pixel_size(), 4, 0.01);

    const Bytes png = green_png();
    const std::array<float, 8> uvs{};
    mesh.uvs = uvs;
    mesh.texture = png;
    Model model = Model::from_arrays({&mesh, 1});
    EXPECT_THAT(flat_picture(model).at(vec2(0)), IsColor(vec3(0, 0.5f, 0)));
    EXPECT_THAT(model.info().materials, ElementsAre(Field(&ModelInfo::Material::name, "card")));
}

TEST(FromArrays, ArraysThatDoNotAgreeAreRefused) {
    auto error_for = [](const MeshArrays& mesh) { return error_of([&] { Model::from_arrays({&mesh, 1}); }); };
    const std::array<uint32_t, 3> past_the_end{0, 1, 4};
    const std::array<float, 9> not_a_number{0, 0, 0, 1, 0, 0, 0, NAN, 0};
    EXPECT_THAT(error_for({.positions = SQUARE}), HasSubstr("4 corners do not make whole triangles"));
    EXPECT_THAT(error_for({.positions = SQUARE, .indices = past_the_end}), HasSubstr("names vertex 4"));
    EXPECT_THAT(error_for({.positions = SQUARE, .indices = TWO_TRIANGLES, .uvs = SQUARE}),
                HasSubstr("uvs has 12 numbers"));
    EXPECT_THAT(error_for({.positions = std::span(SQUARE).first(10)}), HasSubstr("positions has 10 numbers"));
    EXPECT_THAT(error_for({.positions = not_a_number}), HasSubstr("not a number"));
}

TEST(Encoding, GivesThePicturesPixelsInEachFormat) {
    Stage stage({ball()}, flat_look("lights.key = {}\noutput.background = '#336699'"));
    auto decoded = [](const Picture& picture, ImageFormat format) {
        return Pixels(write_scratch("encoded", as_text(encode(picture, format))));
    };
    Picture bytes = renderer_for(Device::Cpu).render(stage, {30, 20});
    Picture floats = renderer_for(Device::Cpu).render(stage, {30, 20, PixelFormat::Float});
    EXPECT_EQ(differing(decoded(bytes, ImageFormat::Png), Pixels(bytes), 0.01f), 0);
    EXPECT_EQ(differing(decoded(bytes, ImageFormat::Webp), Pixels(bytes), 0.01f), 0);
    EXPECT_EQ(differing(decoded(floats, ImageFormat::Exr), Pixels(floats), 0.5f), 0);  // it is read as half floats
    // JPEG rings at edges, and keeps each block's mean.
    EXPECT_LT(levels_apart(decoded(bytes, ImageFormat::Jpeg).sum() / 600.0f, Pixels(bytes).sum() / 600.0f), 1);
    EXPECT_EQ(kind_of([] { encode(Picture(1, 1, PixelFormat::Float), ImageFormat::Png); }), ErrorKind::InvalidInput);
    EXPECT_EQ(kind_of([] { encode({}, ImageFormat::Png); }), ErrorKind::InvalidInput);
}

TEST(Information, IsThereAsData) {
    ModelInfo info = figure().load().info();
    EXPECT_TRUE(info.is_character);
    EXPECT_EQ(info.facing, "+Z");
    EXPECT_EQ(info.humanoid.at("leftHand"), "mixamorig:LeftHand");
    EXPECT_EQ(info.meshes.size(), 16);
    EXPECT_EQ(info.triangles, Stage({figure().load()}, Look::load("blank")).triangles());
    EXPECT_EQ(version(),
              fmt::format("{}.{}.{}", RAMPTOON_VERSION_MAJOR, RAMPTOON_VERSION_MINOR, RAMPTOON_VERSION_PATCH));
}

TEST(Errors, HaveKinds) {
    Stage stage({Model::load(figure().save("figure.glb"))}, Look::load("blank"));
    EXPECT_EQ(kind_of([] { Model::load(scratch("missing.glb")); }), ErrorKind::CannotRead);
    EXPECT_EQ(kind_of([] { Look::load("missing.toml"); }), ErrorKind::CannotRead);
    EXPECT_EQ(kind_of([] { Model::from_bytes(as_bytes("{\"asset\": ")); }), ErrorKind::InvalidInput);
    EXPECT_EQ(kind_of([] { Look::load("anime", {"camera.yaw=left"}); }), ErrorKind::InvalidInput);
    EXPECT_EQ(kind_of([] { Model::from_bytes(as_bytes("BLENDER-v300")); }), ErrorKind::Unsupported);
    EXPECT_EQ(kind_of([&] { renderer_for(Device::Cpu).render(stage, {20000, 1}); }), ErrorKind::OverLimit);
    EXPECT_EQ(kind_of([] { save_text("", scratch("figure.glb") / "inside.txt"); }), ErrorKind::CannotWrite);
    EXPECT_EQ(kind_of([&] { stage.refuse_if_input(scratch("figure.glb")); }), ErrorKind::WouldOverwrite);
}

TEST(Cancelling, StopsALoadPartWay) {
    GltfBuilder gltf;
    for (int i = 0; i < 3; ++i) {
        gltf.add_object(quad(vec3(0), vec2(1)),
                        fmt::format(R"({{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": {}}}}}}})", i));
        gltf.json["textures"][i]["source"] = i;
        gltf.json["images"][i]["uri"] = fmt::format("{}.png", i);
    }
    std::stop_source source;
    int asked = 0;
    auto resolver = [&](const std::string&) {
        ++asked;
        source.request_stop();
        return green_png();
    };
    EXPECT_EQ(kind_of([&] { Model::from_bytes(as_bytes(gltf.bytes()), "cards.glb", resolver, source.get_token()); }),
              ErrorKind::Cancelled);
    EXPECT_EQ(asked, 1);
    EXPECT_EQ(kind_of([&] { Stage({ball()}, Look::load(), source.get_token()); }), ErrorKind::Cancelled);
}

TEST_P(Drawing, ACancelledSequenceLeavesTheRendererReady) {
    Stage stage({model_of({{"box", cube(vec3(0), 1)}})}, Look::load());
    std::vector<View> views;
    for (float orbit : {0.0f, 0.1f, 0.2f}) views.push_back({.width = 24, .height = 24, .orbit = orbit});
    Renderer& renderer = renderer_for(GetParam());
    const Pixels last(renderer.render(stage, views[2]));
    std::stop_source source;
    int delivered = 0;
    auto stop_at_first = [&](size_t, const Picture&) { delivered += source.request_stop() ? 1 : 100; };
    EXPECT_EQ(kind_of([&] { renderer.render(stage, views, stop_at_first, source.get_token()); }), ErrorKind::Cancelled);
    EXPECT_EQ(delivered, 1);
    EXPECT_EQ(differing(Pixels(renderer.render(stage, views[2])), last, 0), 0);

    Job job{.output = scratch("{frame}.png"), .view = {8, 8}, .frames = 3, .stop = source.get_token()};
    EXPECT_TRUE(run_job(renderer, stage, job).cancelled);
    EXPECT_FALSE(std::filesystem::exists(scratch("0000.png")));
}

TEST(Timings, NameEachStepOfALoadAndAFrame) {
    auto names_of = [](const Timings& timings) {
        std::vector<std::string> names;
        for (const Timing& step : timings) names.push_back(step.name);
        return names;
    };
    Stage stage({figure().load()}, Look::load("anime", {"models.*.turn={keys=[[0, 0], [1, 90]]}"}));
    EXPECT_THAT(names_of(stage.timings()),
                testing::IsSupersetOf({"read", "parse", "character", "textures", "topology", "bvh"}));
    Renderer renderer(Device::Cpu);
    renderer.render(stage, {64, 64});
    EXPECT_THAT(
        names_of(renderer.last_work().cpu_steps),
        testing::IsSupersetOf({"animate", "skin", "refit_bvh", "project", "bin", "raster", "shade", "resolve"}));
}

}  // namespace
}  // namespace ramptoon
