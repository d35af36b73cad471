// MMD's models, motions and poses.
#include "support/figure.h"
#include "support/mmd_builder.h"
#include "support/posed.h"
#include "support/program.h"
#include "support/samples.h"

namespace ramptoon {
namespace {

/// A point of MMD's, in ours.
vec3 from_mmd(vec3 point) { return point * vec3(1, 1, -1) * MMD_UNIT; }

Model dancer() { return model_named("dancer.pmx", pmx_dancer().bytes()); }

std::string playing(const VmdBuilder& motion) {
    write_scratch("motion.vmd", motion.bytes());
    return "clip = 'motion.vmd'\n";
}

quat mmd_turn(float degrees, vec3 axis) { return glm::angleAxis(glm::radians(degrees), axis); }

/// One that fills the view of `flat_look`.
PmxBuilder pmx_card(const PmxBuilder::Material& material) {
    PmxBuilder pmx;
    pmx.add_square(vec3(0), 1 / MMD_UNIT, PmxBuilder::on_bone(pmx.add_bone("root", vec3(0), NONE)), material);
    return pmx;
}

TEST(Mmd, APmxIsACharacterWithItsTermsPartsAndExpressions) {
    const ModelInfo info = dancer().info();
    EXPECT_EQ(info.format, "PMX 2.1");
    EXPECT_EQ(info.facing, "+Z");
    EXPECT_EQ(info.humanoid.at("leftUpperLeg"), "左足");
    EXPECT_EQ(info.materials.at(0).part, "face");
    EXPECT_EQ(info.licence.at(1).second, "Free to use");
    EXPECT_THAT(info.expressions, testing::ElementsAre("まばたき", "あ"));
}

TEST(Mmd, IkKeepsAFootInPlaceAndBendsTheKneeForwards) {
    const Posed crouching(
        dancer(),
        playing(VmdBuilder().bone("センター", 0, {0, -2, 0}).ik(0, "左足ＩＫ", true).ik(30, "左足ＩＫ", false)));
    EXPECT_THAT(crouching.node("左足首"), is_near(from_mmd({1, 1, 0})));
    EXPECT_THAT(crouching.node("左ひざ"), is_near(from_mmd({1, 5, -3})));
    EXPECT_THAT(crouching.node("左ひざD"), is_near(from_mmd({1, 5, -3})));
    EXPECT_THAT(crouching.node("左足首", 1), is_near(from_mmd({1, -1, 0})));
    const Posed stepping(model_named("leg.pmd", pmd_leg()), playing(VmdBuilder().bone("左足ＩＫ", 0, {0, 2, 0})));
    EXPECT_THAT(stepping.node("左ひざ"), is_near(from_mmd({0, 7, -3})));
}

TEST(Mmd, AMotionFollowsItsCurvesAndNamesThatItHadToCut) {
    PmxBuilder pmx = pmx_card({});
    pmx.add_bone("とても長い名前の骨", vec3(0), NONE);
    pmx.add_bone("follower", vec3(0), NONE, 0x200, Binary().add<int16_t, float>(1, -0.5f));
    const std::string name = "とても長い名前の骨";
    const Posed posed(
        model_named("a.pmx", pmx.bytes()),
        playing(VmdBuilder().bone(name, 30, {8, 0, 0}, NO_ROTATION, {127, 0, 127, 0}).bone(name, 0, vec3(0))));
    // With both control points at (1, 0), an eighth of the way is reached at seven eighths of the time.
    EXPECT_THAT(posed.node(name, 0.875), is_near(from_mmd({1, 0, 0})));
    EXPECT_THAT(posed.node("follower", 1), is_near(from_mmd({-4, 0, 0})));
}

TEST(Mmd, SdefAndQdefKeepABentJointsWidth) {
    PmxBuilder pmx;
    pmx.add_bone("turned", vec3(0), pmx.add_bone("still", vec3(0), NONE));
    pmx.add_square(vec3(0), 1, Binary().add<uint8_t, int16_t, int16_t, float>(1, 0, 1, 0.5f), {});
    pmx.add_square(vec3(0), 1,
                   Binary().add<uint8_t, int16_t, int16_t, float>(3, 0, 1, 0.5f).add(vec3(0), -AXIS_Y, AXIS_Y), {});
    pmx.add_square(
        vec3(0), 1,
        Binary().add<uint8_t, int16_t, int16_t, int16_t, int16_t>(4, 0, 1, NONE, NONE).add(vec4(0.5, 0.5, 0, 0)), {});
    const std::vector<vec3> vertices = Posed(model_named("a.pmx", pmx.bytes()),
                                             playing(VmdBuilder().bone("turned", 0, vec3(0), mmd_turn(120, AXIS_Y))))
                                           .vertices();
    const vec3 half_way = mmd_turn(60, AXIS_Y) * -AXIS_X;
    EXPECT_THAT(vertices.at(0), is_near(from_mmd(AXIS_Y + half_way / 2.0f)));
    EXPECT_THAT(vertices.at(4), is_near(from_mmd(AXIS_Y + half_way)));
    EXPECT_THAT(vertices.at(8), is_near(from_mmd(AXIS_Y + half_way)));
}

TEST(Mmd, MorphsMoveVerticesBonesUvsAndColours) {
    write_png("halves.png", {8, 1}, [](int x, int) { return x < 4 ? ivec4(255, 0, 0, 255) : ivec4(0, 0, 255, 255); });
    PmxBuilder pmx = pmx_card({.texture = "halves.png"});
    const auto pull = static_cast<int16_t>(pmx.add_morph("pull", 1, 1, Binary().add(uint16_t{0}, vec3(0, 0, 2))));
    const auto lift =
        static_cast<int16_t>(pmx.add_morph("lift", 2, 1, Binary().add(int16_t{0}, vec3(0, 4, 0), vec4(0, 0, 0, 1))));
    pmx.add_morph("both", 0, 2, Binary().add(pull, 1.0f, lift, 0.5f));
    Binary slide;
    for (uint16_t vertex = 0; vertex < 4; ++vertex) slide.add(vertex, vec4(0.5, 0, 0, 0));
    pmx.add_morph("slide", 3, 4, slide);
    pmx.add_morph("fade", 8, 1, Binary().add(int16_t{0}, uint8_t{0}, vec4(1, 1, 1, 0), vec4(1), vec3(1)).text("", 68));
    const Model card = model_named("a.pmx", pmx.bytes());
    EXPECT_THAT(Posed(card, "expressions.both = 0.5").vertices().at(0), is_near(vec3(-1, 1, 0) + from_mmd({0, 1, 1})));
    auto left_with = [&](const std::string& expression) {
        return Pixels(
                   renderer_for(Device::Cpu)
                       .render(Stage({card}, flat_look("defaults.unlit = true\nmodels.'*'.expressions." + expression)),
                               {40, 40}))
            .at({-0.5, 0});
    };
    EXPECT_THAT(left_with("slide = 0"), IsColor(AXIS_X));
    EXPECT_THAT(left_with("slide = 1"), IsColor(AXIS_Z));
    EXPECT_NEAR(left_with("fade = 0.75").a, 0.25, 0.01);
    EXPECT_THAT(Posed(model_named("leg.pmd", pmd_leg()), "expressions.aa = 1").box().high,
                is_near(from_mmd({5, 11, 0})));
}

TEST_P(Drawing, AnMmdMaterialIsItsColourTimesItsSphereAndToon) {
    write_png("toon.png", {2, 32}, [](int, int y) { return y < 16 ? ivec4(255) : ivec4(255, 128, 64, 255); });
    write_flat_png("grey.png", {64, 64, 64, 255});
    auto shown = [&](const PmxBuilder::Material& material, float towards) {
        const std::string look = fmt::format(
            "scene.authored_toon = true\nlights.key = {{direction = [0, 1, {}], shadows = false}}", towards);
        return srgb_from_linear(vec3(draw(model_named("a.pmx", pmx_card(material).bytes()), look, 16).at({0, 0})));
    };
    PmxBuilder::Material material{.diffuse = {0.5, 0.5, 0.5, 1}, .ambient = vec3(0.2f), .toon = "toon.png"};
    EXPECT_THAT(shown(material, 1), IsWithin(0.01f, vec3(0.5f)));
    EXPECT_THAT(shown(material, -1), IsWithin(0.03f, vec3(0.5, 0.25, 0.125)));
    material.shared_toon = 2;
    EXPECT_THAT(shown(material, -1), IsWithin(0.03f, vec3(0.3f)));
    material.sphere = "grey.png";
    material.sphere_mode = 1;
    EXPECT_THAT(shown(material, 1), IsWithin(0.05f, vec3(0.125f)));
    material.sphere_mode = 2;
    EXPECT_THAT(shown(material, 1), IsWithin(0.06f, vec3(0.75f)));
}

TEST(Mmd, OnlyAuthoredTakesTheEdges) {
    auto record = [&](const char* look, int material) {
        return Stage({dancer()}, Look::load(look)).data().frame({8, 8}).material_table.materials->at(material);
    };
    EXPECT_EQ(record("authored", 0).outline_color, AXIS_X);
    EXPECT_EQ(record("authored", 0).outline_width, 2);
    EXPECT_NE(record("anime", 0).outline_color, AXIS_X);
    EXPECT_EQ(record("authored", 1).outline_width, 0);
    EXPECT_GT(record("anime", 1).outline_width, 0);
}

TEST(Mmd, HairFallsAndAnyMomentIsTheSameAloneAsInItsSequence) {
    VmdBuilder shaking;
    for (int second = 0; second < 13; ++second)
        shaking.bone("頭", 30 * second, vec3(0), mmd_turn(second % 2 == 0 ? 50 : -50, AXIS_Y));
    const Posed still(dancer(), playing(VmdBuilder().bone("頭", 0, vec3(0))));
    EXPECT_LT(still.node("髪先").y, still.node("髪").y - 2.5 * MMD_UNIT);
    EXPECT_THAT(still.node("髪"), IsWithin(0.005f, from_mmd({0, 18, 1.5})));

    const Posed played(dancer(), playing(shaking));
    std::vector<vec3> tips;
    for (int frame = 0; frame < 12 * 24; ++frame) tips.push_back(played.node("髪先", frame / 24.0));
    for (int frame : {275, 30, 241}) {
        EXPECT_EQ(Posed(dancer(), playing(shaking)).node("髪先", frame / 24.0), tips[frame]);
        EXPECT_EQ(played.node("髪先", frame / 24.0), tips[frame]);
    }
    EXPECT_GT(glm::distance(tips[275], Posed(dancer(), playing(shaking) + "springs = false").node("髪先", 275 / 24.0)),
              0.1);
}

TEST(Mmd, ACutToAnotherPlaceDoesNotFlingTheHair) {
    auto hanging = [](float jump, double time) {
        const Posed posed(dancer(), playing(VmdBuilder()
                                                .bone("センター", 15, vec3(0))
                                                .bone("センター", 16, {jump, 0, 0})
                                                .bone("センター", 40, {jump, 0, 0})));
        return posed.node("髪先", time) - posed.node("頭", time);
    };
    for (double time : {0.55, 0.6, 0.8}) EXPECT_THAT(hanging(60, time), IsWithin(0.005f, hanging(0, time)));
}

TEST(Mmd, ADancePlaysOnAnyHumanoidWithItsFootIkAndFace) {
    GltfBuilder gltf = figure();
    const int face = gltf.add_object(quad({0, 1.55, 0.12}, vec2(0.05f)));
    nlohmann::json& mesh = gltf.json["meshes"][gltf.json["nodes"][face]["mesh"].get<int>()];
    mesh["primitives"][0]["targets"] = {nlohmann::json::object(), nlohmann::json::object()};
    mesh["extras"]["targetNames"] = {"Face.M_F00_Fcl_EYE_Close", "aa"};
    const Posed posed(Model::load(gltf.save("figure.glb")), playing(VmdBuilder()
                                                                        .bone("センター", 0, vec3(0))
                                                                        .bone("センター", 30, {1, -3, 0})
                                                                        .morph("まばたき", 0, 0.25f)
                                                                        .morph("あ", 0, 0.5f)));
    EXPECT_LT(posed.node("mixamorig:Hips", 1).y, 0.7);
    EXPECT_THAT(posed.node("mixamorig:LeftFoot", 1), IsWithin(0.015f, posed.node("mixamorig:LeftFoot")));
    EXPECT_LT(posed.node("mixamorig:LeftHand").y, 1.1);  // MMD's arms rest lowered
    EXPECT_THAT(posed.state().pose.weights[face], testing::ElementsAre(0.25f, 0.5f));
}

TEST(Mmd, AnyHumanoidClipPlaysOnAPmxDespiteItsIk) {
    write_scratch("step.bvh", bvh_of({}));
    const Posed posed(dancer(), "clip = 'step.bvh'");
    EXPECT_THAT(glm::normalize(posed.node("左手首", 1) - posed.node("左腕", 1)), IsWithin(0.02f, AXIS_Y));
    EXPECT_THAT(posed.node("左足首D", 1), IsWithin(0.02f, vec3(0.08, 0.08, 0.5 * 0.88 / 0.9)));
}

TEST(Mmd, ADanceThatIsGivenToAllLeavesTheStageStanding) {
    PmxBuilder scenery;
    scenery.add_square(vec3(0), 30, PmxBuilder::on_bone(scenery.add_bone("センター", vec3(0), NONE)), {});
    const Model hall = model_named("hall.pmx", scenery.bytes());
    const Look look =
        Look::parse("[models.'*']\n" + playing(VmdBuilder().bone("センター", 30, {5, 0, 0})), scratch("look.toml"));
    EXPECT_EQ(Stage({dancer(), hall}, look).data().at(1, 24).poses[1].position(0), vec3(0));
    EXPECT_THAT(Stage({hall}, look).data().at(1, 24).poses[0].position(0), is_near(from_mmd({5, 0, 0})));
}

TEST(Mmd, APoseIsTheSameInAnyEncodingAndMakesAStill) {
    const std::string pose = "Vocaloid Pose Data file\n\nm.osm;\n1;\nBone0{センター\n0,-2,0; // x\n0,0,0,1;\n}\n";
    for (const std::string& saved : {sample_files().at("pose.vpd"), pose, "\xef\xbb\xbf" + pose}) {
        write_scratch("pose.vpd", saved);
        EXPECT_THAT(Posed(dancer(), "clip = 'pose.vpd'").node("左ひざ"), is_near(from_mmd({1, 5, -3})));
    }
    EXPECT_EQ(shell("ramptoon render dancer.pmx pose.vpd --size 8x8").errors, "");
    EXPECT_TRUE(made("dancer.png"));
}

TEST(Mmd, ACameraCirclesZoomsCutsAndBringsItsLight) {
    write_scratch("camera.vmd", VmdBuilder()
                                    .camera(0, -50, {0, 10, 0}, vec3(0), 30)
                                    .camera(30, -50, {0, 10, 0}, {0, TAU, 0}, 50)
                                    .camera(31, -25, vec3(0), vec3(0), 90)
                                    .light(0, {0.6, 0, 0.6}, {0, 0, 1})
                                    .bytes());
    const Stage stage({dancer()}, Look::load("authored", {"camera.file=" + in_quotes(scratch("camera.vmd").string())}));
    auto frame_at = [&](double time) { return stage.data().frame({.width = 100, .height = 100, .time = time}); };
    EXPECT_THAT(frame_at(0).data.camera.eye, is_near({0, 0.8, 4}));
    EXPECT_THAT(frame_at(0.25).data.camera.eye, is_near({4, 0.8, 0}));
    EXPECT_THAT(frame_at(1.02).data.camera.eye, is_near({0, 0.8, 4}));
    EXPECT_THAT(frame_at(31 / 30.0).data.camera.eye, is_near({0, 0, 2}));
    EXPECT_NEAR(frame_at(31 / 30.0).data.camera.focal, 50, 0.01);
    EXPECT_THAT(frame_at(0).lights->at(0).direction, is_near(AXIS_Z));
    EXPECT_LT(frame_at(0).lights->at(0).color.g, 0.3);

    playing(VmdBuilder().bone("頭", 0, vec3(0)));
    EXPECT_EQ(shell("ramptoon render dancer.pmx camera.vmd motion.vmd --time 0.25 --size 16x16 -o a.png").errors, "");
    EXPECT_EQ(
        shell("ramptoon render dancer.pmx --camera camera.vmd --clip motion.vmd --time 0.25 --size 16x16 -o b.png")
            .errors,
        "");
    EXPECT_EQ(differing(Pixels(scratch("a.png")), Pixels(scratch("b.png")), 0), 0);
    EXPECT_THAT(error_of([&] { Posed(dancer(), "clip = 'camera.vmd'"); }), HasSubstr("--camera"));
}

TEST(RealModels, APmxAndItsPmdTwinMoveAlike) {
    NEEDS_SHARED_MODELS();
    const Path folder = SHARED_MODELS / "mmd/gene";
    const std::string settings = "springs = false\nclip = " + in_quotes((folder / "motion/22_apology.vmd").string());
    const Posed pmx(Model::load(folder / "Gene_light.pmx"), settings);
    const Posed pmd(Model::load(folder / "Gene_light.pmd"), settings);
    EXPECT_THAT(pmx.asset().warnings, testing::ElementsAre());
    EXPECT_GT(glm::distance(pmx.node("頭", 1), pmx.node("頭", 0)), 0.02);
    EXPECT_THAT(pmx.node("右足首", 1), IsWithin(0.01f, pmd.node("右足首", 1)));  // IK ends a little short of its goal
    for (const char* bone : {"頭", "左手首", "右足"})
        EXPECT_THAT(pmx.node(bone, 1), is_near(pmd.node(bone, 1))) << bone;
}

}  // namespace
}  // namespace ramptoon
