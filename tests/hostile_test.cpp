// Damaged and untrusted input.
#include <zlib.h>

#include <random>

#include "core/text.h"
#include "fuzz/readers.h"
#include "support/fbx_builder.h"
#include "support/gltf_builder.h"
#include "support/mmd_builder.h"
#include "support/program.h"

namespace ramptoon {
namespace {

using Json = nlohmann::json;

/// Puts an awkward number in place of one of the text's, or changes, drops or repeats a few bytes.
std::string damaged(std::string text, std::mt19937& random) {
    const std::array<const char*, 12> numbers{"0",     "-1",  "1",     "2",    "3",          "0.5",
                                              "1e-30", "1e9", "-1e30", "3e38", "4294967296", "65537"};
    for (size_t changes = 1 + random() % 3; changes > 0; --changes) {
        size_t at = random() % text.size();
        size_t digit = text.find_first_of("0123456789", at);
        if (size_t how = random() % 12; how == 0) {
            text[at] = static_cast<char>(random());
        } else if (how < 3 || digit == std::string::npos) {
            text.replace(at, random() % 4, text.substr(at, 1 + random() % 4));
        } else {
            text.replace(digit, text.find_first_not_of("0123456789.", digit) - digit,
                         numbers.at(random() % numbers.size()));
        }
    }
    return text;
}

TEST(Hostile, EveryReaderGivesAResultOrAMessageForDamagedSeeds) {
    for (auto [name, reader] :
         {std::pair("model", &try_model), std::pair("look", &try_look), std::pair("ramps", &try_ramps)}) {
        for (const auto& seed : std::filesystem::directory_iterator(SOURCE / "tests/fuzz/seeds" / name)) {
            std::string text = read_text(seed.path());
            EXPECT_EQ(error_of([&, reader = reader] { reader(text, scratch()); }), "no error");
            std::mt19937 random(1);
            for (int round = 0; round < 150; ++round) {
                std::string input = damaged(text, random);
                EXPECT_NO_THROW(error_of([&, reader = reader] { reader(input, scratch()); })) << input;
            }
        }
    }
}

TEST(Hostile, EachSampleGivesAResultOrAMessageHoweverItIsDamaged) {
    for (const auto& sample : sample_files()) {
        auto tried = [&](std::string_view bytes) {
            return error_of([&] { try_as(extension_of(sample.first), bytes); });
        };
        EXPECT_EQ(tried(sample.second), "no error") << sample.first;
        std::mt19937 random(1);
        for (int round = 0; round < 40; ++round) {
            std::string input = sample.second;
            if (round % 2 == 0) input = damaged(input, random);
            for (int i = 0; i < round % 2 * 3; ++i)
                input[random() % input.size()] = static_cast<char>(random() % 2 == 0 ? 0xff : random());
            EXPECT_NO_THROW(tried(input)) << sample.first << " in round " << round;
        }
    }
}

TEST(Hostile, AFileThatIsCutShortSaysSo) {
    // The most places at which each may rightly end: before a list that came later, between two records or numbers, or
    // in the zeros that end a zip.
    const std::map<std::string, int> whole_at{{"binary.fbx", 0}, {"text.fbx", 1}, {"dancer.pmx", 0},
                                              {"leg.pmd", 3},    {"step.vmd", 5}, {"camera.vmd", 5},
                                              {"pose.vpd", 10},  {"step.bvh", 4}, {"flat.zip", 4}};
    for (const auto& [name, allowed] : whole_at) {
        const std::string& whole = sample_files().at(name);
        int accepted = 0;
        for (size_t size = 1; size < whole.size(); size += whole.size() / 1500 + 1) {
            const std::string error = error_of([&, &name = name] {
                const Model cut = model_in(whole.substr(0, size), name, Resolver(FileResolver()));
                for (const std::string& warning : cut.warnings()) {
                    if (warning.find("truncated") != std::string::npos) fail("{}", warning);
                }
            });
            if (error == "no error") ++accepted;
            if (error != "no error" && size > 4) {
                EXPECT_THAT(error, testing::ContainsRegex("truncated|damaged")) << name << " at " << size;
            }
        }
        EXPECT_LE(accepted, allowed) << name;
    }
}

TEST(Hostile, EachFormatRefusesWhatIsPastALimit) {
    FbxBuilder deep;
    for (int i = 0, parent = 0; i < 1100; ++i) parent = deep.add_model("node", "", parent);
    std::string nested = "; FBX 7.4.0\n";
    for (int i = 0; i < 300; ++i) nested += "A: {\n";
    FbxBuilder endless;
    const int layer = endless.add_take("hour", 3600);
    for (int i = 0; i < 400; ++i)
        endless.add_curve(layer, endless.add_model("lamp"), "Visibility", "d|Visibility", {{0, 0}, {3600, 0.5}});
    PmxBuilder crowded;
    for (int i = 0; i < 3001; ++i) crowded.add_ball(NONE, vec3(0), 1, 1);
    PmxBuilder tangled;
    for (int i = 0; i < 60; ++i) tangled.add_ik("ik", vec3(0), 0, std::vector(100, 0));
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {deep.text(), "nested past the limit of 1000"},
             {nested, "nested past the limit of 256"},
             {endless.text(), "limit of 2048 MB"},
             {crowded.bytes(), "limit of 3000 rigid bodies"},
             {tangled.bytes(), "200000 steps of IK"},
             {VmdBuilder().bone("a", 1'000'000, vec3(0)).bytes(), "limit of 3600 seconds"},
             {replace_all(bvh_of({}), "Frames: 3", "Frames: 3000000"), "limit of 3600 seconds"}})
        EXPECT_THAT(error_of([&, &bytes = bytes] { Model::from_bytes(as_bytes(bytes)); }), HasSubstr(cause));
}

