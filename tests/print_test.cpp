// Ink, flats, SVG, PSD, print resolution and pixel art. rsvg and psd-tools are the second readers.
#include <set>

#include "image/pixel_lines.h"
#include "support/gltf_builder.h"
#include "support/program.h"

namespace ramptoon {
namespace {

/// How many pixels of two files differ by more than so many levels, in the colour over black or in the alpha.
int pixels_apart(const std::string& first, const std::string& second, float levels) {
    const Pixels a(scratch(first)), b(scratch(second));

    int count = 0;
    a.each([&](int x, int y, vec4 color) { count += stored_levels_apart(color, b(x, y)) > levels ? 1 : 0; });
    return count;
}

void expect_svg_like_ink(const std::string& options) {
    ASSERT_EQ(shell(fmt::format("ramptoon render {0} -o ink.svg && ramptoon render {0} --pass ink -o ink.png && "
                                "rsvg-convert ink.svg -o svg.png",
                                options))
                  .errors,
              "");
    const Pixels ink(scratch("ink.png"));
    EXPECT_GT(ink.sum().a, 2000) << options;
    EXPECT_NEAR(Pixels(scratch("svg.png")).sum().a / ink.sum().a, 1, 0.02) << options;
    EXPECT_LT(pixels_apart("ink.png", "svg.png", 64), ink.sum().a / 100) << options;
}

void expect_psd_to_recompose(const std::string& options) {
    ASSERT_EQ(
        shell(
            fmt::format(
                "ramptoon render {0} -o layers.psd && ramptoon render {0} -o picture.png && '{1}' layers.psd made.png",
                options, (SOURCE / "tests/recompose-psd").string()))
            .errors,
        "");
    EXPECT_EQ(pixels_apart("picture.png", "made.png", 3.5f), 0) << options;
    EXPECT_EQ(pixels_apart("picture.png", "layers.psd", 1.5f), 0) << options;
}

TEST_P(Drawing, InkHoldsTheLinesAloneAndFlatsTheColoursAlone) {
    for (const std::string lines : {"strokes", "hull"}) {
        const std::string look = "scene.lines = '" + lines + R"('
            output.background = "#0000ff"
            lights.key.direction = [1, 0, 0]
            materials.'*' = {base_color = [0, 0.5, 0], specular_color = [1, 1, 1], outline_color = [1, 0, 0], outline_width = 21.6})";
        const Pixels ink = draw(ball(), look, 200, Pass::Ink);
        EXPECT_NEAR(ink.row_sum(100).a, 8, 0.2) << lines;
        EXPECT_EQ(ink.sum(), vec4(ink.sum().a, 0, 0, ink.sum().a)) << lines;
        const Pixels flats = draw(ball(), look, 200, Pass::Flats);
        EXPECT_GT(flats.row_sum(100).a, 159.5) << lines;
        EXPECT_EQ(flats.count([](vec4 c) { return levels_apart(c, vec4(0, 0.5, 0, 1) * c.a) > 1; }), 0) << lines;
        EXPECT_EQ(flats(0, 0).a, 0);
    }
}

TEST(Print, AnSvgIsTheInkAsCurvesByModelAndPart) {
    expect_svg_like_ink("--size 700x900");
    expect_svg_like_ink(
        "--size 600x600 --shot face --look comic --set materials.*.line_brush=pressure --set "
        "materials.*.line_overshoot=9");
    GltfBuilder gltf;
    gltf.add_object(ellipsoid({1, 0.5, 0}, vec3(0.3f)));
    gltf.save("R&D <\"1\">.glb");
    ASSERT_EQ(shell("ramptoon render builtin:demo R*.glb --size 600x300 --dpi 300 -o two.SVG && rsvg-convert -d 300 -p "
                    "300 two.SVG -o two.png")
                  .errors,
              "");
    EXPECT_THAT(read_text(scratch("two.SVG")),
                testing::AllOf(HasSubstr("id=\"model1-hair\""), HasSubstr("id=\"model2-other\""),
                               HasSubstr("R&amp;D &lt;&quot;1&quot;&gt;"), HasSubstr("width=\"50.800mm\"")));
    EXPECT_THAT(shell("ramptoon render --pass depth -o depth.svg").errors, HasSubstr("cannot hold the pass"));
}

TEST(Print, APsdsLayersRecomposeToThePicture) {
    for (const char* options :
         {"", "--look manga", "--look night", "--look soft --set output.background=#ffeecc", "--set scene.lines=hull",
          "--set scene.ground_shadow=0.5 --set camera.pitch=20 --set output.background=#80a0ff"})
        expect_psd_to_recompose(std::string("--size 200x260 ") + options);
    EXPECT_EQ(shell(fmt::format("ramptoon render --size 64x64 --dpi 350 -o a.psd && '{}' a.psd a.png",
                                (SOURCE / "tests/recompose-psd").string()))
                  .out,
              "350\nbackground normal\nflats normal\nshade multiply\nhighlight screen\nrim screen\ntones normal\nink "
              "normal\n");
}

TEST(RealModels, SvgAndPsdAgreeWithThePicture) {
    NEEDS_SHARED_MODELS();
    for (const char* file : {"anime/girl.vrm", "anime/boy/scene.gltf", "mmd/gene/Gene_light.pmx"}) {
        const std::string options =
            fmt::format("'{}' --shot face --size 800x800 --set camera.yaw=25", (SHARED_MODELS / file).string());
        expect_svg_like_ink(options);
        expect_psd_to_recompose(options);
    }
}

TEST(Print, ADocumentThatWasCutShortIsDrawnAgain) {
    for (const char* file : {"a.svg", "a.psd"}) {
        const std::string render = fmt::format("ramptoon render --size 64x64 --skip-existing --stats -o {}", file);
        EXPECT_NE(shell(render).out, "");
        EXPECT_EQ(shell(render).out, "");
        EXPECT_NE(shell(fmt::format("truncate -s -9 {} && {}", file, render)).out, "");
    }
}

TEST(Print, TheDpiIsRecorded) {
    using namespace std::string_literals;
    ASSERT_EQ(shell("for type in png jpg; do ramptoon render --size 8x8 --dpi 600 -o a.$type; done; ramptoon render "
                    "--size 8x8 -o none.png")
                  .errors,
              "");
    EXPECT_THAT(read_text(scratch("a.png")), HasSubstr("pHYs\0\0\x5c\x46\0\0\x5c\x46\1"s));  // 23,622 a metre
    EXPECT_THAT(read_text(scratch("a.jpg")), HasSubstr("JFIF\0\1\1\1\x02\x58\x02\x58"s));
    EXPECT_THAT(read_text(scratch("none.png")), testing::Not(HasSubstr("pHYs")));
    EXPECT_NE(shell("ramptoon render --size 8x8 --dpi 0").status, 0);
}

TEST(Print, TonesOnAnA4PageRepeatInWholePixels) {
    for (int dots : {190, 701}) {
        const Look look = flat_look(
            fmt::format("materials.'*' = {{unlit = true, base_color = [0.3, 0.3, 0.3], halftone = {}}}", dots));
        const Pixels strip(
            renderer_for(Device::Cpu).render(Stage({model_of({{"page", quad(vec3(0), vec2(2))}})}, look), {64, 7016}));
        const auto period = static_cast<int>(std::lround(7016 * std::sqrt(2) / dots));
        float worst = 0;
        strip.each(
            [&](int x, int y, vec4 color) { worst = std::max(worst, std::abs(color.r - strip(x, y % period).r)); });
        EXPECT_LT(worst, 0.02) << dots;
        EXPECT_GT(strip.crossings(100), 1) << dots;
    }
}

TEST(PixelArt, LinesAreOnePixelWideWithNoDoubledCornerOrStray) {
    auto picture_of = [](const std::vector<std::string>& rows, std::string_view set, Rgba color) {
        Picture picture(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), PixelFormat::Bytes);
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x)
                rgba_at(picture, {x, y}) = set.find(rows[y][x]) != std::string_view::npos ? color : Rgba(0);
        }
        return picture;
    };
    const std::vector<std::string> rows{"oooooooooo", "oo##oooooo", "ooo##ooo#o",
                                        "oooo##oooo", "ooooo##ooo", "oooooo#ooo"};
    const Picture picture = picture_of(rows, "#", {0, 0, 0, 255});
    draw_pixel_lines(picture, picture_of(rows, "o#", Rgba(255)), picture_of(rows, "#", {0, 0, 0, 255}), Rgba(0));
    for (int y = 0; y < picture.height(); ++y) {
        int inked = 0;
        for (int x = 0; x < picture.width(); ++x) inked += rgba_at(picture, {x, y}) == Rgba(0, 0, 0, 255) ? 1 : 0;
        EXPECT_LE(inked, y == 0 ? 0 : 1) << y;
        EXPECT_GE(inked, y == 0 ? 0 : 1) << y;
    }
}

