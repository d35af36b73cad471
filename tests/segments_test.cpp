// Finding the face and the hair of a figure whose material covers more than one part.
#include "analysis/segments.h"

#include "support/figure.h"

namespace ramptoon {
namespace {

constexpr int SPINE = 2;
const vec3 JOINT(0, 1.55, 0);

/// A skull with a rough skin and an open neck, which goes on down into the body if `joined`.
Submesh skull(bool joined) {
    return sheet(64, 48, [&](float u, float v) {
        vec3 p = on_sphere(u, 0.9f * v);
        p *= 1 + 0.02f * std::sin(25 * p.x) * std::sin(25 * p.y);
        return JOINT + 0.1f * p - AXIS_Y * (joined && v > 0.999f ? 0.2f : 0);
    });
}

const Submesh EYE = ellipsoid(JOINT + vec3(0.04, 0, 0.09), vec3(0.012f), 4);
const Submesh LOCK = ellipsoid(JOINT + vec3(0.03, 0.07, 0.08), {0.015, 0.04, 0.01}, 5);
const Submesh HAT = ellipsoid(JOINT + vec3(0, 0.11, 0), {0.2, 0.02, 0.2}, 6);
const Submesh TORSO = ellipsoid({0, 1.2, 0}, vec3(0.15f), 7);

/// The test skeleton wearing a skinned submesh for each material, all of which moves under a morph.
Model figure_wearing(const std::map<std::string, std::vector<Submesh>>& materials) {
    auto asset = std::make_shared<Asset>(figure().load().data()->asset());
    for (Node& node : asset->nodes) node.mesh = NONE;
    Pose pose = rest_pose(*asset, mat4(1));
    asset->skins.push_back({{HEAD, SPINE}, {glm::inverse(pose.world[HEAD]), glm::inverse(pose.world[SPINE])}});
    for (const auto& [name, pieces] : materials) {
        Submesh whole;
        for (const Submesh& piece : pieces) append(whole, piece);
        Influences& set = whole.influences.emplace_back();
        MorphTarget& morph = whole.targets.emplace_back();
        for (vec3 position : whole.positions) {
            set.joints.emplace_back(position.y > 1.4f ? 0 : 1);
            set.weights.emplace_back(1, 0, 0, 0);
            morph.push_back({static_cast<uint32_t>(morph.size()), AXIS_X * (0.1f * position.x), vec3(0)});
            whole.colors.emplace_back(1, glm::fract(position.y * 5), 1, 1);
        }
        Node& node = add_object(*asset, name, whole, {});
        node.skin = 0;
        node.weights = {1};
    }
    return model_from(asset);
}

Model atlas_figure(const std::vector<Submesh>& pieces) { return figure_wearing({{"atlas", pieces}}); }

using Counts = std::map<int, size_t>;

Counts triangles_by_part(const Asset& asset) {
    Counts counts;
    const Character character = find_character(asset);
    for (const Segment& segment : character.segments) {
        if (std::ranges::count(character.divided, segment.submesh, [](const auto& share) { return share.get(); }) > 0)
            counts[segment.part] += segment.submesh->triangles.size();
    }
    return counts;
}

TEST(Segments, OneMaterialIsDividedIntoFaceHairHatAndBody) {
    Model model = atlas_figure({LOCK, HAT, skull(false), TORSO, EYE});
    EXPECT_EQ(triangles_by_part(model.data()->asset()),
              (Counts{{PART_OTHER, TORSO.triangles.size()},
                      {PART_FACE, skull(false).triangles.size() + EYE.triangles.size()},
                      {PART_HAIR, LOCK.triangles.size()},
                      {PART_CLOTH, HAT.triangles.size()}}));
    EXPECT_THAT(model.describe(), HasSubstr("atlas, divided into cloth, face, hair, other"));
}

TEST(Segments, AFaceThatIsOneWithTheBodyKeepsItsPartAndAFacetedHeadIsLeftAlone) {
    EXPECT_EQ(triangles_by_part(atlas_figure({skull(true), EYE}).data()->asset()),
              (Counts{{PART_OTHER, skull(true).triangles.size()}, {PART_FACE, EYE.triangles.size()}}));
    EXPECT_THAT(triangles_by_part(atlas_figure({cube(JOINT, 0.09f), LOCK, TORSO}).data()->asset()), testing::IsEmpty());
}

TEST_P(Drawing, AFaceThatIsCalledSkinIsNotMistakenForTheTongueBehindIt) {
    const Submesh tongue = ellipsoid(JOINT + vec3(0, 0.005, 0.03), vec3(0.02f), 4);
    const Submesh nose = ellipsoid(JOINT + 0.1f * AXIS_Z, vec3(0.01f), 4);
    const Model model =
        figure_wearing({{"skin", {skull(true), nose, TORSO}}, {"mouth", {tongue}}, {"hair", {LOCK}}, {"white", {EYE}}});
    EXPECT_EQ(triangles_by_part(model.data()->asset()), (Counts{{PART_FACE, EYE.triangles.size()}}));
    const Pixels close_up = draw(model, Look::load("blank", {"camera.shot=face"}), {100, 100, PixelFormat::Float});
    EXPECT_THAT(close_up.sum().a / (100 * 100), testing::AllOf(testing::Gt(0.2), testing::Lt(0.8)));
}

const std::string CLOSE_UP = "camera = {position = [0, 1.55, 5], target = [0, 1.55, 0], ortho_height = 0.25}\n";

TEST_P(Drawing, DividingAMaterialLosesNoSkinMorphOrColour) {
    Model model = atlas_figure({LOCK, HAT, skull(false), TORSO, EYE});
    std::string look = CLOSE_UP + "lights.key.direction = [1, 1, 1]\n";
    EXPECT_EQ(differing(draw(model, look), draw(model, look + "models.'*'.bones.head = ''"), 1), 0);
}

TEST_P(Drawing, AFaceInAMixedMaterialHasOneShadowEdgeAndNoneFromItsEyes) {
    for (bool joined : {false, true}) {
        auto most_edges = [&](const std::string& rule) {
            Pixels picture =
                draw(atlas_figure({skull(joined), EYE, TORSO}),
                     CLOSE_UP + "lights.key.direction = [-2, 0, 1]\ndefaults.shadow_color = [0, 0, 0]\n" + rule);
            int most = 0;
            for (int y = 70; y < 130; ++y) most = std::max(most, picture.crossings(y));
            return most;
        };
        EXPECT_GT(most_edges(""), 1) << joined;
        EXPECT_EQ(most_edges("parts.face.face_shading = 1"), 1) << joined;
    }
}

TEST(RealModels, TheFaceAndHairAreFoundInOneAtlasWhateverItIsCalled) {
    NEEDS_SHARED_MODELS();
    for (const char* file : {"anime/girl.vrm", "anime/boy/scene.gltf"}) {
        Asset asset = Model::load(SHARED_MODELS / file).data()->asset();
        Character named = find_character(asset);
        std::map<int, double> expected;
        for (Node& node : asset.nodes) {
            if (node.mesh == NONE) continue;
            node.name = asset.meshes[node.mesh].name = "m";
            for (Submesh& submesh : asset.meshes[node.mesh].submeshes) {
                int part = named.material_parts[std::exchange(submesh.material, 0)];
                expected[part == PART_EYE || part == PART_BROW ? PART_FACE : part] +=
                    static_cast<double>(submesh.triangles.size());
            }
        }
        for (const char* name : {"atlas", "FaceMouth_00_FACE", "EyeIris_00_EYE", "Hair_00_HAIR"}) {
            asset.materials[0].name = name;
            Counts found = triangles_by_part(asset);
            for (int part : {PART_FACE, PART_HAIR})
                EXPECT_NEAR(static_cast<double>(found[part]) / expected[part], 1, 0.05)
                    << file << " " << name << " " << part;
        }
    }
}

}  // namespace
}  // namespace ramptoon
