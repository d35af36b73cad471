#include "samples.h"

#include <fmt/format.h>

#include "fbx_builder.h"
#include "mmd_builder.h"

namespace ramptoon {
namespace {

FbxBuilder sample_fbx() {
    const std::string identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
    FbxBuilder fbx;
    const int root = fbx.add_model("root", "Lcl Scaling=1,2,1; PreRotation=0,0,10; RotationPivot=1,0,0", 0, "LimbNode");
    const int tip = fbx.add_model("tip", "InheritType=2; Lcl Translation=0,1,0; RotationOrder=3", root, "LimbNode");
    const int model = fbx.add_model("card", "GeometricScaling=-1,1,1");
    const int square = fbx.add_square(model, "LayerElementColor: 0 {\nMappingInformationType: \"AllSame\"\n" +
                                                 fbx_array("Colors", "1,0,0,1") + "}\nLayerElementMaterial: 0 {\n" +
                                                 fbx_array("Materials", "0") + "}");
    const int material = fbx.add("Material", "paint", "", "DiffuseColor=1,1,0; TransparencyFactor=0.5", "", model);
    fbx.add("Video", "", "Clip", "", "Content: , \"AAACAAAAAAAAAAAAAQABABgAAP8A\"",
            fbx.add_texture(material, "DiffuseColor", "a.tga", "Scaling=2,2,1"));
    fbx.add_texture(material, "TransparentColor", "b.png");
    const int skin =
        fbx.add("Deformer", "", "Skin", "",
                "SkinningType: \"Blend\"\n" + fbx_array("Indexes", "2") + fbx_array("BlendWeights", "0.5"), square);
    for (int bone : {root, tip}) {
        fbx.connect(bone, fbx.add("Deformer", "", "Cluster", "",
                                  fbx_array("Indexes", "1,2,3") + fbx_array("Weights", "1,0.5,0.2") +
                                      fbx_array("Transform", identity) + fbx_array("TransformLink", identity),
                                  skin));
    }
    const int channel =
        fbx.add("Deformer", "wide", "BlendShapeChannel", "DeformPercent=20", fbx_array("FullWeights", "50,100"),
                fbx.add("Deformer", "shapes", "BlendShape", "", "", square));
    for (const char* move : {"0,1,0", "1,0,0"})
        fbx.add("Geometry", "", "Shape", "", fbx_array("Indexes", "2") + fbx_array("Vertices", move), channel);
    const int lens = fbx.add("NodeAttribute", "", "Camera", "FieldOfView=40", "",
                             fbx.add_model("eye", "Lcl Translation=-5,0,0", 0, "Camera"));
    fbx.add("NodeAttribute", "", "Light", "LightType=2", "",
            fbx.add_model("lamp", "Lcl Translation=0,5,0", 0, "Light"));
    const int layer = fbx.add_take("move", 1);
    fbx.add_curve(layer, tip, "Lcl Rotation", "d|Z", {{0, 0}, {0.2, 30}, {0.4, 10}}, 0x3000108,
                  "Post-Extrapolation: {\nType: M\nRepetition: -1\n}");
    fbx.add_curve(layer, channel, "DeformPercent", "d|DeformPercent", {{0, 0}, {1, 100}});
    fbx.add_curve(layer, model, "Visibility", "d|Visibility", {{0, 1}, {0.8, 0}}, 2);
    fbx.add_curve(layer, lens, "FieldOfView", "d|FieldOfView", {{0, 40}, {1, 20}});
    fbx.add_curve(fbx.add("AnimationLayer", "", "", "Weight=50", "", fbx.last_stack), tip, "Lcl Rotation", "d|X",
                  {{0, 0}, {1, 20}});
    return fbx;
}

std::string sample_pmx() {
    PmxBuilder pmx = pmx_dancer();
    pmx.add_square({0, 12, 0}, 1,
                   Binary()
                       .add<uint8_t, int16_t, int16_t, float>(3, 1, 4, 0.5f)
                       .add(vec3(0, 12, 0), vec3(0, 13, 0), vec3(0, 11, 0)),
                   {.texture = "a.png", .sphere = "b.spa", .sphere_mode = 2, .toon = "c.bmp"});
    pmx.add_square({0, 14, 0}, 1,
                   Binary().add<uint8_t, int16_t, int16_t, int16_t, int16_t>(4, 0, 1, 2, 3).add(vec4(0.25f)), {});
    pmx.add_morph("turn", 2, 1, Binary().add(int16_t{1}, vec3(1), vec4(0, 0.6, 0, 0.8)));
    pmx.add_morph("slide", 3, 1, Binary().add(uint16_t{1}, vec4(0.5f)));
    pmx.add_morph("fade", 8, 1, Binary().add(int16_t{NONE}, uint8_t{0}, vec4(0.5f)).text("", 96));
    pmx.add_morph("all", 0, 3, Binary().add(int16_t{2}, 1.0f, int16_t{3}, 1.0f, int16_t{4}, 1.0f));
    pmx.add_morph("flip", 9, 2, Binary().add(int16_t{0}, 1.0f, int16_t{5}, 1.0f));
    return pmx.bytes();
}

class CaptureWriter {
public:
    explicit CaptureWriter(const Capture& capture) : capture_(capture) {
        const quat along_y = bone_towards(AXIS_Y);
        open("ROOT Hips", {0, 0.95, 0}, along_y);
        open("JOINT Chest", {0, 1.2, 0}, along_y);
        open("JOINT Neck", {0, 1.45, 0}, along_y);
        open("JOINT Head", {0, 1.55, 0}, along_y);
        close(2);
        for (float side : {1.0f, -1.0f}) {
            for (size_t i = 0; float x : {0.05f, 0.2f, 0.45f, 0.7f}) {
                open(limb(i, side), {x * side, 1.4, 0}, bone_towards(AXIS_X * side), side > 0 && i > 0);
                ++i;
            }
            close(4);
        }
        close(1);
        for (float side : {1.0f, -1.0f}) {
            for (size_t i = 4; float y : {0.9f, 0.5f, 0.08f})
                open(limb(i++, side), {0.1f * side, y, 0}, bone_towards(-AXIS_Y));
            close(3);
        }
        close(1);
    }