TEST(PixelArt, ASpritesOutlineIsClosedAndSingle) {
    ASSERT_EQ(shell("ramptoon sheet --pixel-art --size 96x96 --directions 4 -o sheet.png "
                    "--set 'materials.*={unlit=true, base_color=[1,1,1], base_texture=false, vertex_colors=false, "
                    "outline_color=[0,0,0], outline_width=2}'")
                  .errors,
              "");
    const Pixels sheet(scratch("sheet.png"));
    auto is_ink = [&](int x, int y) { return sheet(x, y).a > 0 && sheet(x, y).r == 0; };
    int inked = 0, open = 0, blocks = 0;
    sheet.each([&](int x, int y, vec4 color) {
        if (color.a == 0) return;
        inked += is_ink(x, y) ? 1 : 0;
        open +=
            !is_ink(x, y) && std::min({sheet(x - 1, y).a, sheet(x + 1, y).a, sheet(x, y - 1).a, sheet(x, y + 1).a}) == 0
                ? 1
                : 0;
        // Two outlines may lie side by side in a narrow gap, but none is two thick against the background.
        for (ivec2 step : {ivec2(1, 0), ivec2(-1, 0)}) {
            const bool is_straight_edge =
                sheet(x - step.x, y).a + sheet(x - step.x, y + 1).a + sheet(x - step.x, y - 1).a == 0;
            blocks += is_straight_edge && is_ink(x, y) && is_ink(x, y + 1) && is_ink(x + step.x, y) &&
                              is_ink(x + step.x, y + 1)
                          ? 1
                          : 0;
        }
    });
    EXPECT_GT(inked, 800);
    EXPECT_EQ(open, 0);
    EXPECT_EQ(blocks, 0);
}

