// Models as they come from the web: in zips, with their textures somewhere else and in older formats.
#include "core/deflate.h"
#include "image/decode.h"
#include "support/binary.h"
#include "support/gltf_builder.h"
#include "support/mmd_builder.h"
#include "support/posed.h"
#include "support/program.h"
#include "support/samples.h"

namespace ramptoon {
namespace {

const std::string CARD_OBJ = "mtllib m.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0.25 0.5\nf 1/1 2/1 3/1\n";

/// Without the seal of a picture that ramptoon drew.
std::string painted_png(ivec4 color) {
    std::string file = read_text(write_flat_png("made/made.png", color));
    return file.substr(0, file.find("Checksum") - 8) + file.substr(file.size() - 12);
}

std::vector<uint32_t> texels_of(const std::string& file) {
    std::vector<uint32_t> texels;
    decode_image(as_bytes(file), [&](ivec2 size) {
        texels.resize(size_t{1} * size.x * size.y);
        return texels.data();
    });
    return texels;
}

std::string pmx_naming(const std::string& texture) {
    PmxBuilder pmx;
    pmx.add_square(vec3(0), 10, PmxBuilder::on_bone(pmx.add_bone("root", vec3(0), NONE)), {.texture = texture});
    return pmx.bytes();
}

TEST(Textures, AreFoundAlikeForEveryFormat) {
    const std::string red = painted_png({255, 0, 0, 255});
    const std::vector<std::pair<std::string, std::string>> cases{{"skin.png", "model/Textures/Body/skin.png"},
                                                                 {"C:\\Users\\me\\SKIN.PNG", "model/skin.png"},
                                                                 {"skin.tga", "textures/skin.tga.png"},
                                                                 {"my skin.psd", "textures/my_skin.png"},
                                                                 {"tex\\ガラス.png", "model/TEX/カ\u3099ラス.png"},
                                                                 {"Ärmel.png", "model/ärmel.png"}};
    for (size_t i = 0; const auto& [named, saved] : cases) {
        const std::string folder = fmt::format("{}/", i++);
        write_scratch(folder + saved, red);
        write_scratch(folder + "model/m.mtl", "newmtl m\nmap_Kd " + named);
        GltfBuilder gltf;
        gltf.add_texture(named);
        gltf.add_object(quad(vec3(0), vec2(1)), R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
        for (const Path& file :
             {write_scratch(folder + "model/m.obj", CARD_OBJ), write_scratch(folder + "model/m.pmx", pmx_naming(named)),
              gltf.save(folder + "model/m.glb")})
            EXPECT_THAT(drawn_unlit(Model::load(file)).at({0, 0}), IsColor(AXIS_X)) << named << " in " << file;
    }
}

TEST(Textures, TheClosestMatchWinsAndNeverAnotherModelsOrAPictureOfThisOne) {
    auto warnings_for = [](const std::string& texture) { return model_named("m.pmx", pmx_naming(texture)).warnings(); };
    write_scratch("day/skin.png", painted_png({255, 0, 0, 255}));
    write_scratch("night/skin.png", painted_png({0, 0, 255, 255}));
    EXPECT_THAT(drawn_unlit(model_named("m.pmx", pmx_naming("D:\\night\\skin.png"))).at({0, 0}), IsColor(AXIS_Z));
    EXPECT_THAT(warnings_for("skin.png"),
                testing::ElementsAre(HasSubstr("may be \"day/skin.png\" or \"night/skin.png\"")));

    write_scratch("other/other.obj", CARD_OBJ);
    write_scratch("other/tex/hair.png", painted_png(ivec4(255)));
    EXPECT_THAT(warnings_for("hair.png"), testing::ElementsAre(HasSubstr("missing texture")));
    write_flat_png("m.png", ivec4(255));
    EXPECT_THAT(warnings_for("m.tga"), testing::ElementsAre(HasSubstr("missing texture")));
}

TEST(Textures, ATiffIsSaidToBeOneUntilAPngIsSavedFromIt) {
    write_scratch("Textures/skin.tif", std::string("II*\0\x08\0\0\0", 8));
    const Path file = write_scratch("Models/m.pmx", pmx_naming("W:\\art\\skin.tif"));
    EXPECT_THAT(Stage({Model::load(file)}, Look::load("anime")).warnings(),
                testing::Contains(HasSubstr("a TIFF image")));
    write_scratch("Textures/skin.png", painted_png({255, 0, 0, 255}));
    EXPECT_THAT(drawn_unlit(Model::load(file)).at({0, 0}), IsColor(AXIS_X));
}

TEST(Textures, MayBeTgaBmpOrDds) {
    auto texels = [](const std::string& file) { return decode_float_image(as_bytes(file)).pixels; };
    for (const std::string& file : {two_pixel_tga(), two_pixel_bmp()}) {
        EXPECT_THAT(texels(file), testing::ElementsAre(vec4(1, 0, 0, 1), testing::Truly([](vec4 t) {
                                                           return vec3(t) == AXIS_Y && std::abs(t.a - 0.5) < 0.01;
                                                       })));
        EXPECT_THAT(error_of([&] { texels(file.substr(0, file.size() - 3)); }), HasSubstr("truncated"));
    }
    for (const std::string code : {"DXT1", "DXT3", "DXT5"}) {
        const std::vector<vec4> block = texels(block_dds(code));
        EXPECT_EQ(vec3(block.at(3)), AXIS_X);
        EXPECT_EQ(vec3(block.at(4)), AXIS_Z);
        EXPECT_NEAR(block.at(4).a, code == "DXT1" ? 1 : 0x88 / 255.0, 1e-3) << code;
    }
    write_scratch("a.dds", block_dds("DXT1"));
    const Stage stage({model_of({{"card", quad(vec3(0), vec2(1))}})},
                      flat_look("materials.card = {unlit = true, base_texture = 'a.dds'}"));
    EXPECT_THAT(Pixels(renderer_for(Device::Cpu).render(stage, {40, 40})).at({0, 0}), IsColor(AXIS_Z));
}

TEST(Textures, APsdLosesItsWhiteMatteOnlyWhereItsLayersAreTransparent) {
    EXPECT_THAT(texels_of(packed_psd(false)), testing::ElementsAre(0x6600c8ff, 0x6600ffff));
    // No colour over white can be as dark as its blue, which must not wrap round.
    EXPECT_THAT(texels_of(packed_psd(true)), testing::ElementsAre(0x660075ff, 0x6600ffff));
}

TEST(Textures, APsdThatHoldsABlankForItsMergedPictureIsRefused) {
    auto saved_with = [](char has_merged_picture) {
        const std::string resources(
            "\0\0\0\x12"
            "8BIM\x04\x21\0\0\0\0\0\5\0\0\0\1",
            20);
        return packed_psd(false).replace(30, 4, resources + has_merged_picture + '\0');
    };
    EXPECT_EQ(texels_of(saved_with(1)), texels_of(packed_psd(false)));
    EXPECT_THAT([&] { texels_of(saved_with(0)); }, testing::ThrowsMessage<Error>(HasSubstr("only its layers")));
}

TEST(Textures, InBc7DecodeAsASecondReaderHasThem) {
    const std::vector<uint32_t> pixels = texels_of(bc7_dds(4096));
    constexpr uint32_t FROM_PILLOW = 0x1303a042;  // the CRC-32 of its RGBA bytes for the same file
    EXPECT_EQ(checksum_of({reinterpret_cast<const uint8_t*>(pixels.data()), 4 * pixels.size()}), FROM_PILLOW);
}

TEST(Textures, AColourThatABmpsPaletteLacksIsBlack) {
    Binary bmp;
    bmp.text("BM").add(314, 0, 58, 40, 256, 1, uint16_t{1}, uint16_t{8}).text("", 24).add(0);
    for (int index = 0; index < 256; ++index) bmp.add(static_cast<uint8_t>(index));
    EXPECT_THAT(decode_float_image(as_bytes(bmp.bytes)).pixels, testing::Each(vec4(0, 0, 0, 1)));
}

TEST(Textures, AreFoundHoweverManyUploadsLieBesideTheModels) {
    write_scratch("mine/textures/skin.png", painted_png({255, 0, 0, 255}));
    for (int i = 0; i < 20'001; ++i)
        std::filesystem::create_hard_link(scratch("made/made.png"), scratch(std::to_string(i)));
    EXPECT_THAT(drawn_unlit(model_named("mine/a.pmx", pmx_naming("C:\\x\\skin.png"))).at({0, 0}), IsColor(AXIS_X));
}

TEST(Textures, AlphaThatIsOnlyGlossLeavesAModelSolid) {
    auto mode_for = [](const std::function<int(int)>& alpha) {
        write_png("a.png", {64, 8}, [&](int x, int) { return ivec4(255, 255, 255, alpha(x)); });
        return Stage({model_named("m.pmx", pmx_naming("a.png"))}, Look::load("blank"))
            .data()
            .frame({8, 8})
            .material_table.materials->at(0)
            .alpha_mode;
    };
    EXPECT_EQ(mode_for([](int) { return 255; }), ALPHA_OPAQUE);
    EXPECT_EQ(mode_for([](int x) { return 60 + 2 * x; }), ALPHA_OPAQUE);
    EXPECT_EQ(mode_for([](int x) { return x < 30 ? 0 : x == 30 ? 128 : 255; }), ALPHA_MASK);
    EXPECT_EQ(mode_for([](int x) { return 2 * x; }), ALPHA_BLEND);
    EXPECT_EQ(mode_for([](int) { return 128; }), ALPHA_BLEND);
}

TEST(Zips, OpenAsTheyCameFromJapanMacOsOrSketchfab) {
    const std::string red = painted_png({255, 0, 0, 255});
    const std::string model = pmx_naming("テクスチャ\\表.png");
    auto japanese = [](const char* name) { return in_encoding("CP932", name); };
    for (const std::string& zip :
         {zip_of({{japanese("ミク\\ミク.pmx"), model},
                  {japanese("ミク\\テクスチャ\\表.png"), red},
                  {"readme.txt", "hello"}}),
          zip_of({{"ミク.pmx", model}, {"__MACOSX/._ミク.pmx", "fork"}, {"テクスチャ/表.png", red}}),
          zip_of({{"source/a.zip", zip_of({{"deep/er/a.pmx", model}})}, {"textures/表.png", red}})}) {
        EXPECT_THAT(drawn_unlit(model_named("download.zip", zip)).at({0, 0}), IsColor(AXIS_X));
        EXPECT_THAT(drawn_unlit(Model::from_bytes(as_bytes(zip))).at({0, 0}), IsColor(AXIS_X));
    }
}

TEST(Zips, SayThatNamesInAnotherEncodingMayBeWhyATextureIsMissing) {
    const std::string zip =
        zip_of({{"a.pmx", pmx_naming("头发.png")}, {in_encoding("GBK", "头发.png"), painted_png(ivec4(255))}});
    EXPECT_THAT(model_named("a.zip", zip).warnings(), testing::Contains(HasSubstr("read as Shift JIS")));
}

TEST(Zips, ListSeveralModelsAndGiveOneByName) {
    const std::string zip = zip_of({{"a/hero.pmx", pmx_dancer().bytes()},
                                    {"b/card.obj", CARD_OBJ},
                                    {"b/m.mtl", "newmtl m\nKd 1 0 0"},
                                    {"step.vmd", sample_files().at("step.vmd")}});
    const std::string file = write_scratch("pack #1.zip", zip).string();
    EXPECT_THAT(error_of([&] { Model::load(file); }), HasSubstr("They are: \"a/hero.pmx\", \"b/card.obj\""));
    EXPECT_THAT(error_of([&] { Model::load(file + "#villain"); }), HasSubstr("it has: \"a/hero.pmx\""));
    for (const char* name : {"#a/hero.pmx", "#HERO.pmx", "#hero"})
        EXPECT_EQ(Model::load(file + name).info().format, "PMX 2.1");
    EXPECT_EQ(Model::from_bytes(as_bytes(zip), "pack.zip#card").info().format, "OBJ");
    EXPECT_EQ(shell("ramptoon render 'pack #1.zip#hero' --clip 'pack #1.zip' --time 0.5 --size 8x8").errors, "");
    EXPECT_TRUE(made("hero.png"));
    write_scratch("scene.toml", "models.a = {file = 'pack #1.zip#hero', clip = 'pack #1.zip#step.vmd#0'}");
    EXPECT_NEAR(Stage({}, Look::load(scratch("scene.toml"))).duration(), 20 / 30.0, 1e-6);
}

TEST(Zips, SayWhyTheyCannotBeOpened) {
    const std::string whole = zip_of({{"card.obj", CARD_OBJ}});
    auto with = [&](size_t field, const Binary& value) {  // in both of the file's headers
        std::string zip = whole;
        for (size_t at : {field, zip.find("PK\1\2") + 2 + field}) zip.replace(at, value.bytes.size(), value.bytes);
        return zip;
    };
    for (const auto& [zip, cause] : std::vector<std::pair<std::string, std::string>>{
             {whole.substr(0, whole.size() / 2), "truncated"},
             {with(6, Binary().add(uint16_t{1})), "password"},
             {with(8, Binary().add(uint16_t{14})), "another method"},
             {with(14, Binary().add(1)), "checksum"},
             {with(22, Binary().add(0xf0000000)), "limit of 2048 MB"},
             {zip_of({{"notes.txt", "hello"}}), "but only: \"notes.txt\""},
             {zip_of({{"hero.blend", "hello"}}), "export it from Blender"}})
        EXPECT_THAT(error_of([&, &zip = zip] { model_named("a.zip", zip); }), HasSubstr(cause));
}

}  // namespace
}  // namespace ramptoon
