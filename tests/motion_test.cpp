// Clips, retargeting, expressions, gaze, constraints, springs and keyframes.
#include "stage/stage.h"
#include "support/figure.h"

namespace ramptoon {
namespace {

using Json = nlohmann::json;

vec4 turn(float degrees, vec3 axis) {
    quat q = glm::angleAxis(glm::radians(degrees), axis);
    return {q.x, q.y, q.z, q.w};
}

Stage staged(const Model& model, const std::string& settings) {
    return {{model}, Look::parse("base = 'blank'\n[models.'*']\n" + settings, scratch("look.toml"))};
}

ModelState moment_of(const Stage& stage, double time) { return stage.data().models()[0].animator->at(time); }

MATCHER_P(IsAt, expected, "") {
    *result_listener << "is at " << arg.x << " " << arg.y << " " << arg.z;
    return glm::distance(vec3(arg), vec3(expected)) < 1e-3f;
}

// The nodes of figure().

/// The figure with its bones listed under a VRM extension.
GltfBuilder vrm_figure(const std::string& extension) {
    GltfBuilder gltf = figure();
    std::vector<std::string> names{"hips", "spine", "neck", "head"};
    for (const std::string side : {"left", "right"}) {
        for (const char* bone : {"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"})
            names.push_back(side + bone);
    }
    Json& bones = gltf.json["extensions"][extension]["humanoid"]["humanBones"];
    for (size_t i = 0; i < names.size(); ++i) {
        if (extension == "VRM") {
            bones.push_back({{"bone", names[i]}, {"node", i + 1}});
            Json& offset = gltf.json["nodes"][i + 1]["translation"];
            offset[0] = -offset[0].get<float>();
        } else {
            bones[names[i]]["node"] = i + 1;
        }
    }
    return gltf;
}

/// Over a second it raises the left arm, nods and steps forward.
GltfBuilder greeting() {
    GltfBuilder clip = vrm_figure("VRMC_vrm_animation");
    clip.animate(LEFT_ARM, "rotation", {0, 1}, std::vector{turn(0, AXIS_Z), turn(90, AXIS_Z)});
    clip.animate(HEAD - 1, "rotation", {0, 1}, std::vector{turn(0, AXIS_X), turn(90, AXIS_X)});
    clip.animate(HIPS, "translation", {0, 1}, std::vector{vec3(0, 0.9, 0), vec3(0, 0.9, 0.5)});
    return clip;
}

TEST(Clips, FollowEachInterpolationAndHoldTheirEnds) {
    GltfBuilder gltf;
    for (int i = 0; i < 4; ++i) gltf.add_object(quad(vec3(0), vec2(1)));
    gltf.animate(0, "translation", {1, 3}, std::vector{vec3(0), vec3(4, 0, 0)});
    gltf.animate(1, "translation", {1, 3}, std::vector{vec3(0), vec3(4, 0, 0)}, "STEP");
    gltf.animate(2, "translation", {1, 3}, std::vector{vec3(0), vec3(0), AXIS_Y, vec3(0), vec3(4, 0, 0), vec3(0)},
                 "CUBICSPLINE");
    gltf.animate(3, "rotation", {1, 3}, std::vector{turn(0, AXIS_Z), -turn(120, AXIS_Z)});
    Stage stage = staged(gltf.load(), "clip = 'move'");
    Pose pose = moment_of(stage, 1.5).pose;
    EXPECT_THAT(pose.position(0), IsAt(vec3(1, 0, 0)));
    EXPECT_THAT(pose.position(1), IsAt(vec3(0)));
    EXPECT_THAT(pose.position(2), IsAt(vec3(4 * 0.15625, 2 * 0.140625, 0)));
    EXPECT_THAT(pose.world[3][0], IsAt(vec3(std::sqrt(0.75), 0.5, 0)));
    EXPECT_THAT(moment_of(stage, 0).pose.position(2), IsAt(vec3(0)));
    EXPECT_THAT(moment_of(stage, 9).pose.position(1), IsAt(vec3(4, 0, 0)));
    EXPECT_THAT(error_of([&] { staged(gltf.load(), "clip = 'mve'"); }), HasSubstr("did you mean \"move\""));
}

TEST(Clips, ALoopDoesNotRepeatItsFirstFrameAndAOneShotKeepsItsLast) {
    GltfBuilder gltf;
    gltf.animate(gltf.add_object(quad(vec3(0), vec2(1))), "translation", {0, 0.5, 1},
                 std::vector{vec3(0), AXIS_X, vec3(0)});
    EXPECT_EQ(staged(gltf.load(), "clip = 0").frame_count(24), 24);
    EXPECT_EQ(staged(gltf.load(), "clip = 0\nloop = false").frame_count(24), 25);
    EXPECT_THAT(moment_of(staged(gltf.load(), "clip = 0\nclip_speed = 2"), 1.25).pose.position(0), IsAt(AXIS_X));
}

TEST(Retargeting, MovesEveryKindOfHumanoidAlike) {
    greeting().save("greeting.vrma");
    // A rig of half the size whose arm rests 45 degrees down, and whose hips are turned within it.
    GltfBuilder small = figure();
    small.json["nodes"][0]["scale"] = {0.5, 0.5, 0.5};
    small.json["nodes"][0]["rotation"] = {0, 1, 0, 0};
    vec4 down = turn(-45, AXIS_Z);
    small.json["nodes"][LEFT_ARM]["rotation"] = {down.x, down.y, down.z, down.w};
    for (auto [gltf, size] :
         {std::pair(vrm_figure("VRMC_vrm"), 1.0f), std::pair(vrm_figure("VRM"), 1.0f), std::pair(small, 0.5f)}) {
        Pose pose = moment_of(staged(gltf.load(), "clip = 'greeting.vrma'\n[scene]\nfacing = 'auto'"), 1).pose;
        EXPECT_THAT(pose.position(HIPS), IsAt(vec3(0, 0.9, 0.5) * size));
        EXPECT_THAT(pose.position(LEFT_HAND), IsAt(vec3(0.15, 1.85, 0.5) * size));
        EXPECT_THAT(pose.position(HEAD), IsAt(vec3(0, 1.4, 0.65) * size));
    }
    EXPECT_THAT(error_of([] { staged(ball(), "clip = 'greeting.vrma'"); }), HasSubstr("no humanoid skeleton"));
}

TEST(Retargeting, AFootThatHangsFromTheRootStaysOnItsLeg) {
    greeting().save("greeting.vrma");
    constexpr int LEFT_FOOT = 10;
    GltfBuilder rig = figure();
    rig.json["nodes"][LEFT_FOOT - 1]["children"].erase(0);
    rig.json["nodes"][0]["children"].push_back(LEFT_FOOT);
    rig.json["nodes"][LEFT_FOOT]["translation"] = {0.07, 0.05, 0};
    Pose pose = moment_of(staged(rig.load(), "clip = 'greeting.vrma'"), 1).pose;
    EXPECT_THAT(pose.position(LEFT_FOOT), IsAt(vec3(0.07, 0.05, 0.5)));
}

TEST(Retargeting, HipsOnTheFloorDoNotMagnifyTheStride) {
    GltfBuilder clip = figure();
    clip.json["nodes"][HIPS]["translation"][1] = 0.01;
    for (int child : clip.json["nodes"][HIPS]["children"]) {
        Json& offset = clip.json["nodes"][child]["translation"];
        if (offset.is_array()) offset[1] = offset[1].get<float>() + 0.89f;
    }
    clip.animate(HIPS, "translation", {0, 1}, std::vector{vec3(0, 0.01, 0), vec3(0, 0.18, 0)});
    clip.save("hop.glb");
    EXPECT_THAT(moment_of(staged(figure().load(), "clip = 'hop.glb'"), 1).pose.position(HIPS),
                IsAt(vec3(0, 0.9 + 0.17, 0)));
}

TEST(Framing, AFaceShotHoldsEveryHead) {
    figure().save("figure.glb");
    Look look = Look::parse(
        "camera.shot = 'face'\nmodels = [{file = 'figure.glb', position = [-1, 0, 0]}, {file = 'figure.glb', position "
        "= [1, 0, 0]}]",
        scratch("look.toml"));
    Camera camera = Stage({}, look).data().frame({100, 100}).data.camera;
    float half_width = camera.eye.z * 50 / camera.focal;
    EXPECT_GT(half_width, 1.11);
    EXPECT_LT(half_width, 1.4);
}

TEST(Retargeting, ASmallTurnMayComeAsEitherOfItsQuaternions) {
    Model model = ball();
    for (float sign : {1.0f, -1.0f}) {
        Pose pose = rest_pose(model.data()->asset(), mat4(1));
        turn_in_world(model.data()->asset(), pose, 0, glm::angleAxis(0.1f, AXIS_Z) * sign);
        EXPECT_THAT(pose.local[0].rotation * AXIS_X, IsAt(vec3(std::cos(0.1), std::sin(0.1), 0)));
    }
}

TEST_P(Drawing, BothVersionsOfVrmPlayAClipAlike) {
    greeting().save("greeting.vrma");
    Look look = Look::parse("base = 'blank'\nmodels.'*'.clip = 'greeting.vrma'\nlights.key = {}\ncamera.yaw = 30",
                            scratch("look.toml"));
    View view{.width = 200, .height = 200, .time = 0.7};
    Pixels modern = draw(vrm_figure("VRMC_vrm").load(), look, view);
    EXPECT_GT(modern.sum().a, 500);
    EXPECT_EQ(differing(modern, draw(vrm_figure("VRM").load(), look, view), 16), 0);
}

TEST(Framing, HoldsTheWholeMotionWithOneCamera) {
    greeting().save("greeting.vrma");
    Stage stage = staged(figure().load(), "clip = 'greeting.vrma'\n[camera]\nyaw = 60");
    for (double time : {0.0, 0.3, 0.6, 1.0}) {
        View view{.width = 100, .height = 100, .time = time};
        EXPECT_EQ(stage.data().frame(view).data.camera.eye, stage.data().frame({100, 100}).data.camera.eye);
        Pixels(renderer_for(Device::Cpu).render(stage, view)).each([](int x, int y, vec4 color) {
            EXPECT_TRUE(color.a == 0 || (std::min(x, y) > 1 && std::max(x, y) < 98));
        });
    }
}

TEST_P(Drawing, ExpressionsMorphRecolourAndOverrideEachOther) {
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(0.2f)), R"({"emissiveFactor": [0, 0, 0]})");
    for (vec3 move : {AXIS_X, AXIS_Y})
        gltf.last_primitive()["targets"].push_back({{"POSITION", gltf.add_floats(std::vector(4, move))}});
    gltf.json["extensions"]["VRMC_vrm"]["expressions"]["preset"] = Json::parse(R"({
        "happy": {"overrideBlink": "blend", "materialColorBinds": [{"material": 0, "type": "emissionColor", "targetValue": [1, 0, 0, 1]}]},
        "blink": {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 1}]},
        "aa": {"isBinary": true, "morphTargetBinds": [{"node": 0, "index": 1, "weight": 0.5}]}})");
    Pixels picture = draw(gltf.load(), "models.'*'.expressions = {Happy = 0.25, blink = 1, aa = 0.6}");
    EXPECT_THAT(picture.at({0.75f, 0.5f}), IsColor(vec3(0.25, 0, 0)));
    EXPECT_EQ(picture.at({1.0f, 0.5f}).a, 0);
    EXPECT_THAT(error_of([&] { draw(gltf.load(), "models.'*'.expressions.hapy = 1"); }),
                HasSubstr("did you mean \"happy\""));
}