TEST(RealModels, PixelArtEyesHoldStillAsTheFigureDrifts) {
    NEEDS_SHARED_MODELS();
    const Stage stage({Model::load(SHARED_MODELS / "anime/girl.vrm")},
                      Look::load("anime", {"output.antialias=false", "models.*.springs=false",
                                           "camera={ortho_height=2, target=[0, 0.9, 0]}",
                                           "models.*.position={keys=[[0, [0, 0, 0]], [1, [0.05, 0.03, 0]]]}"}));
    std::set<std::vector<float>> drawings;
    for (int frame = 0; frame < 8; ++frame) {
        const auto passes =
            renderer_for(Device::Cpu)
                .render_passes(stage, {.width = 128, .height = 128, .time = frame / 8.0}, {Pass::Id, Pass::Flats});
        const Pixels parts(passes[0]), flats(passes[1]);
        std::vector<float> eyes;
        parts.each([&](int x, int y, vec4) {
            if (passes[0].bytes()[4 * (128 * y + x) + 2] == PART_EYE) eyes.push_back(std::round(8 * flats(x, y).g));
        });
        EXPECT_GT(eyes.size(), 6);
        drawings.insert(eyes);
    }
    EXPECT_EQ(drawings.size(), 1) << testing::PrintToString(drawings);
}

}  // namespace
}  // namespace ramptoon
