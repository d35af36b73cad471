// Each character feature, on shapes whose answer is known.
#include "support/sphere.h"

namespace ramptoon {
namespace {

const std::string DARK = "materials.'*'.shadow_color = [0, 0, 0]\n";
const std::string FACE = DARK + "materials.face = {part = 'face', face_shading = 1}\n";
const std::string INK =
    "[materials.'*']\nunlit = true\nbase_color = [0, 1, 0]\noutline_color = [1, 0, 0]\ninner_line_width = 16.2\n";

std::string light_at(float degrees) {
    return fmt::format("lights.key.direction = [{}, 0, {}]\n", std::sin(glm::radians(degrees)),
                       std::cos(glm::radians(degrees)));
}

/// A ball with a nose and a rough skin.
Submesh lumpy_head() {
    return sheet(96, 48, [](float u, float v) {
        vec3 p = on_sphere(u, v);
        return p * (1 + 0.02f * std::sin(25 * p.x) * std::sin(25 * p.y) +
                    0.3f * std::exp(-60 * glm::dot(p - AXIS_Z, p - AXIS_Z)));
    });
}

TEST_P(Drawing, AFaceHasOneShadowEdgeWhateverItsMesh) {
    Model head = model_of({{"face", lumpy_head()}});
    EXPECT_GT(draw(head, DARK + light_at(60) + "lights.key.shadows = false").crossings(102), 1);
    for (float degrees : {60.0f, 85.0f, -110.0f}) {
        Pixels picture = draw(head, FACE + light_at(degrees));
        for (int y = 60; y < 140; ++y) EXPECT_EQ(picture.crossings(y), 1) << degrees << " " << y;
    }
}

TEST_P(Drawing, AJuttingJawIsDarkUnderneathWhileItsChinAndARoundHeadAreLit) {
    // Seen from below and lit from the front, so the picture's height is the head's depth.
    auto underside = [&](float jut) {
        Model head = model_of({{"face", sheet(96, 48, [&](float u, float v) {
                                    vec3 p = on_sphere(u, v);
                                    return p + AXIS_Z * (jut * std::pow(std::max(-p.y, 0.0f), 3.0f));
                                })}});
        return draw(head, FACE + light_at(0) + "camera.position = [0, -5, 0.01]");
    };
    EXPECT_GT(underside(0).at({0, 0.3}).r, 0.9f);
    EXPECT_LT(underside(0.5f).at({0, 0.3}).r, 0.1f);
    EXPECT_GT(underside(0.5f).at({0, 0.9}).r, 0.9f);
}

TEST_P(Drawing, ABunInTheFacesMaterialKeepsItsOwnForm) {
    Model head = model_of({{"face", lumpy_head()}, {"face", ellipsoid({1.1, 1.1, -0.9}, vec3(0.3f), 32)}});
    Pixels own = draw(head, "", 200, Pass::Normals);
    Pixels shaded = draw(head, FACE, 200, Pass::Normals);
    int bun = 0;
    for (int y = 0; y < 30; ++y) {
        for (int x = 170; x < 200; ++x) {
            bun += own(x, y).a == 1 ? 1 : 0;
            EXPECT_EQ(shaded(x, y), own(x, y));
        }
    }
    EXPECT_GT(bun, 100);
    EXPECT_NE(shaded(105, 100), own(105, 100));
}

TEST_P(Drawing, AFaceMapDarkensEachTexelAtItsAngleAndIsMirrored) {
    write_png("map.png", {256, 1}, [](int x, int) { return ivec4(x, x, x, 255); });
    Model card = model_of({{"face", quad(vec3(0), vec2(1))}});
    for (float degrees : {45.0f, 120.0f, -45.0f}) {
        Pixels picture =
            draw(card, DARK + light_at(degrees) +
                           "materials.face = {part = 'face', face_map = {file = 'map.png', wrap = 'clamp'}}");
        EXPECT_NEAR(picture.row_sum(100).r / 160, 1 - std::abs(degrees) / 180, 0.01);
        EXPECT_EQ(picture.at({degrees > 0 ? 0.9 : -0.9, 0}).r, 1);
    }
}

TEST(FaceMap, IsBakedByDistanceBetweenTheMasksEdges) {
    std::vector<Path> masks;
    for (int edge : {0, 40, 60, 100})
        masks.push_back(write_png(fmt::format("{}.png", edge), {100, 4},
                                  [=](int x, int) { return ivec4(ivec3(x < edge ? 0 : 255), 255); }));
    Picture map = bake_face_map(masks);
    for (auto [x, degrees] : {std::pair(20, 30.75), std::pair(45, 76.5), std::pair(55, 106.5), std::pair(80, 150.75)})
        EXPECT_NEAR(map.bytes()[size_t{4} * x], degrees / 180 * 255, 1.5);
    EXPECT_THAT(error_of([&] { bake_face_map(masks, {0, 90}); }), HasSubstr("one angle for each"));
}

TEST_P(Drawing, HairShadowIsTheFringeMovedASetDistanceHoweverFarOutItStands) {
    auto shadow_depth = [&](float z) {
        Model head = model_of({{"face", quad(vec3(0), vec2(1))}, {"hair", quad({0, 1, z}, {2, 0.5})}});
        Pixels picture = draw(head, FACE +
                                        "lights.key.direction = [0, 0.6, 0.8]\nparts.face = {hair_shadow = 0.1, "
                                        "diffuse_offset = 1}\nmaterials.hair = {part = 'hair', unlit = true}");
        float dark = 0;
        for (int y = 30; y < 170; ++y) dark += 1 - picture(100, y).r;
        return dark * picture.pixel_size();
    };
    EXPECT_NEAR(shadow_depth(0.05f), (0.6 + 0.35) * 0.1 * 2, 0.005);
    EXPECT_NEAR(shadow_depth(1), shadow_depth(0.05f), 0.002);
}

TEST_P(Drawing, ShadowsAreControlledByPartIdGroupAndDirection) {
    Submesh both = quad({0, 0, -3}, vec2(2));
    Submesh blocker = quad({0, 3, 0}, vec2(0.5f));
    Model asset = model_of({{"wall", both}, {"lash", blocker}});
    append(both, blocker);
    auto light = [&](const Model& model, const std::vector<std::string>& overrides) {
        return std::round(
            100 *
            draw(model,
                 flat_look(DARK + "lights.key.direction = [0, 1, 1]\nmaterials.lash = {part = 'brow', shadow_id = 3}",
                           overrides),
                 {40, 40, PixelFormat::Float})
                .at({0, 0})
                .r);
    };
    EXPECT_EQ(light(asset, {}), 0);
    EXPECT_EQ(light(asset, {"materials.wall.shadowed_by=['brow']", "materials.wall.shadowed_by_ids=[3]",
                            "materials.wall.self_shadow=false"}),
              0);
    for (const char* change : {"materials.lash.cast_shadows=false", "materials.wall.receive_shadows=0",
                               "materials.wall.shadowed_by=['hair']", "materials.wall.shadowed_by_ids=[0]",
                               "lights.key.shadow_direction=[0, 0, 1]"}) {
        EXPECT_EQ(light(asset, {change}), 100) << change;
    }
    EXPECT_EQ(light(model_of({{"wall", both}}), {}), 0);
    EXPECT_EQ(light(model_of({{"wall", both}}), {"materials.wall.self_shadow=false"}), 100);
    EXPECT_EQ(light(asset, {"lights.key={shadows=false, group=2}", "materials.wall.light_groups=[0, 1]"}), 0);
}

TEST_P(Drawing, TheHairRingIsLevelAndIgnoresTheMesh) {
    std::string look = light_at(0) +
                       "materials.face.part = 'face'\nmaterials.hair = {base_color = [0, 0, 0], specular_color = [1, "
                       "1, 1], specular_shape = 'ring', ring_noise = 0}";
    auto ring = [&](const Submesh& hair) {
        return draw(model_of({{"face", ellipsoid(vec3(0), vec3(0.9f))}, {"hair", hair}}), look);
    };
    Pixels smooth = ring(ellipsoid(vec3(0), vec3(1.05f), 48));
    for (float x : {-0.4f, 0.0f, 0.4f})
        EXPECT_EQ(std::round(smooth.at({x, 0}).r - smooth.at({x, 0.3}).r - smooth.at({x, -0.3}).r), 1);
    Submesh faceted = ellipsoid(vec3(0), vec3(1.05f), 48);
    for (size_t i = 0; i < faceted.normals.size(); ++i) faceted.normals[i] += AXIS_Y * (i % 2 == 0 ? 0.3f : -0.3f);
    EXPECT_NEAR(ring(faceted).sum().r / smooth.sum().r, 1, 0.01);
}

TEST_P(Drawing, TheDepthRimHasAConstantWidthOnItsLightsSideAndIsHiddenByShadow) {
    std::string look = light_at(60) + "materials.card = {base_color = [1, 0, 0], depth_rim_width = 27}\n";
    for (float half : {0.4f, 1.0f}) {
        Pixels picture = draw(model_of({{"card", quad(vec3(0), vec2(half))}}), look);
        EXPECT_NEAR(picture.row_sum(100).g / picture.at({half - 0.02f, 0}).g, 5, 0.1);
        EXPECT_EQ(picture.at({0.02f - half, 0}).g, 0);
    }
    EXPECT_EQ(draw(model_of({{"card", quad(vec3(0), vec2(1))}, {"screen", quad({5.2, 0, 3}, vec2(2))}}), look).sum().g,
              0);
}

TEST_P(Drawing, BrowsShowThroughHairButNotThroughAnythingElseOrFromBehind) {
    Model head = model_of({{"face", quad(vec3(0), vec2(1))},
                           {"brow", quad({0, 0, 0.1}, {0.9, 0.1})},
                           {"hair", quad({-0.6, 0, 0.3}, vec2(0.3f))},
                           {"hand", quad({0.6, 0, 0.3}, vec2(0.3f))}});
    std::string look =
        "materials.'*' = {unlit = true, double_sided = true}\nmaterials.brow = {base_color = [0, 0, 0], through_hair = "
        "0.6}";
    Pixels front = draw(head, look);
    EXPECT_THAT(front.at({0, 0}), IsColor(vec3(0)));
    EXPECT_THAT(front.at({-0.6, 0}), IsColor(vec3(0.4f)));
    EXPECT_THAT(front.at({0.6, 0}), IsColor(vec3(1)));
    Pixels back = draw(head, flat_look(look, {"camera.yaw=180"}));
    EXPECT_EQ(back.sum().r, back.sum().a);
}

TEST_P(Drawing, InnerLinesHaveTheirWidth) {
    auto ink = [&](const std::vector<Object>& objects, const std::string& kinds,
                   const std::vector<std::string>& more = {}) {
        return draw(model_of(objects), flat_look(INK + "inner_lines = " + kinds, more)).row_sum(100).r;
    };
    std::vector<Object> halves{{"left", quad({-0.5, 0, 0}, {0.5, 1})}, {"right", quad({0.5, 0, 0}, {0.5, 1})}};
    EXPECT_NEAR(ink(halves, "['borders']"), 3, 0.1);
    EXPECT_EQ(ink(halves, "['borders']", {"materials.*.line_id=1"}), 0);
    EXPECT_NEAR(ink(halves, "['edges']"), 2 * 3, 0.2);
    EXPECT_EQ(ink(halves, "['creases', 'intersections']"), 0);

    Submesh slanted = sheet(1, 1, [](float u, float v) { return vec3(2 * u - 1, 1 - 2 * v, 2 * u - 1) * 0.5f; });
    EXPECT_NEAR(ink({{"wall", quad(vec3(0), vec2(1))}, {"slanted", slanted}}, "['intersections']"), 3, 0.25);

    Submesh roof = sheet(1, 1, [](float u, float v) { return vec3(2 * u - 2, 1 - 2 * v, 1.5f * u); });
    append(roof, sheet(1, 1, [](float u, float v) { return vec3(2 * u, 1 - 2 * v, 1.5f - 1.5f * u); }));
    EXPECT_NEAR(ink({{"roof", roof}}, "['creases']"), 3, 0.25);
    EXPECT_EQ(ink({{"roof", roof}}, "['creases']", {"materials.*.crease_angle=80"}), 0);
}

TEST_P(Drawing, LineWidthFollowsLightVertexColourAndDistanceAndItsColourTheSurface) {
    Submesh mesh = ellipsoid(vec3(0), vec3(1), 48);
    mesh.colors.assign(mesh.positions.size(), vec4(1, 0.5, 1, 1));
    auto lined = [&](const std::vector<std::string>& more) {
        return draw(model_of({{"ball", mesh}}),
                    flat_look(light_at(90) + "materials.ball = {unlit = true, base_color = [0, 0, 0], outline_color = "
                                             "[1, 1, 1], outline_width = 54}",
                              more));
    };
    EXPECT_NEAR(lined({"materials.*.outline_width_map={vertex_color='g'}"}).row_sum(100).r, 10, 0.3);
    EXPECT_NEAR(lined({"camera.fov=8", "materials.*.outline_distance=5"}).row_sum(100).r, 5, 0.3);
    Pixels shaded = lined({"materials.*.outline_shading=0.5"});
    EXPECT_EQ(vec2(shaded.at({-1.17, 0}).a, shaded.at({1.08, 0}).a), vec2(1, 0));
    EXPECT_THAT(lined({"materials.*={outline_tint=1, vertex_colors=false, base_color=[0.5, 0, 0]}"}).at({1.05, 0}),
                IsColor(vec3(0.5, 0, 0)));
}

TEST_P(Drawing, TaperTakesTheLineFromAShallowStepAndLeavesTheSilhouette) {
    Model asset = model_of({{"ball", ellipsoid(vec3(0), vec3(0.5f))}, {"wall", quad({1, 0, -0.3}, vec2(1))}});
    Pixels picture =
        draw(asset, "materials.'*'.unlit = true\nmaterials.ball = {outline_width = 27, outline_taper = 12}");
    EXPECT_THAT(picture.at({0.53, 0}), IsColor(vec3(1)));
    EXPECT_THAT(picture.at({-0.53, 0}), IsColor(vec3(0)));
}

TEST_P(Drawing, AmbientLightGoesFromFlatToDirectional) {
    for (float direction : {0.0f, 1.0f}) {
        expect_sphere(
            draw(ball(), fmt::format("defaults = {{ambient = [0.2, 0.4, 0.9], ambient_ground = [0.6, 0.2, 0.1], "
                                     "ambient_direction = {}}}",
                                     direction)),
            [&](vec3 n) { return glm::mix(vec3(0.6, 0.2, 0.1), vec3(0.2, 0.4, 0.9), 0.5f + 0.5f * direction * n.y); });
    }
}

TEST_P(Drawing, ScreentoneKeepsTheToneAndIsAntialiased) {
    Model card = model_of({{"card", quad(vec3(0), vec2(2))}});
    for (const std::string& tone :
         {std::string("{diffuse_offset = -0.5, diffuse_offset_map = {pattern = 'dots', space = 'screen', scale = 12, "
                      "angle = 30}}"),
          std::string("{diffuse_offset = -0.5, diffuse_offset_map = {pattern = 'hatching', space = 'screen', scale = "
                      "12, angle = 30}}"),
          std::string("{base_color = '#808080', halftone = 12.3, halftone_black = 0, halftone_white = 1}")}) {
        Pixels picture = draw(card, DARK + light_at(0) + "materials.card = " + tone);
        EXPECT_NEAR(picture.sum().r / picture.sum().a, 0.5, 0.02) << tone;
        EXPECT_THAT(picture.count([](vec4 c) { return c.r > 0.05f && c.r < 0.95f; }),
                    testing::AllOf(testing::Gt(2000), testing::Lt(12000)))
            << tone;
    }
}

TEST_P(Drawing, ShadeIsWarmOnWarmColoursAndNeverBlack) {
    auto shade = [&](const std::string& base) {
        return draw(ball(), light_at(180) +
                                "defaults = {warm_tint = [0.8, 0.4, 0.4], shadow_floor = [0, 0, 0.04], base_color = " +
                                base + "}")
            .at({0, 0});
    };
    EXPECT_THAT(shade("[1, 0.7, 0.5]"), IsColor(vec3(0.8, 0.28, 0.2)));
    EXPECT_THAT(shade("[0.2, 0.4, 1]"), IsColor(vec3(0.1, 0.2, 0.5)));
    EXPECT_THAT(shade("[0, 0, 0]"), IsColor(vec3(0, 0, 0.01)));
}

TEST_P(Drawing, ExposureAndSaturationLeaveTheBackgroundAlone) {
    Pixels picture = draw(
        ball(), "output = {exposure = 1, saturation = 0, background = [0, 0, 0.5]}\ndefaults.emission = [0, 0.25, 0]");
    EXPECT_THAT(picture.at({0, 0}), IsColor(vec3(0.5f * 0.7152f)));
    EXPECT_THAT(picture.at({1.2, 1.2}), IsColor(vec3(0, 0, 0.5)));
}

TEST_P(Drawing, BloomSpreadsTheEmissionsOwnEnergy) {
    Model asset = model_of({{"lamp", quad(vec3(0), vec2(0.25f))}, {"white", quad({0.9, 0.9, 0}, vec2(0.1f))}});
    Pixels picture = draw(asset,
                          "output = {bloom = 0.5, bloom_size = 0.05}\nmaterials.lamp.emission = [2, 0, "
                          "0]\nmaterials.white = {unlit = true, base_color = [0, 1, 0]}");
    EXPECT_NEAR(picture.sum().r, 40 * 40 * 2 * 1.5, 30);
    EXPECT_NEAR(picture.sum().g, 16 * 16, 0.1);
    EXPECT_GT(picture.at({0.33, 0}).r, 0.1);
    EXPECT_NEAR(picture.at({0.33, 0}).r, picture.at({0, -0.33}).r, 0.01);
}

TEST_P(Drawing, TheGroundShowsOnlyTheShadow) {
    Pixels picture =
        draw(model_of({{"box", cube(vec3(0), 0.25f)}}),
             flat_look("lights.key.direction = [-1, 1, 0]\nscene = {ground_shadow = 0.5, ground_color = [0, 0, 0]}",
                       {"camera.pitch=90"}));
    EXPECT_NEAR(picture.at({0.5, 0}).a, 0.5, 0.01);
    EXPECT_NEAR(picture.sum().a, 40 * 40 * 1.5, 15);
}

/// Checks that every one-degree step changes the picture, and none much more than the steps around it do.
void expect_smooth(const Model& model, const std::function<std::string(int)>& setting_at, int steps) {
    Stage stage({model}, Look::load());
    std::vector<float> changes;
    std::optional<Pixels> previous;
    for (int step = 0; step <= steps; ++step) {
        Pixels picture(
            renderer_for(Device::Cpu)
                .render(stage.with_look(Look::load("anime", {"camera.shot=face", setting_at(step)})), {160, 160}));
        float change = 0;
        if (previous)
            picture.each([&](int x, int y, vec4 c) { change += levels_apart(c, (*previous)(x, y)) / (160 * 160); });
        if (previous) changes.push_back(change);
        previous = picture;
    }
    EXPECT_GT(std::ranges::min(changes), 0.01f) << "a step of " << setting_at(0) << " changed nothing";
    for (size_t i = 1; i + 1 < changes.size(); ++i)
        EXPECT_LT(changes[i], 0.75f * (changes[i - 1] + changes[i + 1]) + 0.05f) << setting_at(static_cast<int>(i));
}

void expect_smooth(const Model& model) {
    expect_smooth(
        model,
        [](int degrees) {
            return fmt::format("lights.key.direction=[{}, 0.4, {}]", std::sin(glm::radians(degrees - 20.0)),
                               std::cos(glm::radians(degrees - 20.0)));
        },
        200);
    expect_smooth(
        model, [](int degrees) { return fmt::format("camera.yaw={}", degrees); }, 100);
}

TEST(Motion, NothingPopsAsTheLightOrCameraTurns) { expect_smooth(Model::load("builtin:demo")); }

TEST(RealModels, NothingPopsAsTheLightOrCameraTurns) {
    NEEDS_SHARED_MODELS();
    expect_smooth(Model::load(SHARED_MODELS / "anime/girl.vrm"));
}

}  // namespace
}  // namespace ramptoon