TEST_P(Drawing, AnEmissionExpressionKeepsTheMaterialsStrength) {
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(1)), R"({"emissiveFactor": [0.05, 0, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}})");
    gltf.json["extensions"]["VRMC_vrm"]["expressions"]["preset"] = Json::parse(
        R"({"angry": {"materialColorBinds": [{"material": 0, "type": "emissionColor", "targetValue": [0.15, 0, 0, 1]}]}})");
    EXPECT_THAT(draw(gltf.load(), "").at({0, 0}), IsColor(vec3(0.2, 0, 0)));
    EXPECT_THAT(draw(gltf.load(), "models.'*'.expressions.angry = 1").at({0, 0}), IsColor(vec3(0.6, 0, 0)));
}

TEST(Expressions, PlayFromAnAnimationWithNoBodyAndWarnIfTheyBindNothing) {
    GltfBuilder clip;
    clip.json["nodes"] = Json::parse("[{}, {}]");
    for (int node : {0, 1}) clip.animate(node, "translation", {0, 1}, std::vector{vec3(0), AXIS_X});
    clip.json["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"] = {{"blink", {{"node", 0}}},
                                                                              {"sad", {{"node", 1}}}};
    clip.save("face.vrma");

    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(1)));
    gltf.last_primitive()["targets"].push_back({{"POSITION", gltf.add_floats(std::vector(4, AXIS_X))}});
    gltf.json["extensions"]["VRMC_vrm"]["expressions"]["preset"] =
        Json::parse(R"({"blink": {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 1}]}, "sad": {}})");
    Stage playing = staged(gltf.load(), "clip = 'face.vrma'");
    EXPECT_FLOAT_EQ(moment_of(playing, 0.25).pose.weights[0][0], 0.25f);
    EXPECT_THAT(playing.warnings(), testing::ElementsAre(HasSubstr("binds nothing to \"sad\"")));
    EXPECT_THAT(staged(gltf.load(), "expressions = {sad = 1, blink = 1}").warnings(),
                testing::ElementsAre(HasSubstr("\"sad\" binds nothing")));
}

