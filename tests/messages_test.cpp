// What the user is told about a file that is not what it should be.
#include "support/gltf_builder.h"
#include "support/program.h"

namespace ramptoon {
namespace {

using namespace std::string_literals;

GltfBuilder card_with(const std::string& texture) {
    GltfBuilder gltf;
    gltf.add_texture(texture);
    gltf.add_object(quad(vec3(0), vec2(1)), R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    return gltf;
}

TEST(WrongKinds, AreNamedWithWhatToDo) {
    for (const auto& [name, contents, message] : std::vector<std::array<std::string, 3>>{
             {"a.glb", "7z\xbc\xaf..", "a 7z archive; unpack it"},
             {"a.vrm", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
             {"a.glb", "\n<!DOCTYPE html><html>", "a web page; download the file itself"},
             {"a.blend", "\x28\xb5\x2f\xfd", "export it from Blender"},
             {"a.vroid", "PK\x03\x04....", "export it from VRoid Studio"},
             {"a.png", "\x89PNG\r\n\x1a\n", "a PNG image, and not a model"},
             {"a.gltf", "\xff\xfe{\0"s, "UTF-16"},
             {"a.txt", "my notes", "not a glTF, GLB, VRM, FBX, OBJ, PMX or PMD file"}}) {
        Path file = write_scratch(name, contents);
        EXPECT_THAT(error_of([&] { Model::load(file); }), HasSubstr(message));
    }
}

TEST(WrongKinds, OfTextureAreNamedToo) {
    write_scratch("skin.ktx2", "\xabKTX 20\xbb\r\n\x1a\n");
    GltfBuilder gltf = card_with("skin.ktx2");
    gltf.json["textures"][0] = {{"extensions", {{"KHR_texture_basisu", {{"source", 0}}}}}};
    gltf.save("optional.glb");
    gltf.json["extensionsRequired"] = {"KHR_texture_basisu"};
    gltf.save("required.glb");
    for (const std::string file : {"optional.glb", "required.glb"}) {
        EXPECT_THAT(shell("ramptoon render --size 8x8 " + file).errors,
                    testing::AllOf(HasSubstr("KTX2"), HasSubstr("ktxdecompress")));
    }
}

TEST(Jpeg, ThatIsCutShortIsDrawnWithAWarning) {
    card_with("skin.jpg").save("card.glb");
    const std::string render = "ramptoon render card.glb --size 8x8";
    EXPECT_EQ(shell("ramptoon render --size 128x128 -o skin.jpg && " + render).errors, "");
    Outcome outcome = shell("truncate -s -500 skin.jpg && " + render);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("skin.jpg"), HasSubstr("damaged JPEG")));
}

TEST(Terminal, GetsNoControlCharacterFromAFile) {
    const std::string name =
        "a\x1b]0;b\x07\xc2\x9b"
        "2J\r";
    GltfBuilder gltf = card_with(name + ".png");
    gltf.json["materials"][0]["name"] = gltf.json["nodes"][0]["name"] = gltf.json["asset"]["copyright"] = name;
    gltf.animate(0, "translation", {0, 1}, std::vector{vec3(0), AXIS_X});
    gltf.json["animations"][0]["name"] = name;
    gltf.save("card.glb");
    for (const std::string command : {"info card.glb", "render card.glb --size 8x8 --set materials.zzz.opacity=1",
                                      "render card.glb --clip zzz", "export three card.glb -o out"}) {
        std::string said = shell("ramptoon " + command + " 2>&1").out;
        EXPECT_THAT(said, HasSubstr("\\u001b")) << command;
        EXPECT_EQ(said.find_first_of("\x1b\x07\x9b\r"), std::string::npos) << command;
    }
}

}  // namespace
}  // namespace ramptoon