    [[nodiscard]] std::string text() const {
        return fmt::format("HIERARCHY\n{}MOTION\nFrames: 3\nFrame Time: 0.5\n{}\n{}\n{}\n", hierarchy_, frames_[0],
                           frames_[1], frames_[2]);
    }

private:
    struct Joint {
        vec3 position;
        std::array<quat, 3> turns;  // in the world, at each frame
    };

    [[nodiscard]] quat up() const { return capture_.has_z_up ? arc(AXIS_Y, AXIS_Z) : NO_ROTATION; }
    [[nodiscard]] quat bone_towards(vec3 direction) const {
        return capture_.is_folded ? arc(AXIS_X, direction) : glm::inverse(up());
    }
    [[nodiscard]] std::string limb(size_t bone, float side) const {
        return "JOINT " + fmt::format(fmt::runtime(capture_.limbs.at(bone)), side > 0 ? capture_.left : capture_.right);
    }

    void open(const std::string& heading, vec3 position, quat rest, bool rises = false) {
        const bool is_root = open_.empty();
        const Joint parent =
            is_root ? Joint{position, {glm::inverse(up()), glm::inverse(up()), glm::inverse(up())}} : open_.back();
        const vec3 offset = glm::inverse(parent.turns[0]) * (position - parent.position) * capture_.unit;
        hierarchy_ +=
            fmt::format("{}\n{{\nOFFSET {:.4f} {:.4f} {:.4f}\nCHANNELS {} Zrotation Xrotation Yrotation\n", heading,
                        offset.x, offset.y, offset.z, is_root ? "6 Xposition Yposition Zposition" : "3");
        Joint& joint = open_.emplace_back(Joint{position, {rest, rest, rises ? arc(AXIS_X, AXIS_Y) * rest : rest}});
        for (size_t i = 0; i < 3; ++i) {
            const vec3 place = up() * (position + AXIS_Z * 0.25f * static_cast<float>(i)) * capture_.unit;
            if (is_root) frames_.at(i) += fmt::format("{:.3f} {:.3f} {:.3f} ", place.x, place.y, place.z);
            const vec3 angles = glm::degrees(euler_of(glm::inverse(parent.turns.at(i)) * joint.turns.at(i), {1, 0, 2}));
            frames_.at(i) += fmt::format("{:.1f} {:.1f} {:.1f} ", angles.z, angles.x, angles.y);
        }
    }

    void close(int joints) {
        if (joints > 1) hierarchy_ += "End Site\n{\nOFFSET 0 0 0\n}\n";
        for (; joints > 0; --joints, open_.pop_back()) hierarchy_ += "}\n";
    }