TEST(Gaze, TurnsEachEyeThroughItsRangeMap) {
    GltfBuilder gltf = vrm_figure("VRMC_vrm");
    Json& vrm = gltf.json["extensions"]["VRMC_vrm"];
    int eye = 0;
    for (const char* name : {"leftEye", "rightEye"}) {
        eye = GlbWriter::push(gltf.json["nodes"], {{"name", name}});
        gltf.json["nodes"][HEAD]["children"].push_back(eye);
        vrm["humanoid"]["humanBones"][name]["node"] = eye;
    }
    vrm["lookAt"] = Json::parse(R"({"type": "bone", "rangeMapHorizontalOuter": {"inputMaxValue": 90, "outputScale": 60},
                                    "rangeMapHorizontalInner": {"inputMaxValue": 30, "outputScale": 10}})");
    Pose pose = moment_of(staged(gltf.load(), "look_at = [2, 1.55, 2]"), 0).pose;
    EXPECT_NEAR(glm::degrees(std::asin(pose.world[eye - 1][2].x)), 30, 0.01);
    EXPECT_NEAR(glm::degrees(std::asin(pose.world[eye][2].x)), 10, 0.01);
}

TEST(Constraints, CopyRollAndAimInDependencyOrder) {
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(1)));
    gltf.json["nodes"][0]["translation"] = {0, 0, 2};
    gltf.animate(0, "rotation", {0, 1}, std::vector{turn(0, AXIS_X), turn(120, AXIS_X)});
    for (const char* rule :
         {R"({"rotation": {"source": 2, "weight": 0.5}})", R"({"roll": {"source": 0, "rollAxis": "X", "weight": 0.5}})",
          R"({"aim": {"source": 0, "aimAxis": "NegativeY"}})"}) {
        gltf.json["nodes"].push_back({{"extensions", {{"VRMC_node_constraint", {{"constraint", Json::parse(rule)}}}}}});
    }
    Pose pose = moment_of(staged(gltf.load(), "clip = 0"), 1).pose;
    EXPECT_THAT(pose.world[1][1], IsAt(vec3(0, std::sqrt(0.75), 0.5)));
    EXPECT_THAT(pose.world[2][1], IsAt(vec3(0, 0.5, std::sqrt(0.75))));
    EXPECT_THAT(pose.world[3][1], IsAt(-AXIS_Z));
}

