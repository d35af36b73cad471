// Motion capture, and keeping a borrowed clip's feet on the floor.
#include "core/text.h"
#include "support/figure.h"
#include "support/posed.h"
#include "support/samples.h"

namespace ramptoon {
namespace {

constexpr int LEFT_THIGH = 8, LEFT_SHIN = 9, RIGHT_THIGH = 14, RIGHT_SHIN = 15;  // among the nodes of `figure`

Posed figure_playing(const std::string& capture) {
    write_scratch("capture.bvh", capture);
    return Posed(Model::load(figure().save("figure.glb")), "clip = 'capture.bvh'");
}

void expect_the_step(const Posed& posed, const std::string& which) {
    auto along = [&](const std::string& from, const std::string& to, double time) {
        return glm::normalize(posed.node("mixamorig:" + to, time) - posed.node("mixamorig:" + from, time));
    };
    EXPECT_THAT(along("LeftArm", "LeftHand", 0), IsWithin(0.02f, AXIS_X)) << which;
    EXPECT_THAT(along("LeftArm", "LeftHand", 1), IsWithin(0.02f, AXIS_Y)) << which;
    EXPECT_THAT(along("RightArm", "RightHand", 1), IsWithin(0.02f, -AXIS_X)) << which;
    EXPECT_THAT(posed.node("mixamorig:Hips", 1), IsWithin(0.03f, vec3(0, 0.9, 0.48))) << which;
    EXPECT_NEAR(posed.box(1).low.y, 0, 0.005) << which;
}

TEST(Bvh, PlaysWhateverItsNamesUnitsAxesAndRestPose) {
    const std::map<std::string, Capture> captures{
        {"Biovision", {}},
        {"in inches", {.unit = 39.37f}},
        {"in metres, with Z up", {.unit = 1, .has_z_up = true}},
        {"folded", {.is_folded = true}},
        {"MotionBuilder", {{"{}Shoulder", "{}Arm", "{}ForeArm", "{}Hand", "{}UpLeg", "{}Leg", "{}Foot"}}},
        {"Poser", {{"{}Collar", "{}Shldr", "{}ForeArm", "{}Hand", "{}Thigh", "{}Shin", "{}Foot"}, "l", "r"}},
        {"CMU", {{"{}clavicle", "{}humerus", "{}radius", "{}wrist", "{}femur", "{}tibia", "{}foot"}, "l", "r"}},
        {"mocopi",
         {{"{}_shoulder", "{}_up_arm", "{}_low_arm", "{}_hand", "{}_up_leg", "{}_low_leg", "{}_foot"}, "l", "r"}},
        {"SMPL",
         {{"{}_collar", "{}_shoulder", "{}_elbow", "{}_wrist", "{}_hip", "{}_knee", "{}_ankle"}, "left", "right"}}};
    for (const auto& [which, capture] : captures) expect_the_step(figure_playing(bvh_of(capture)), which);
}

TEST(Bvh, IsTheSameAsOtherProgramsSaveIt) {
    const std::string clean = bvh_of({});
    for (const std::string& saved :
         {"\xef\xbb\xbf" + clean, replace_all(clean, "\n", "\r\n"), replace_all(clean, " ", "\t"),
          replace_all(clean, "\n{", " {"), lower_case(clean), trimmed(clean)})
        expect_the_step(figure_playing(saved), saved.substr(0, 40));
    EXPECT_THAT(error_of([&] { figure_playing(replace_all(clean, "0.5\n", "0,5\n")); }),
                HasSubstr("has \"0,5\" where it should have a number"));
}

/// With short thighs and wide hips. Over a second it takes a pose: its hips at a height, and its legs turned about X.
Path save_dwarf(float hips, float thighs, float shins) {
    GltfBuilder gltf = figure();
    nlohmann::json& nodes = gltf.json["nodes"];
    nodes[HIPS]["translation"][1] = 0.6;
    for (int thigh : {LEFT_THIGH, RIGHT_THIGH}) {
        nodes[thigh]["translation"][0] = thigh == LEFT_THIGH ? 0.15 : -0.15;
        nodes[thigh + 1]["translation"][1] = -0.1;
    }
    auto turn = [](float degrees) {
        return vec4(std::sin(glm::radians(degrees / 2)), 0, 0, std::cos(glm::radians(degrees / 2)));
    };
    gltf.animate(HIPS, "translation", {0, 1}, std::vector{vec3(0, 0.6, 0), vec3(0, hips, 0)});
    for (auto [thigh, shin] : {std::pair(LEFT_THIGH, LEFT_SHIN), {RIGHT_THIGH, RIGHT_SHIN}}) {
        gltf.animate(thigh, "rotation", {0, 1}, std::vector{turn(0), turn(thighs)});
        gltf.animate(shin, "rotation", {0, 1}, std::vector{turn(0), turn(shins)});
        gltf.animate(shin + 1, "rotation", {0, 1}, std::vector{turn(0), turn(-thighs - shins)});
    }
    return gltf.save("dwarf.glb");
}

TEST(Footing, ACrouchKeepsItsFeetOnTheFloorUnderOtherProportions) {
    save_dwarf(0.5f, -90, 90);  // level thighs cost the dwarf a fifth of its legs, and the figure half
    const Model model = Model::load(figure().save("figure.glb"));
    EXPECT_GT(Posed(model, "clip = 'dwarf.glb'\nfooting = false").box(1).low.y, 0.2);
    const Posed posed(model, "clip = 'dwarf.glb'");
    for (double time : {0.0, 1.0}) EXPECT_NEAR(posed.box(time).low.y, 0, 0.005) << time;
    EXPECT_THAT(posed.node("mixamorig:LeftLeg", 1) - posed.node("mixamorig:LeftUpLeg", 1),
                IsWithin(0.01f, vec3(0, 0, 0.4)));
}

TEST(Footing, OneWhoSitsOnTheFloorNeitherSinksNorFloats) {
    save_dwarf(0.23f, -90, 20);
    const Posed posed(Model::load(figure().save("figure.glb")), "clip = 'dwarf.glb'");
    EXPECT_NEAR(posed.node("mixamorig:LeftFoot", 1).y, 0.05, 0.01);
    EXPECT_NEAR(posed.node("mixamorig:LeftUpLeg", 1).y, 0.09, 0.02);
    for (int i = 0; i <= 10; ++i) EXPECT_GT(posed.box(i / 10.0).low.y, -0.005) << i;
}

TEST(Footing, AJumpLeavesTheFloor) {
    save_dwarf(0.9f, 0, 0);
    EXPECT_NEAR(Posed(Model::load(figure().save("figure.glb")), "clip = 'dwarf.glb'").box(1).low.y, 0.3 * 1.35 / 1.05,
                0.02);
}

TEST(Retargeting, DeformBonesBesideTheLegsMoveWithThem) {
    save_dwarf(0.5f, -90, 90);
    GltfBuilder gltf = figure();
    nlohmann::json& nodes = gltf.json["nodes"];
    const size_t twin = nodes.size();
    nodes[HIPS]["children"].push_back(twin);
    nodes.push_back(
        {{"name", "DEF-thigh.L"}, {"translation", nodes[LEFT_THIGH]["translation"]}, {"children", {twin + 1}}});
    nodes.push_back({{"name", "DEF-shin.L"}, {"translation", nodes[LEFT_SHIN]["translation"]}});
    gltf.json["skins"].push_back({{"joints", {LEFT_THIGH, LEFT_SHIN, twin, twin + 1}}});
    const Posed posed(Model::load(gltf.save("figure.glb")), "clip = 'dwarf.glb'");
    EXPECT_GT(posed.node("DEF-shin.L", 1).z, 0.3);
    EXPECT_THAT(posed.node("DEF-shin.L", 1), is_near(posed.node("mixamorig:LeftLeg", 1)));
}

TEST(RealModels, TheBoyKeepsToTheFloorInTheMagesClips) {
    NEEDS_SHARED_MODELS();
    const Model boy = Model::load(SHARED_MODELS / "anime/boy/scene.gltf");
    for (const char* clip : {"Sit_Floor_Idle", "Idle", "PickUp", "Blocking"}) {
        const Posed posed(boy, "clip = " + in_quotes((SHARED_MODELS / "gltf/stylised/Mage.glb#").string() + clip));
        for (double time : {0.1, 0.5, 0.9}) EXPECT_NEAR(posed.box(time).low.y, 0, 0.03) << clip << " at " << time;
    }
}

}  // namespace
}  // namespace ramptoon
