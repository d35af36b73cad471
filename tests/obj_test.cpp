// OBJ and its materials.
#include "core/text.h"
#include "support/binary.h"
#include "support/posed.h"

namespace ramptoon {
namespace {

const std::string OBJ_SQUARE =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

TEST(Obj, FindsItsTextureFromAWindowsPathInAnotherCase) {
    write_png("Textures/顔.png", {1, 1}, [](int, int) { return ivec4(255, 0, 0, 255); });
    write_scratch("card.mtl", "newmtl face\r\nmap_Kd C:\\Users\\me\\textures\\顔.PNG\r\n");
    Path file = write_scratch("Card.OBJ",
                              "mtllib card.mtl\nusemtl face\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    Pixels picture = drawn_unlit(Model::load(file));
    EXPECT_THAT(picture.at({0, 0}), IsColor(vec3(1, 0, 0)));
}

TEST(Obj, TakesATgaTexture) {
    write_scratch("green.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\xff\0", 21));
    write_scratch("CARD.mtl", "newmtl face\nmap_Kd green.tga\n");
    Path file = write_scratch("card.obj", "mtllib card.mtl\nusemtl face\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    Pixels picture = drawn_unlit(Model::load(file));
    EXPECT_THAT(picture.at({0, 0}), IsColor(vec3(0, 1, 0)));
}

TEST(Obj, TakesItsAlphaFromAMaskOfItsOwn) {
    write_png("red.png", {1, 1}, [](int, int) { return ivec4(255, 0, 0, 255); });
    write_png("mask.png", {8, 8}, [](int x, int) { return ivec4(ivec3(x < 4 ? 0 : 255), 255); });
    write_scratch("card.mtl", "newmtl leaf\nmap_Kd red.png\nmap_d mask.png\n");
    Path file = write_scratch(
        "card.obj",
        "mtllib card.mtl\nusemtl leaf\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 3/3\n");
    Pixels picture = drawn_unlit(Model::load(file));
    EXPECT_THAT(picture.at({0.4, -0.6}), IsColor(vec3(1, 0, 0)));
    EXPECT_EQ(picture.at({-0.4, -0.6}).a, 0);
}

TEST(Obj, WithoutFacesIsAnErrorAndWithoutItsMaterialsAWarning) {
    const std::string cut_short = "mtllib gone.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n";
    for (const std::string& text : {cut_short, std::string("This is a letter, and not a model at all.\n")})
        EXPECT_THAT(error_of([&] { Model::load(write_scratch("a.obj", text)); }), HasSubstr("a.obj: damaged"));
    EXPECT_THAT(Model::load(write_scratch("b.obj", cut_short + "f 1 2 3\n")).warnings(),
                testing::ElementsAre(HasSubstr("gone.mtl")));
}

TEST(Obj, IsTheSameAsWindowsAndJapaneseProgramsSaveIt) {
    write_flat_png("赤 い.png", {255, 0, 0, 255});
    const std::string materials = "newmtl my paint\nMAP_KD 赤 い.png\n";
    const std::string model = "mtllib my card.mtl\nusemtl my paint\n" + OBJ_SQUARE;
    for (const auto& saved : std::vector<std::function<std::string(const std::string&)>>{
             [](const std::string& text) { return "\xef\xbb\xbf" + text; },
             [](const std::string& text) { return replace_all(text, "\n", " \r\n"); },
             [](const std::string& text) { return replace_all(text, "\n", "\r"); },
             [](const std::string& text) { return "# 3. M\xe4rz\n" + text; },
             [](const std::string& text) { return replace_all(text, "my paint", "\"my paint\""); },
             [](const std::string& text) { return replace_all(text, "2/2 ", "2/2 \\\r\n"); },
             [](const std::string& text) { return in_encoding("CP932", text); }}) {
        write_scratch("my card.mtl", saved(materials));
        const Model card = model_named("card.obj", saved(model));
        EXPECT_EQ(card.info().materials.at(0).name, "my paint");
        EXPECT_THAT(drawn_unlit(card).at({0, 0}), IsColor(AXIS_X));
    }
    EXPECT_THAT(error_of([&] { model_named("card.obj", "\xff\xfe" + in_encoding("UTF-16LE", model)); }),
                HasSubstr("UTF-16"));
}

TEST(Obj, PlacesItsTextureAndTakesAlphaFromIt) {
    write_png("t.png", {16, 16}, [](int x, int y) { return x < 8 && y >= 8 ? ivec4(0, 255, 0, 255) : ivec4(0); });
    write_scratch("m.mtl", "newmtl m\nmap_Kd -s 0.5 1 1 -o 0 0.5 0 t.png\n");
    const Pixels picture = drawn_unlit(model_named("m.obj", "mtllib m.mtl\nusemtl m\n" + OBJ_SQUARE));
    EXPECT_THAT(picture.at({0.6, 0.5}), IsColor(AXIS_Y));
    EXPECT_EQ(picture.at({0.6, -0.5}).a, 0);
}

TEST(Obj, FillsAConcavePolygonOfAnySizeExactly) {
    for (int points : {4, 200}) {  // of a star; the second has more corners than fit in a byte
        std::string text;
        std::string face = "f";
        for (int i = 0; i < 2 * points; ++i) {
            const float angle = TAU * static_cast<float>(i) / static_cast<float>(2 * points);
            const float radius = i % 2 == 0 ? 1 : 0.3f;
            text += fmt::format("v {} {} 0\n", radius * std::cos(angle), radius * std::sin(angle));
            face += fmt::format(" {}", i + 1);
        }
        const Posed star(model_named("star.obj", text + face));
        const Submesh& submesh = star.asset().meshes.at(0).submeshes.at(0);
        float area = 0;
        for (ivec3 triangle : submesh.triangles) area += glm::length(area_normal(submesh.positions, triangle)) / 2;
        EXPECT_NEAR(area, static_cast<float>(points) * 0.3f * std::sin(TAU / 2 / static_cast<float>(points)), 1e-3)
            << points;
    }
}

TEST(Obj, ShowsVertexColoursAndRefusesAFaceWithNoVertex) {
    EXPECT_THAT(
        drawn_unlit(model_named("a.obj", "v -1 -1 0 0 0 1\nv 1 -1 0 0 0 1\nv 0 1 0 0 0 1\nf 1 2 3\n")).at({0, 0}),
        IsColor(AXIS_Z));
    EXPECT_THAT(error_of([] { model_named("b.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n"); }), HasSubstr("past the 2"));
}

}  // namespace
}  // namespace ramptoon