/// A chain of three joints that sticks out sideways over a ball, on a root that starts to turn after half a second.
Model chain() {
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(0.1f)));
    gltf.json["nodes"].push_back({{"children", {2}}});
    gltf.json["nodes"][0]["children"] = {1};
    for (int i = 2; i <= 5; ++i)
        gltf.json["nodes"].push_back({{"translation", {0.1, 0, 0}}, {"children", i < 5 ? Json{i + 1} : Json::array()}});
    gltf.animate(1, "rotation", {0.5, 1, 2}, std::vector{turn(0, AXIS_Y), turn(80, AXIS_Y), turn(80, AXIS_Y)});
    Json& springs = gltf.json["extensions"]["VRMC_springBone"] = Json::parse(R"({
        "colliders": [{"node": 1, "shape": {"sphere": {"offset": [0.2, -0.15, 0], "radius": 0.1}}}],
        "colliderGroups": [{"colliders": [0]}], "springs": [{"center": 0, "colliderGroups": [0]}]})");
    for (int i = 2; i <= 5; ++i)
        springs["springs"][0]["joints"].push_back(
            {{"node", i}, {"gravityPower", 1}, {"hitRadius", 0.01}, {"dragForce", 0.3}});
    return gltf.load();
}

TEST(Springs, StartAtRestAndDependOnNeitherScaleNorFrameRate) {
    auto tips = [](float scale, int fps) {
        Stage stage = staged(chain(), fmt::format("clip = 0\nposition = [10, 0, 0]\nscale = {}", scale));
        std::vector<vec3> seen;
        for (int frame = 0; frame <= 2 * fps; ++frame) {
            Pose pose = moment_of(stage, static_cast<double>(frame) / fps).pose;
            if (frame % (fps / 4) == 0) seen.push_back((pose.position(5) - pose.position(0)) / scale);
            for (int joint : {3, 4, 5})
                EXPECT_GT(glm::distance(pose.position(joint), transform_point(pose.world[1], {0.2, -0.15, 0})),
                          0.1 * scale);
        }
        return seen;
    };
    std::vector<vec3> first = tips(1, 12);
    EXPECT_LT(first[0].y, -0.05);
    EXPECT_THAT(first[1], IsAt(first[0]));
    vec3 rigid = glm::angleAxis(glm::radians(80.0f), AXIS_Y) * first[0];
    EXPECT_GT(glm::distance(first[4], rigid), 0.02);
    for (auto [scale, fps] : {std::pair(1.0f, 60), std::pair(8.0f, 12), std::pair(8.0f, 60)}) {
        std::vector<vec3> other = tips(scale, fps);
        for (size_t i = 0; i < first.size(); ++i)
            EXPECT_THAT(other[i], IsAt(first[i])) << scale << " " << fps << " " << i;
    }
}

