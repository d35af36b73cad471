// Lines as strokes: their shape, their weight, what hides them, and how they move.
#include "render/strokes/strokes.h"

#include "frame/seen.h"
#include "stage/stage.h"
#include "support/testing.h"

namespace ramptoon {
namespace {

// Four pixels of a 200-line picture, in red around green.
const std::string STROKED =
    "scene.lines = 'strokes'\n[materials.'*']\nunlit = true\nbase_color = [0, 1, 0]\noutline_color = [1, 0, 0]\n"
    "outline_width = 21.6\n";

Pixels on_cpu(const Model& model, const Look& look, View view) {
    view.format = PixelFormat::Float;
    return Pixels(renderer_for(Device::Cpu).render(Stage({model}, look), view));
}

float red_between(const Pixels& picture, int y, int left, int right) {
    float sum = 0;
    for (int x = left; x < right; ++x) sum += picture(x, y).r;
    return sum;
}

/// A strip that is folded over itself from the right, so deeply, at x = 0.
Submesh pleat(float turn) {
    const std::array<vec2, 4> profile{{{-1, 0}, {0.3f * turn, 0}, {0, 0.4f}, {1, 0.4f}}};
    return sheet(3, 4, [&](float u, float v) {
        const vec2 point = profile.at(std::lround(3 * u));
        return vec3(point.x, 0.8f - 1.6f * v, point.y);
    });
}

TEST_P(Drawing, ACoarseSmoothBallIsRoundAndItsColourFollowsTheLine) {
    const Model coarse = model_of({{"ball", ellipsoid(vec3(0), vec3(1.125f), 8)}});
    for (const char* side : {"camera={yaw=0, pitch=0}", "camera={yaw=7, pitch=11}", "camera={yaw=40, pitch=63}"}) {
        const Pixels picture = draw(coarse, flat_look(STROKED, {side, "materials.*.outline_width=3.24"}),
                                    {1000, 1000, PixelFormat::Float});
        vec2 inked(HUGE_FLOAT, 0);
        int holes = 0;
        picture.each([&](int x, int y, vec4 color) {
            const float radius = glm::length(vec2(x, y) - 499.5f);
            if (color.r > 0.99f) inked = {std::min(inked.x, radius), std::max(inked.y, radius)};
            holes += radius < 449 && color.a < 0.99f ? 1 : 0;
        });
        // The pixels that are all ink are within one of the line's middle.
        EXPECT_GT(inked.x, 450 - 2 - 1) << side;
        EXPECT_LT(inked.y, 450 + 2 + 1) << side;
        EXPECT_EQ(holes, 0) << side;
        EXPECT_NEAR(picture.sum().r, 3 * TAU * 450, 100) << side;
    }
}

TEST_P(Drawing, ABoxStaysABoxEvenIfItIsShadedSmooth) {
    Submesh smooth = cube(vec3(0), 0.75f);
    for (size_t i = 0; i < smooth.positions.size(); ++i) smooth.normals[i] = glm::normalize(smooth.positions[i]);
    for (const Submesh& box : {cube(vec3(0), 0.75f), smooth}) {
        const Pixels picture = draw(model_of({{"box", box}}), STROKED);
        for (int y = 43; y < 157; ++y) {
            EXPECT_NEAR(picture.row_sum(y).a, 124, 0.05) << y;
            EXPECT_NEAR(picture.row_sum(y).r, 8, 0.05) << y;
        }
    }
}

TEST_P(Drawing, AStrokeHasItsWidthAtAnySizeAndFollowsItsMapAndTheLight) {
    Submesh mesh = ellipsoid(vec3(0), vec3(1), 24);
    mesh.colors.assign(mesh.positions.size(), vec4(1, 1, 0.5, 1));
    const Model model = model_of({{"ball", mesh}});
    for (int side : {100, 300})
        EXPECT_NEAR(draw(model, STROKED, side).row_sum(side / 2).r, 2 * 21.6 * side / 1080, 0.1);
    EXPECT_NEAR(draw(model, STROKED + "outline_width_map = {vertex_color = 'b'}").row_sum(100).r, 4, 0.1);
    const Pixels shaded = draw(model, flat_look(STROKED + "outline_shading = 0.5", {"lights.key.direction=[1, 0, 0]"}));
    EXPECT_NEAR(red_between(shaded, 100, 0, 100), 6, 0.15);
    EXPECT_NEAR(red_between(shaded, 100, 100, 200), 2, 0.15);
    EXPECT_EQ(draw(model, flat_look(STROKED, {"materials.*.outline_width=0"})).sum().r, 0);
}

TEST_P(Drawing, AHiddenLineNeverShowsAndAVeiledOneShowsAsFarAsItsVeilIsClear) {
    write_png("left.png", {64, 1}, [](int x, int) { return ivec4(255, 255, 255, x < 32 ? 255 : 0); });
    const Model model =
        model_of({{"ball", ellipsoid({0, 0, -1}, vec3(0.8f), 6)}, {"screen", quad({0, 0.5, 0}, {1.2, 0.5})}});
    auto screened = [&](const std::string& more) {
        return draw(model, STROKED + "[materials.screen]\noutline_width = 0\n" + more);
    };
    const Pixels solid = screened("");
    for (int y = 0; y < 98; ++y) EXPECT_EQ(solid.row_sum(y).r, 0) << y;
    EXPECT_NEAR(solid.row_sum(101).r, 8, 0.2);
    EXPECT_NEAR(screened("alpha_mode = 'blend'\nopacity = 0.75").row_sum(90).r, 2, 0.2);
    const Pixels cut = screened("alpha_mode = 'mask'\nbase_texture = {file = 'left.png', wrap = 'clamp'}");
    EXPECT_EQ(red_between(cut, 90, 0, 100), 0);
    EXPECT_NEAR(red_between(cut, 90, 100, 200), 4, 0.2);
}

TEST(Strokes, TheCurveOfACoarseBallHidesALineThatItsPolygonWouldNot) {
    const Model model = model_of({{"ball", ellipsoid(vec3(0), vec3(1), 6)}, {"bar", quad({0, 0.3, -3}, {1.2, 0.02})}});
    const Pixels picture = on_cpu(
        model, flat_look(STROKED + "[materials.bar]\noutline_color = [0, 0, 1]", {"materials.*.outline_width=2"}),
        {1000, 1000});
    EXPECT_GT(picture.sum().b, 300);
    picture.each([](int x, int y, vec4 color) {
        ASSERT_TRUE(color.b == 0 || glm::length(vec2(x, y) - 499.5f) > 395) << x << ", " << y;
    });
}

TEST(Strokes, AFreeEndTapersOverThreeWidthsForEachOneAsked) {
    const Model model = model_of({{"pleat", pleat(1)}});
    auto width_at = [&](const Pixels& picture, int y) { return red_between(picture, y, 90, 110); };
    Submesh roof = sheet(1, 1, [](float u, float v) { return vec3(u - 1, 1 - 2 * v, u); });
    append(roof, sheet(1, 1, [](float u, float v) { return vec3(u, 1 - 2 * v, 1 - u); }));
    auto ridge = [&](const std::string& taper) {
        return on_cpu(model_of({{"roof", roof}}),
                      flat_look(STROKED + "inner_line_width = 21.6\ninner_lines = ['creases']\n" + taper,
                                {"materials.*.outline_width=0"}),
                      {200, 200});
    };
    EXPECT_NEAR(width_at(ridge(""), 22), 4, 0.05);
    const Pixels tapered = ridge("outline_taper = 4");
    for (int y : {26, 44, 62, 68, 100}) EXPECT_NEAR(width_at(tapered, y), std::min(4.0, (y + 0.5 - 20) / 12), 0.1) << y;
    // One that runs into the silhouette is not free.
    EXPECT_NEAR(width_at(on_cpu(model, flat_look(STROKED + "outline_taper = 1"), {200, 200}), 41), 4, 0.4);
}

TEST(Strokes, AFoldsLineGrowsFromNothingAsItCloses) {
    float last = 0;
    for (int step = -2; step <= 30; ++step) {  // of 0.43 degrees
        const float width = red_between(
            on_cpu(model_of({{"pleat", pleat(0.01f * static_cast<float>(step))}}), flat_look(STROKED), {200, 200}), 100,
            90, 110);
        EXPECT_NEAR(width, last, 0.5) << step;
        last = width;
    }
    EXPECT_NEAR(last, 4, 0.1);
}

TEST(Strokes, LinesAreLighterInsideFarBehindAndInACrowd) {
    const Model stepped = model_of({{"card", quad({0, 0, 0}, vec2(0.5f))}, {"wall", quad({0.7, 0, -0.001}, {0.5, 1})}});
    const Pixels inside = on_cpu(stepped, flat_look(STROKED + "outline_inside = 0.5"), {200, 200});
    EXPECT_NEAR(red_between(inside, 100, 50, 70), 4, 0.1);
    EXPECT_NEAR(red_between(inside, 100, 130, 150), 2, 0.2);

    const Model apart = model_of({{"near", quad({-0.5, 0, 0}, vec2(0.3f))}, {"far", quad({1, 0, -5}, vec2(0.6f))}});
    Frame frame =
        Stage({apart}, Look::load("blank", {"scene.lines=strokes", "camera={position=[0, 0, 5], target=[0, 0, 0]}",
                                            "materials.*={outline_width=20, line_recession=1}"}))
            .data()
            .frame({1080, 1080});
    frame.subject_depth = 5;
    const std::vector<Stroke> strokes = find_strokes(frame);
    ASSERT_EQ(strokes.size(), 2);
    EXPECT_NEAR(strokes[0][1].width, 10, 0.01);
    EXPECT_NEAR(strokes[1][1].width, 20, 0.01);

    std::vector<Object> slats;
    for (int i = 0; i < 12; ++i)
        slats.push_back({fmt::format("slat{}", i),
                         quad({0.04f * static_cast<float>(i), 0, 0.05f * static_cast<float>(i)}, {0.6, 1})});
    auto inked_share = [&](const std::string& more) {
        return red_between(on_cpu(model_of(slats), flat_look(STROKED + more), {200, 200}), 100, 58, 82) / 24;
    };
    EXPECT_GT(inked_share(""), 0.95);
    EXPECT_LT(inked_share("line_spacing = 2"), 0.4);
}

TEST_P(Drawing, EachBrushLeavesItsOwnMark) {
    write_png("edges.png", {32, 8}, [](int, int y) { return ivec4(ivec3(y < 2 || y > 5 ? 0 : 255), 255); });
    const Model card = model_of({{"card", quad(vec3(0), vec2(1))}});
    auto widths = [&](const std::string& brush) {
        const Pixels picture =
            draw(card, flat_look(STROKED + "line_brush = '" + brush + "'", {"materials.*.outline_width=43.2"}));
        std::vector<float> found;
        for (int y = 40; y < 160; ++y) found.push_back(red_between(picture, y, 0, 50));
        return std::pair(std::ranges::minmax(found), picture(20, 100).r);
    };
    EXPECT_NEAR(widths("Pen").first.min, 8, 0.05);
    EXPECT_NEAR(widths("pen").first.max, 8, 0.05);
    EXPECT_LT(widths("pressure").first.min, 6.5);
    EXPECT_GT(widths("pressure").first.max, 9.5);
    EXPECT_LT(widths("pencil").first.min + 1.5f, widths("pencil").first.max);
    EXPECT_LT(widths("pencil").first.max, 7.5);
    EXPECT_NEAR(widths("edges.png").first.max, 4, 0.6);
    EXPECT_LT(widths("edges.png").second, 0.05);
    EXPECT_THAT(error_of([] { flat_look(STROKED + "line_brush = 'pencl'"); }), HasSubstr("pencil"));
}

TEST(Strokes, WobbleAndOvershootHoldStillOrChangeOnTwos) {
    const Model card = model_of({{"card", quad(vec3(0), vec2(0.75f))}});
    auto at_frame = [&](const std::string& hand, int frame) {
        return on_cpu(card, flat_look(STROKED + hand), {.width = 200, .height = 200, .time = frame / 24.0});
    };
    EXPECT_EQ(at_frame("", 0)(35, 40).r, 0);
    EXPECT_GT(at_frame("line_overshoot = 100", 0)(35, 40).r, 0.5);
    EXPECT_GT(differing(at_frame("", 0), at_frame("line_wobble = 15", 0), 64), 300);
    EXPECT_EQ(differing(at_frame("line_wobble = 15", 0), at_frame("line_wobble = 15", 5), 0), 0);
    const std::string boiling = "line_wobble = 15\nline_boil = 2";
    EXPECT_EQ(differing(at_frame(boiling, 2), at_frame(boiling, 3), 0), 0);
    EXPECT_GT(differing(at_frame(boiling, 3), at_frame(boiling, 4), 64), 300);
}

TEST(RealModels, HairLinesStopAtABrowThatShowsThroughThem) {
    NEEDS_SHARED_MODELS();
    auto inked_length = [](const std::string& through) {
        const Stage stage({Model::load(SHARED_MODELS / "anime/girl.vrm")},
                          Look::load("anime", {"camera.shot=face", "parts.brow.through_hair=" + through}));
        float length = 0;
        for (const Stroke& stroke : find_strokes(stage.data().frame({1080, 1080}))) {
            const std::vector<float> along = distances_along(stroke);
            for (size_t i = 1; i < stroke.size(); ++i) length += (along[i] - along[i - 1]) * stroke[i].opacity;
        }
        return length;
    };
    EXPECT_LT(inked_length("0.6") + 10, inked_length("0"));
}

/// The greatest alpha within so many pixels each way.
float most_near(const Pixels& picture, ivec2 at, int reach) {
    float most = 0;
    for (int y = std::max(at.y - reach, 0); y <= std::min(at.y + reach, picture.size().y - 1); ++y) {
        for (int x = std::max(at.x - reach, 0); x <= std::min(at.x + reach, picture.size().x - 1); ++x)
            most = std::max(most, picture(x, y).a);
    }
    return most;
}

const std::array STROKED_MODELS{"anime/girl.vrm", "anime/boy/scene.gltf", "gltf/stylised/Mage.glb",
                                "characters/firefighter/scene.gltf"};

TEST(RealModels, TheSilhouetteHasNoGap) {
    NEEDS_SHARED_MODELS();
    for (const char* file : STROKED_MODELS) {
        const Stage stage({Model::load(SHARED_MODELS / file)},
                          Look::load("anime", {"materials.*.outline_width_map=false"}));
        for (float orbit : {0.0f, 0.1f, 0.3f, 0.55f}) {
            const auto passes =
                renderer_for(Device::Cpu)
                    .render_passes(stage, {.width = 720, .height = 1080, .orbit = orbit}, {Pass::Flats, Pass::Ink});
            const Pixels flats(passes[0]), ink(passes[1]);
            int edge = 0;

            flats.each([&](int x, int y, vec4 color) {
                if (color.a < 0.1f ||
                    std::min({flats(x - 1, y).a, flats(x + 1, y).a, flats(x, y - 1).a, flats(x, y + 1).a}) > 0)
                    return;
                ++edge;
                EXPECT_GT(most_near(ink, {x, y}, 1), 0.3f) << file << " at " << orbit << ": " << x << ", " << y;
            });
            EXPECT_GT(edge, 1500) << file;
        }
    }
}

/// The longest stretch of a stroke that is at nearly its full width in one frame, and has no line near it in the other.
float longest_new_line(const Frame& before, const Frame& after) {
    std::vector<StrokePoint> old;
    for (const Stroke& stroke : find_strokes(before))
        std::ranges::copy_if(stroke, std::back_inserter(old),
                             [](const StrokePoint& point) { return point.width > 0.05f * point.full_width; });
    float longest = 0;
    for (const Stroke& stroke : find_strokes(after)) {
        float run = 0;
        for (size_t i = 1; i < stroke.size(); ++i) {
            const StrokePoint& point = stroke[i];
            // Lines are compared where they would be had the model and the camera not moved.
            const ivec3 t = (*after.triangles)[point.triangle].corners;
            auto pixel = [&](const Frame& frame) {
                return seen_by(frame.data.camera, (*frame.shape.positions)[t.x].v).pixel();
            };
            const vec2 was = point.at + pixel(before) - pixel(after);
            const bool is_new =
                point.width > 0.8f * point.full_width && point.full_width > 1 &&
                std::ranges::none_of(old, [&](const StrokePoint& other) { return glm::distance(other.at, was) < 6; });
            run = is_new ? run + glm::distance(point.at, stroke[i - 1].at) : 0;
            longest = std::max(longest, run);
        }
    }
    return longest;
}

TEST(RealModels, NoLineAppearsOrVanishesAtFullWidth) {
    NEEDS_SHARED_MODELS();
    auto expect_steady = [](const Stage& stage, const View& first, const View& second, const std::string& what) {
        const Frame before = stage.data().frame(first), after = stage.data().frame(second);
        // An end may run on by this much, as it does when it comes out from behind something.
        EXPECT_LT(std::max(longest_new_line(before, after), longest_new_line(after, before)), 12) << what;
    };
    for (const char* file : STROKED_MODELS) {
        const Stage stage({Model::load(SHARED_MODELS / file)}, Look::load("anime"));
        for (float degrees = 0; degrees < 360; degrees += 37)
            expect_steady(stage, {.orbit = degrees / 360}, {.orbit = (degrees + 0.5f) / 360},
                          fmt::format("{} at {}", file, degrees));
    }
    const Stage dance({Model::load(SHARED_MODELS / "anime/girl.vrm")},
                      Look::load("anime", {"models.*.clip=" + (SHARED_MODELS / "anim/ual_Dance_Loop.vrma").string()}));
    for (int frame = 0; frame < 24; frame += 2)
        expect_steady(dance, {.time = frame / 24.0}, {.time = (frame + 1) / 24.0}, fmt::format("frame {}", frame));
}

TEST(RealModels, AFaceHasItsNoseAndMouthAndNoRingRoundItsEyes) {
    NEEDS_SHARED_MODELS();
    for (const char* file : {"anime/girl.vrm", "anime/boy/scene.gltf"}) {
        const Stage stage({Model::load(SHARED_MODELS / file)}, Look::load("anime", {"camera.shot=face"}));
        const View view{1080, 1080, PixelFormat::Float};
        const Frame frame = stage.data().frame(view);
        const auto passes = renderer_for(Device::Cpu).render_passes(stage, view, {Pass::Id, Pass::Ink});
        const Pixels parts(passes[0]), ink(passes[1]);
        const Head& head = frame.shape.heads->front();
        const vec2 centre = seen_by(frame.data.camera, head.centre).pixel();
        const float radius = centre.y - seen_by(frame.data.camera, head.centre + head.up * head.radii.y).pixel().y;
        vec2 upright_and_level(0);
        float round_eyes = 0;
        for (const Stroke& stroke : find_strokes(frame)) {
            for (size_t i = 1; i < stroke.size(); ++i) {
                const StrokePoint& point = stroke[i];
                if ((*frame.material_table.materials)[material_index((*frame.triangles)[point.triangle])].part !=
                    PART_FACE)
                    continue;
                const vec2 area = glm::abs(point.at - stroke[i - 1].at) * point.width;
                const vec2 place = (point.at - centre) / radius;
                if (std::abs(place.x) < 0.2f && place.y > 0 && place.y < 0.88f)
                    upright_and_level += vec2(area.y, area.x) * (std::abs(place.x) < 0.02f ? vec2(1) : vec2(0, 1));
                const ivec2 above = glm::clamp(ivec2(point.at) - ivec2(0, 3), 0, 1079);
                round_eyes += parts(above.x, above.y).b == PART_EYE ? glm::length(area) : 0;
            }
        }
        EXPECT_GT(upright_and_level.x, 8) << file;
        EXPECT_GT(upright_and_level.y, 80) << file;
        EXPECT_LT(round_eyes, 10) << file;
        // The irises are only paint, and are in the ink.
        float in_eyes = 0;
        ink.each([&](int x, int y, vec4 color) { in_eyes += parts(x, y).b == PART_EYE ? color.a : 0; });
        EXPECT_GT(in_eyes, 1500) << file;
    }
}

}  // namespace
}  // namespace ramptoon
