// FBX. Each case is read both as ASCII and as binary.
#include <random>

#include "core/text.h"
#include "support/fbx_builder.h"
#include "support/posed.h"

namespace ramptoon {
namespace {

using testing::ElementsAre;

class FbxFiles : public testing::TestWithParam<bool> {
protected:
    [[nodiscard]] Model model() const { return model_named("model.fbx", GetParam() ? fbx_.binary() : fbx_.text()); }

    /// A square with one material of those properties.
    int painted_square(const std::string& properties) {
        const int card = fbx_.add_model("card");
        fbx_.add_square(card);
        return fbx_.add("Material", "paint", "", properties, "", card);
    }

    void bind(int skin, int bone, const std::string& points, const std::string& weights, vec3 place) {
        auto moved_by = [](vec3 v) { return fmt::format("1,0,0,0,0,1,0,0,0,0,1,0,{},{},{},1", v.x, v.y, v.z); };
        fbx_.connect(
            bone, fbx_.add("Deformer", "", "Cluster", "",
                           fbx_array("Indexes", points) + fbx_array("Weights", weights) +
                               fbx_array("Transform", moved_by(-place)) + fbx_array("TransformLink", moved_by(place)),
                           skin));
    }

    FbxBuilder fbx_;
};

INSTANTIATE_TEST_SUITE_P(, FbxFiles, testing::Bool(), [](const auto& info) { return info.param ? "binary" : "ascii"; });

TEST_P(FbxFiles, EachPartOfATransformActsInItsTurn) {
    const std::vector<std::pair<std::string, vec3>> cases{
        {"Lcl Rotation=90,0,90", {0, 1, 0}},
        {"Lcl Rotation=90,0,90; RotationOrder=5", {0, 0, 1}},
        {"Lcl Rotation=0,0,90; PreRotation=90,0,0", {0, 0, 1}},
        {"PostRotation=0,0,90", {0, -1, 0}},
        {"PreRotation=0,0,90; RotationActive=0", {1, 0, 0}},
        {"Lcl Rotation=0,0,90; RotationPivot=2,0,0; RotationOffset=0,0,3", {2, -1, 3}},
        {"Lcl Scaling=3,1,1; ScalingPivot=2,0,0; ScalingOffset=0,1,0", {-1, 1, 0}},
        {"GeometricTranslation=5,5,5", {1, 0, 0}}};
    for (size_t i = 0; i < cases.size(); ++i)
        fbx_.add_model(std::to_string(i), "Lcl Translation=1,0,0", fbx_.add_model("parent", cases[i].first));
    const Posed posed(model());
    for (size_t i = 0; i < cases.size(); ++i)
        EXPECT_THAT(posed.node(std::to_string(i)), is_near(cases[i].second)) << cases[i].first;
}

TEST_P(FbxFiles, AChildTakesItsParentsScaleInOneOfThreeWays) {
    const int parent = fbx_.add_model("parent", "Lcl Scaling=2,3,1");
    for (int way = 0; way < 3; ++way) {
        const int child = fbx_.add_model(
            "child", fmt::format("Lcl Translation=1,0,0; Lcl Rotation=0,0,90; InheritType={}", way), parent);
        fbx_.add_model(std::to_string(way), "Lcl Translation=1,0,0", child);
    }
    const Posed posed(model());
    EXPECT_THAT(posed.node("0"), is_near({2, 2, 0}));
    EXPECT_THAT(posed.node("1"), is_near({2, 3, 0}));
    EXPECT_THAT(posed.node("2"), is_near({2, 1, 0}));
}

TEST_P(FbxFiles, ConvertsItsUnitAndAxesAndSharesAMesh) {
    fbx_.settings = "UnitScaleFactor=2.54; UpAxis=2; FrontAxis=1; FrontAxisSign=-1";
    fbx_.connect(fbx_.add_square(fbx_.add_model("a", "Lcl Translation=0,0,10")), fbx_.add_model("b"));
    const Posed posed(model());
    EXPECT_THAT(posed.box().high, is_near({0.0254, 0.254, 0.0254}));
    EXPECT_EQ(posed.asset().meshes.size(), 1);
    EXPECT_EQ(posed.vertices().size(), 8);
}

TEST_P(FbxFiles, DrawsOnlyWhatIsVisibleAndTheFinestLevelOfDetail) {
    const int group = fbx_.add_model("group", "", 0, "LodGroup");
    for (int model : {fbx_.add_model("fine", "", group), fbx_.add_model("coarse", "", group),
                      fbx_.add_model("child", "", fbx_.add_model("off", "Visibility=0")), fbx_.add_model("rock_LOD0"),
                      fbx_.add_model("rock_LOD1"), fbx_.add_model("UCX_rock")})
        fbx_.add_square(model);
    using Shown = ModelInfo::Mesh;
    EXPECT_THAT(model().info().meshes, testing::UnorderedElementsAre(testing::Field(&Shown::name, "fine"),
                                                                     testing::Field(&Shown::name, "rock_LOD0")));
}

TEST_P(FbxFiles, CurvesHaveTheirTangentsExtrapolationAndLayers) {
    constexpr int CONSTANT_KEYS = 2, LINEAR_KEYS = 4, FLAT_TANGENTS = 0x408;
    const int layer = fbx_.add_take("take", 3);
    auto moved = [&](const std::string& name, int flags, const std::string& after) {
        const int node = fbx_.add_model(name);
        fbx_.add_curve(layer, node, "Lcl Translation", "d|X", {{0, 0}, {1, 1}}, flags,
                       fmt::format("Post-Extrapolation: {{\nType: {}\nRepetition: -1\n}}", after));
        return node;
    };
    moved("step", CONSTANT_KEYS, "C");
    moved("smooth", FLAT_TANGENTS, "C");
    for (const char* way : {"R", "M", "A", "K"}) moved(way, LINEAR_KEYS, way);
    const int layered = moved("layered", LINEAR_KEYS, "C");
    fbx_.add_curve(fbx_.add("AnimationLayer", "", "", "Weight=50", "", fbx_.last_stack), layered, "Lcl Translation",
                   "d|X", {{0, 4}});
    const Posed posed(model(), "clip = 'take'");
    EXPECT_NEAR(posed.node("step", 0.99).x, 0, 1e-4);
    EXPECT_NEAR(posed.node("step", 1).x, 1, 1e-4);
    EXPECT_NEAR(posed.node("smooth", 0.2).x, 3 * 0.04 - 2 * 0.008, 1e-4);
    for (auto [name, x] : {std::pair("R", 0.2), {"M", 0.8}, {"A", 1.2}, {"K", 1.2}, {"layered", 3}})
        EXPECT_NEAR(posed.node(name, 1.2).x, x, 1e-4) << name;
}

TEST_P(FbxFiles, ASkinRestsInItsBindPoseAndStandsAsItWasSaved) {
    const int root = fbx_.add_model("root", "", 0, "LimbNode");
    const int tip = fbx_.add_model("tip", "Lcl Translation=0,1,0; Lcl Rotation=0,0,90", root, "LimbNode");
    bind(fbx_.add("Deformer", "", "Skin", "", "", fbx_.add_square(fbx_.add_model("card"))), tip, "0,1,2,3", "1,1,1,1",
         AXIS_Y);
    const Posed posed(model());
    EXPECT_THAT(posed.vertices().at(2), is_near({0, 2, 0}));
    EXPECT_NEAR(std::ranges::find(posed.asset().nodes, "tip", &Node::name)->rest.rotation.w, 1, 1e-5);
}

TEST_P(FbxFiles, HidingASkeletonLeavesItsSkin) {
    const int group = fbx_.add_model("group");
    const int joint = fbx_.add_model("joint", "", group, "LimbNode");
    bind(fbx_.add("Deformer", "", "Skin", "", "", fbx_.add_square(fbx_.add_model("card"))), joint, "0,1,2,3", "1,1,1,1",
         vec3(0));
    const int layer = fbx_.add_take("take", 1);
    for (int node : {group, joint}) fbx_.add_curve(layer, node, "Visibility", "d|Visibility", {{0, 0}});
    EXPECT_THAT(Posed(model(), "clip = 'take'").vertices().at(2), is_near({1, 1, 0}));
}

TEST_P(FbxFiles, EachMeshFindsItsMaterialsUvSetByName) {
    write_flat_png("t.png", ivec4(255));
    const int material = painted_square("");
    fbx_.add_texture(material, "DiffuseColor", "t.png", "UVSet=second");
    const int other = fbx_.add_model("other");
    fbx_.add_square(other, "LayerElementUV: 1 {\nName: \"second\"\nMappingInformationType: \"ByVertice\"\n" +
                               fbx_array("UV", "0,0,1,0,1,1,0,1") + "}\n");
    fbx_.connect(material, other);
    const Posed posed(model());
    for (const Mesh& mesh : posed.asset().meshes) {
        const AuthoredMaterial& paint = posed.asset().materials.at(mesh.submeshes.at(0).material);
        EXPECT_EQ(paint.surface.get(MaterialKey::base_texture).uv_set, mesh.name == "other" ? 1 : 0) << mesh.name;
    }
}

TEST_P(FbxFiles, DualQuaternionsKeepATwistedLimbsWidth) {
    const int still = fbx_.add_model("still", "", 0, "LimbNode");
    const int twisted = fbx_.add_model("twisted", "Lcl Rotation=0,120,0", 0, "LimbNode");
    for (const char* type : {"Linear", "DualQuaternion"}) {
        const int skin = fbx_.add("Deformer", "", "Skin", "", fmt::format("SkinningType: \"{}\"", type),
                                  fbx_.add_square(fbx_.add_model(type)));
        for (int bone : {still, twisted}) bind(skin, bone, "2", "0.5", vec3(0));
    }
    const std::vector<vec3> vertices = Posed(model()).vertices();
    const vec3 half_way(0.5, 0, -std::sqrt(0.75));
    EXPECT_THAT(vertices.at(2), is_near(AXIS_Y + half_way / 2.0f));
    EXPECT_THAT(vertices.at(6), is_near(AXIS_Y + half_way));
}

TEST_P(FbxFiles, ShapesKeepTheirWeightsNamesAndInbetweens) {
    const int shapes = fbx_.add("Deformer", "face", "BlendShape", "", "", fbx_.add_square(fbx_.add_model("card")));
    const int eye = fbx_.add("Deformer", "face.eye.L", "BlendShapeChannel", "DeformPercent=25",
                             fbx_array("FullWeights", "50,100"), shapes);
    for (const char* move : {"0,2,0", "4,0,0"})
        fbx_.add("Geometry", "", "Shape", "", fbx_array("Indexes", "2") + fbx_array("Vertices", move), eye);
    fbx_.add("Deformer", "brow.L", "BlendShapeChannel", "", "", shapes);
    fbx_.add_curve(fbx_.add_take("take", 1), eye, "DeformPercent", "d|DeformPercent", {{0, 0}, {1, 100}});
    EXPECT_THAT(model().info().expressions, ElementsAre("brow.L", "eye.L"));
    EXPECT_THAT(Posed(model()).vertices().at(2), is_near({1, 2, 0}));
    EXPECT_THAT(Posed(model(), "expressions.'eye.L' = 0.75").vertices().at(2), is_near({3, 2, 0}));
    EXPECT_THAT(Posed(model(), "clip = 0").vertices(0.75).at(2), is_near({3, 2, 0}));
}

TEST_P(FbxFiles, EachProgramsShaderGivesItsColourAndOpacity) {
    const std::vector<std::pair<std::string, vec4>> cases{
        {"DiffuseColor=1,0.5,0; DiffuseFactor=0.5; TransparencyFactor=1; TransparentColor=0,0,0", {0.5, 0.25, 0, 1}},
        {"DiffuseColor=1,0,0; TransparencyFactor=1; TransparentColor=0.25,0.25,0.25", {1, 0, 0, 0.75}},
        {"DiffuseColor=1,0,0; TransparencyFactor=0.4", {1, 0, 0, 0.6}},
        {"DiffuseColor=1,0,0; TransparencyFactor=1; Opacity=0.3", {1, 0, 0, 0.3}},
        {"DiffuseColor=1,0,0; Opacity=0", {1, 0, 0, 1}},
        {"DiffuseColor=0,0,0; Maya|baseColor=0,1,0; Maya|opacity=0.5,0.5,0.5", {0, 1, 0, 0.5}},
        {"Maya|base_color=0,0,1", {0, 0, 1, 1}},
        {"3dsMax|Parameters|base_color=0,1,1,1; 3dsMax|Parameters|transparency=1", {0, 1, 1, 0.25}}};
    for (const auto& [properties, expected] : cases) {
        fbx_ = {};
        painted_square(properties);
        EXPECT_LE(levels_apart(drawn_unlit(model()).at({0, 0}), vec4(vec3(expected) * expected.a, expected.a)), 1)
            << properties;
    }
}

TEST_P(FbxFiles, EachProgramsShaderGivesItsTexture) {
    write_flat_png("Textures/skin.png", {0, 255, 0, 255});
    for (const char* input : {"DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map",
                              "3dsMax|Parameters|base_color_map", "Maya|MyDiffuseSampler"}) {
        fbx_ = {};
        fbx_.add_texture(painted_square("DiffuseColor=0,0,0"), input, "D:\\work\\skin.tga");
        EXPECT_THAT(drawn_unlit(model()).at({0, 0}), IsColor(AXIS_Y)) << input;
    }
}

TEST_P(FbxFiles, TexturesMayBeEmbeddedMovedMaskedOrEmitted) {
    write_png("mask.png", {8, 8}, [](int x, int) { return ivec4(ivec3(x < 4 ? 0 : 100), 255); });
    const int material = painted_square("EmissiveColor=0,0,1; EmissiveFactor=0.5");
    const int texture = fbx_.add_texture(material, "DiffuseColor", "gone.tga", "Translation=0.5,0,0");
    fbx_.add("Video", "", "Clip", "", "Content: , \"AAACAAAAAAAAAAAAAQABABgAAP8A\"", texture);  // one green pixel
    fbx_.add_texture(material, "TransparentColor", "mask.png");
    const Model card = model();
    EXPECT_THAT(card.warnings(), ElementsAre());
    EXPECT_LE(levels_apart(drawn_unlit(card).at({-0.5, 0}), vec4(0, 1, 0, 1) * (100 / 255.0f)), 1);
    EXPECT_EQ(drawn_unlit(card).at({0.5, 0}).a, 0);
    EXPECT_EQ(card.data()->asset().materials[0].surface.get(MaterialKey::emission), vec3(0, 0, 0.5));
}

TEST_P(FbxFiles, SaysWhyAModelHasNoColour) {
    for (auto [properties, cause] : {std::pair("DiffuseColor=0,0,0", "all black"),
                                     {"DiffuseColor=1,1,1", "all white"},
                                     {"DiffuseColor=0.5,0.5,0.5", "all grey"},
                                     {"Maya|knob=1", "cannot be told"}}) {
        fbx_ = {};
        painted_square(properties);
        EXPECT_THAT(model().warnings(), ElementsAre(HasSubstr(cause)));
    }
}

TEST_P(FbxFiles, ItsCameraAndLightPointAsTheyShould) {
    painted_square("DiffuseColor=1,0,0");
    fbx_.add("NodeAttribute", "", "Camera", "FieldOfView=90", "",
             fbx_.add_model("eye", "Lcl Translation=0,0,2; Lcl Rotation=0,90,0", 0, "Camera"));
    fbx_.add("NodeAttribute", "", "Light", "LightType=1", "", fbx_.add_model("sun", "Lcl Rotation=90,0,0", 0, "Light"));
    const Pixels picture(renderer_for(Device::Cpu).render(Stage({model()}, Look::load("authored")), {40, 40}));
    EXPECT_NEAR(picture.sum().a, 400, 1);
    EXPECT_THAT(picture(20, 20), IsColor(AXIS_X));
}

TEST(Fbx, NonsenseIsAnError) {
    Path file = write_scratch("bad.fbx",
                              std::string("Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", 27) + std::string(500, '\xff'));
    EXPECT_THAT(error_of([&] { Model::load(file); }), HasSubstr("bad.fbx: truncated or damaged"));
}

TEST(RealModels, AnFbxMatchesItsGltfTwinServesAsAClipAndMayBeDamagedAnywhere) {
    NEEDS_SHARED_MODELS();
    auto box_of = [](const char* file) {
        return Stage({Model::load(SHARED_MODELS / file)}, Look::load("blank")).data().subject().box;
    };
    // The two were exported in slightly different poses, so this checks the unit and the axes.
    Box fbx = box_of("fbx/Skull.fbx");
    Box gltf = box_of("gltf/stylised/Skull.gltf");
    EXPECT_LT(glm::distance(fbx.low, gltf.low) + glm::distance(fbx.high, gltf.high), 0.02f * glm::length(gltf.size()));
    EXPECT_THAT(error_of([&] { box_of("fbx/blender_279_sausage_6100_ascii.fbx"); }), HasSubstr("6100"));

    Path humanoid = SHARED_MODELS / "fbx/maya_kenney_character_7700_binary.fbx";
    EXPECT_GT(Stage({Model::load(SHARED_MODELS / "anime/girl.vrm")},
                    Look::load("blank", {"models.*.clip=" + humanoid.string()}))
                  .duration(),
              0);

    std::string whole = read_text(SHARED_MODELS / "fbx/blender440_shape_weight_anim_7400_binary.fbx");
    std::mt19937 random(1);
    int refused = 0;
    for (int i = 0; i < 30; ++i) {
        std::string damaged = whole;
        for (int k = 0; k < 8; ++k) damaged[random() % damaged.size()] = static_cast<char>(random());
        refused += error_of([&] { Model::load(write_scratch("damaged.fbx", damaged)); }) != "no error" ? 1 : 0;
    }
    EXPECT_GT(refused, 5);
}

/// Scaled and moved to a box whose diagonal is 1.
std::vector<vec3> normalised(std::vector<vec3> points) {
    Box box;
    for (vec3 point : points) box.add(point);
    for (vec3& point : points) point = (point - box.centre()) / glm::length(box.size());
    return points;
}

/// Of `points`, that have none of `others` within a thousandth.
int unmatched(std::span<const vec3> points, std::vector<vec3> others) {
    constexpr float NEAR = 1e-3f;
    auto x_of = [](vec3 point) { return point.x; };
    std::ranges::sort(others, {}, x_of);
    return static_cast<int>(std::ranges::count_if(points, [&](vec3 point) {
        return std::none_of(std::ranges::lower_bound(others, point.x - NEAR, {}, x_of),
                            std::ranges::upper_bound(others, point.x + NEAR, {}, x_of),
                            [&](vec3 other) { return glm::distance(point, other) < NEAR; });
    }));
}

TEST(RealModels, EachFbxOfTheSuiteMatchesTheMeshThatItsProgramExported) {
    NEEDS_SHARED_MODELS();
    const Path suite = SHARED_MODELS / "fbx/suite";
    const std::vector<std::string> rows = split(trimmed(read_text(suite / "pairs.tsv")), '\n');
    ASSERT_GT(rows.size(), 90);
    for (const std::string& row : std::span(rows).subspan(1)) {
        std::vector<std::string> cells = split(row, '\t');
        cells.resize(4);
        const Posed posed(Model::load(suite / cells[0]), cells[2].empty() ? "" : "clip = " + in_quotes(cells[2]));
        const std::vector<vec3> ours = normalised(posed.vertices(cells[3].empty() ? 0 : std::stod(cells[3])));
        const std::vector<vec3> theirs = normalised(Posed(Model::load(suite / cells[1])).vertices());
        EXPECT_EQ(unmatched(ours, theirs) + unmatched(theirs, ours), 0) << row;
    }
}

}  // namespace
}  // namespace ramptoon