TEST(Springs, AMomentIsTheSameWhateverCameBefore) {
    Stage used = staged(chain(), "clip = 0\nloop = true");
    for (double time : {25.0, 0.9, 11.3, 11.2}) {
        EXPECT_EQ(moment_of(used, time).pose.world,
                  moment_of(staged(chain(), "clip = 0\nloop = true"), time).pose.world);
    }
}

TEST_P(Drawing, KeyframesMoveLightsMaterialsAndModelsAndStepsHoldOnlyTheModels) {
    Look look = flat_look(R"(
        scene.step = 2
        lights.key = {direction = [0, 0, 1], intensity = {keys = [[0, 0], [1, 1]]}}
        materials.'*'.base_color = {keys = [[0, [1, 0, 0]], [1, [0, 0, 1]]]}
        models.'*'.position = {keys = [[0, [-1, 0, 0]], [1, [1, 0, 0]]]})");
    Pixels picture = draw(model_of({{"card", quad(vec3(0), vec2(0.1f))}}), look,
                          {.width = 100, .height = 100, .time = 0.75, .fps = 4});
    EXPECT_THAT(picture.at({0, 0}), IsColor(vec3(0.25, 0, 0.75) * 0.75f));
}

TEST_P(Drawing, KeyframesReachInsideRampsAndMaps) {
    write_png("white.png", {1, 1}, [](int, int) { return ivec4(255); });
    Look look = flat_look(R"(
        lights.key.direction = [0, 0, 1]
        diffuse_ramps.dusk = {color = [[0, {keys = [[0, [1, 0, 0]], [1, [0, 0, 1]]]}]], alpha = [[0, 0], [1, 1]]}
        [materials.'*']
        diffuse_ramp = 'dusk'
        shadow_color = [0, 0, 0]
        diffuse_offset = -0.5
        diffuse_offset_map = {file = 'white.png', strength = {keys = [[0, 0], [1, 0.4]]}})");
    Model card = model_of({{"card", quad(vec3(0), vec2(1))}});
    EXPECT_EQ(Stage({card}, look).frame_count(4), 5);
    EXPECT_THAT(draw(card, look, {.width = 20, .height = 20}).at({0, 0}), IsColor(vec3(0.5, 0, 0)));
    EXPECT_THAT(draw(card, look, {.width = 20, .height = 20, .time = 0.75}).at({0, 0}),
                IsColor(vec3(0.25, 0, 0.75) * 0.65f));
}