    const Capture& capture_;
    std::vector<Joint> open_;
    std::string hierarchy_;
    std::array<std::string, 3> frames_;
};

}  // namespace

std::string bvh_of(const Capture& capture) { return CaptureWriter(capture).text(); }

std::string two_pixel_tga() {
    return Binary()
        .text(std::string("\0\0\2", 3), 12)
        .add<uint16_t, uint16_t, char, char>(2, 1, 32, 8)
        .add(0xffff0000, 0x8000ff00)
        .bytes;
}

std::string two_pixel_bmp() {
    return Binary()
        .text("BM")
        .add(62, 0, 54, 40, 2, -1, uint16_t{1}, uint16_t{32})
        .text("", 24)
        .add(0xffff0000, 0x8000ff00)
        .bytes;
}

std::string block_dds(const std::string& code) {
    Binary file;
    file.text("DDS ").add(124, 0, 4, 4).text("", 56).add(32, 4).text(code).text("", 40);
    if (code != "DXT1") file.add(code == "DXT3" ? uint64_t{0x8888888888888888} : uint64_t{0x88});
    return file.add(uint16_t{0xf800}, uint16_t{0x001f}, 0x55555500).bytes;
}

std::string packed_psd(bool is_transparent) {
    using namespace std::string_literals;
    const std::string header = "8BPS\0\1\0\0\0\0\0\0\0\4\0\0\0\1\0\0\0\2\0\x08\0\3"s + std::string(8, '\0');
    const std::string layers = is_transparent ? "\0\0\0\6\0\0\0\2\xff\xff"s : "\0\0\0\0"s;
    return header + layers + "\0\1\0\2\0\3\0\2\0\2"s + "\xff\xff\1\xc8\xff\xff\0\xff\x66"s;
}

std::string bc7_dds(int blocks) {
    Binary file;
    file.text("DDS ").add(124, 0, 4, 4 * blocks).text("", 56).add(32, 4).text("DX10").text("", 40).add(98).text("", 16);
    uint32_t noise = 1;
    for (int i = 0; i < 16 * blocks; ++i) {
        noise = noise * 1664525 + 1013904223;
        const uint32_t byte = noise >> 24;
        file.add(static_cast<uint8_t>(i % 16 == 0 ? (2 * byte + 1) << i / 16 % 8 : byte));
    }
    return file.bytes;
}

const std::map<std::string, std::string>& sample_files() {
    static const std::string OBJ =
        "mtllib m.mtl\no card\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0.2 0.2 0 1 1 0\nv 0 1 0 0 0 1\nvt 0 0\nvn 0 0 "
        "1\nusemtl red paint\nf 1/1/1 2/1/1 3/1/1 -1/1/1\n";
    static const std::string MTL = "newmtl red paint\nKd 1 0 0\nd 0.5\nmap_Kd -s 2 2 1 a.tga\nmap_d b.bmp\n";
    static const std::map<std::string, std::string> FILES{
        {"text.fbx", sample_fbx().text()},
        {"binary.fbx", sample_fbx().binary()},
        {"card.obj", OBJ},
        {"card.mtl", MTL},
        {"dancer.pmx", sample_pmx()},
        {"leg.pmd", pmd_leg()},
        {"step.vmd", VmdBuilder()
                         .bone("センター", 0, vec3(0))
                         .bone("センター", 20, {1, -2, 0}, quat(0.8f, 0, 0.6f, 0), {64, 0, 64, 127})
                         .bone("左足ＩＫ", 10, {0, 3, 0})
                         .morph("あ", 5, 1)
                         .ik(15, "左足ＩＫ", false)
                         .bytes()},
        {"camera.vmd", VmdBuilder()
                           .camera(0, -40, {0, 10, 0}, vec3(0), 30)
                           .camera(9, -30, {0, 10, 0}, vec3(1), 20)
                           .light(0, vec3(0.6f), vec3(-1))
                           .bytes()},
        {"pose.vpd", in_encoding("CP932",
                                 "Vocaloid Pose Data file\r\n\r\nmodel.osm;\t// 親\r\n1;\r\n\r\nBone0{センター\r\n  "
                                 "0,-2,0;\t// x,y,z\r\n  0,0,0,1;\r\n}\r\nMorph0{あ\r\n  0.5;\r\n}")},
        {"step.bvh", bvh_of({})},
        {"folded.bvh", bvh_of({.is_folded = true})},
        {"download.zip", zip_of({{"source/inner.zip", zip_of({{"card.obj", OBJ}, {"m.mtl", MTL}})},
                                 {"textures/a.tga", two_pixel_tga()}})},
        {"flat.zip", zip_of({{"leg.pmd", pmd_leg()}, {"skin.tga", two_pixel_tga()}})},
        {"two.tga", two_pixel_tga()},
        {"two.bmp", two_pixel_bmp()},
        {"block.dds", block_dds("DXT5")},
        {"bc7.dds", bc7_dds(8)},
        {"packed.psd", packed_psd(true)},
        {"two.psd",
         std::string("8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\2\0\x08\0\3", 26) + std::string(14, '\0') + "abcdef"},
    };
    return FILES;
}

}  // namespace ramptoon