TEST(Hostile, AModelReadsOnlyItsOwnFiles) {
    for (const char* name : {"up/mine/own.png", "up/Textures/shared.png", "up/theirs/private.png", "up/beside.png",
                             "up/mine/.hidden/key.png", "textures/far.png"}) {
        write_png(name, {1, 1}, [](int, int) { return ivec4(255); });
    }
    std::filesystem::create_symlink("../theirs/private.png", scratch("up/mine/link.png"));
    std::filesystem::create_directory_symlink("../theirs", scratch("up/mine/door"));
    auto files_read = [](const std::string& uri) {
        GltfBuilder gltf;
        gltf.add_texture(uri);
        gltf.add_object(quad(vec3(0), vec2(1)), R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
        write_scratch("up/mine/model.mtl", "newmtl m\nmap_Kd " + uri);
        Path obj =
            write_scratch("up/mine/model.obj", "mtllib model.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        return Model::load(gltf.save("up/mine/model.glb")).data()->asset().files.size() +
               Model::load(obj).data()->asset().files.size() - 3;  // the two models and the MTL
    };
    for (const char* uri : {"own.png", "./own.png", "../textures/shared.png", "..\\Textures\\shared.png"})
        EXPECT_EQ(files_read(uri), 2) << uri;
    for (const std::string& uri : std::vector<std::string>{
             "../theirs/private.png", "../beside.png", "%2e%2e/beside.png", "../Textures/../beside.png",
             "../../textures/far.png", ".hidden/key.png", "link.png", "door/private.png", "door/../beside.png",
             scratch("up/beside.png"), "file://" + scratch("up/beside.png").string(), "model.mtl"}) {
        EXPECT_EQ(files_read(uri), 0) << uri;
    }

    // A link that leads out is refused alike, whether or not there is something at its end.
    std::filesystem::create_symlink("../theirs/absent.png", scratch("up/mine/broken.png"));
    static constexpr auto PNG = std::to_array<std::string_view>({".png"});
    for (const char* name : {"link.png", "broken.png", "door/private.png", "DOOR/absent.png"})
        EXPECT_THAT(error_of([&] { find_own_file(scratch("up/mine"), name, PNG); }), HasSubstr("not the model's own"));

    write_scratch("up/theirs/secret.mtl", "newmtl m\nKd 1 0 0\n");
    Path obj = write_scratch("up/mine/thief.obj",
                             "mtllib ../theirs/secret.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (const AuthoredMaterial& material : Asset(Model::load(obj).data()->asset()).materials)
        EXPECT_NE(material.surface.get(MaterialKey::base_color), AXIS_X);
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(1)));
    for (auto [uri, cause] :
         {std::pair("notes.txt", "not a kind of file"), std::pair("../theirs/data.bin", "not the model's own")}) {
        write_scratch("up/mine/" + std::string(uri), gltf.buffer);
        gltf.json["buffers"][0]["uri"] = uri;
        EXPECT_THAT(error_of([&] { Model::load(gltf.save("up/mine/model.glb")); }), HasSubstr(cause));
    }
}

/// The header of a PNG of that size, and no pixels.
std::string png_header(uint32_t side) {
    std::string file = read_text(write_png("one.png", {1, 1}, [](int, int) { return ivec4(0); }));
    for (int i = 0; i < 8; ++i) file[16 + i] = static_cast<char>(side >> (24 - 8 * (i % 4)));
    uLong crc = crc32(0, &as_bytes(file)[12], 17);

    for (int i = 0; i < 4; ++i) file[29 + i] = static_cast<char>(crc >> (24 - 8 * i));
    return file;
}

TEST(Hostile, WhatIsPastALimitIsRefusedByNameInLittleMemory) {
    auto textures = [](uint32_t side) {
        return [side](GltfBuilder& gltf) {
            for (const char* name : {"a.png", "b.png", "c.png"}) {
                write_scratch(name, png_header(side));
                gltf.json["materials"].push_back({{"emissiveTexture", {{"index", gltf.add_texture(name)}}}});
            }
        };
    };
    const std::vector<std::pair<std::string, std::function<void(GltfBuilder&)>>> cases{
        {"limit of 16384 a side", textures(100000)},
        {"million pixels", textures(16384)},
        {"limit",
         [](GltfBuilder& gltf) {
             gltf.json["accessors"][0] = {{"componentType", 5126}, {"type", "VEC3"}, {"count", 2'000'000'000}};
         }},
        {"nested past the limit of 1000",
         [](GltfBuilder& gltf) {
             for (int i = 0; i < 2000; ++i) gltf.json["nodes"].push_back({{"children", {i}}});
         }},
        {"limit of 30000000 triangles",
         [](GltfBuilder& gltf) {
             for (int i = 0; i < 30000; ++i) gltf.json["nodes"].push_back({{"mesh", 0}});
         }},
        {"nested past the limit of 256",
         [](GltfBuilder& gltf) { gltf.json["extras"] = Json::parse(std::string(300, '[') + std::string(300, ']')); }}};
    for (const auto& [cause, spoil] : cases) {
        GltfBuilder gltf;
        gltf.add_object(ellipsoid(vec3(0), vec3(1)));
        spoil(gltf);
        gltf.save("model.glb");
        // The sanitizers reserve more address space than any cap.
        Outcome outcome =
            shell(std::string(SANITIZED ? "" : "ulimit -v 1000000; ") + "ramptoon render model.glb --threads 2");
        EXPECT_EQ(outcome.status, 1) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
}

TEST(Hostile, SurfacesStackedToHangTheRendererAreRefused) {
    Submesh stack;
    for (int i = 0; i < 20000; ++i) append(stack, quad({0, 0, 1e-4f * static_cast<float>(i)}, vec2(2)));
    Stage stage({model_of({{"stack", stack, {{MaterialKey::alpha_mode, ALPHA_BLEND}, {MaterialKey::opacity, 0.5f}}}})},
                flat_look(""));
    Renderer renderer(Device::Auto);
    std::vector<View> views(2, {32, 32});
    EXPECT_THAT(error_of([&] { renderer.render(stage, views, [](size_t, const Picture&) {}); }),
                HasSubstr("limit on work"));
    EXPECT_GT(Pixels(renderer.render(Stage({ball()}, flat_look("")), {8, 8})).sum().a, 20);
}

TEST_P(Drawing, AwkwardGeometryAndACameraInsideItGiveFinitePixelsOrAMessage) {
    std::mt19937 random(3);
    const std::array<float, 8> awkward{0, 1e-30f, 1e-6f, 1e8f, -1e8f, 3e38f, INFINITY, NAN};
    int drawn = 0;
    for (int round = 0; round < 24; ++round) {
        Submesh mesh = ellipsoid(vec3(0), vec3(round % 8 == 7 ? 0 : 1), 4);
        for (int i = 0; i < 4; ++i)
            mesh.positions[random() % mesh.positions.size()][i % 3] = awkward.at(random() % (round % 4 == 0 ? 8 : 5));
        for (int i = 0; i < 9; ++i)
            mesh.normals[random() % mesh.normals.size()][i % 3] = mesh.uvs[0][random() % mesh.normals.size()][i % 2] =
                awkward.at(random() % 8);
        GltfBuilder gltf;
        gltf.add_object(mesh, R"({"doubleSided": true})");
        std::string error = error_of([&] {
            Pixels picture = draw(
                gltf.load(),
                Look::load("anime", {round % 3 == 0 ? "camera={position=[0,0,0], target=[0,0,-1]}" : "camera.zoom=1"}),
                {24, 24, PixelFormat::Float});
            EXPECT_TRUE(std::isfinite(glm::length(picture.sum()))) << round;
            ++drawn;
        });
        EXPECT_THAT(error, testing::AnyOf("no error", HasSubstr("not a number")));
    }
    EXPECT_GE(drawn, 18);
}

TEST(Hostile, AKillInMidWriteOrAFolderThatCannotBeWrittenLosesNothing) {
    write_scratch("out.png", "precious");
    // Passing the size limit kills it with a signal, part of the way through the file.
    EXPECT_GT(shell("ulimit -c 0; ulimit -f 4; ramptoon render --size 500x500 -o out.png; exit $?").status, 128);
    EXPECT_THAT(shell("ramptoon render --size 8x8 -o out.png/inner.png").errors, HasSubstr("cannot write"));
    EXPECT_EQ(read_text(scratch("out.png")), "precious");
}

}  // namespace
}  // namespace ramptoon