TEST_P(Drawing, AFilesOwnCameraAndLightFollowItsClip) {
    GltfBuilder gltf;
    gltf.add_object(quad(vec3(0), vec2(0.2f)));
    gltf.json["cameras"] = Json::parse(R"([{"type": "orthographic", "orthographic": {"xmag": 1.25, "ymag": 1.25}}])");
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"] = Json::parse(R"([{"type": "point"}])");
    gltf.json["nodes"].push_back(Json::parse(R"({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})"));
    gltf.animate(1, "translation", {0, 1}, std::vector{vec3(0, 0, 1), vec3(1, 0, 1)});
    Pixels picture =
        draw(gltf.load(), Look::load("authored", {"models.*.clip=0"}), {.width = 401, .height = 401, .time = 1});
    EXPECT_THAT(picture.at({-1, 0}), IsColor(vec3(0.5)));
}

TEST_P(Drawing, ASceneHasModelsWithTheirOwnPlacesAndRulesAndASetThatIsNotFramed) {
    Look look = Look::parse(R"(
        base = 'blank'
        camera.ortho_height = 0
        defaults.unlit = true
        models.left = {file = 'builtin:ball', position = [-1, 0, 0], materials.'*'.base_color = [1, 0, 0]}
        models.right = {file = 'builtin:ball', position = [1, 0, 0], materials.'*'.base_color = [0, 1, 0]}
        models.hill = {file = 'builtin:ball', set = true, scale = 20, position = [0, 0, -30]})");
    Pixels picture(renderer_for(GetParam()).render(Stage({}, look), {100, 100}));
    EXPECT_THAT(picture(10, 50), IsColor(vec3(1, 0, 0)));
    EXPECT_THAT(picture(90, 50), IsColor(vec3(0, 1, 0)));
    EXPECT_THAT(picture(50, 5), IsColor(vec3(1)));
}

TEST(RealModels, BothCharactersDanceAndWalkWithTheirFeetOnTheGround) {
    NEEDS_SHARED_MODELS();
    for (const char* file : {"anime/girl.vrm", "anime/boy/scene.gltf"}) {
        Model model = Model::load(SHARED_MODELS / file);
        for (const char* clip : {"anim/ual_Dance_Loop.vrma", "anim/ual_Walk_Loop.vrma"}) {
            Stage stage = staged(model, fmt::format("clip = '{}'", (SHARED_MODELS / clip).string()));
            const StagedModel& staged_model = stage.data().models()[0];
            auto lowest_toe = [&](const Pose& pose) {
                return std::min(pose.position(staged_model.character().humanoid.node("leftToes")).y,
                                pose.position(staged_model.character().humanoid.node("rightToes")).y);
            };
            float height = staged_model.still.position(staged_model.character().humanoid.node("head")).y;
            for (int frame = 0; frame < stage.frame_count(24); ++frame) {
                EXPECT_NEAR(lowest_toe(moment_of(stage, frame / 24.0).pose), lowest_toe(staged_model.still),
                            0.05f * height)
                    << file << clip << frame;
            }
        }
    }
}

}  // namespace
}  // namespace ramptoon
