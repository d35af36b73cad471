// Sequences, video, layers, sheets and batches.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include "stage/stage.h"
#include "support/gltf_builder.h"
#include "support/program.h"

namespace ramptoon {
namespace {

using Json = nlohmann::json;

/// hop.glb: a ball that goes up and comes back in a second. slide.glb: one that goes away.
void write_clips() {
    for (auto [name, end] : {std::pair("hop.glb", vec3(0)), std::pair("slide.glb", vec3(2, 0, 0))}) {
        GltfBuilder gltf;
        gltf.animate(gltf.add_object(ellipsoid(AXIS_Y, vec3(1))), "translation", {0, 0.5, 1},
                     std::vector{vec3(0), AXIS_Y, end});
        gltf.json["nodes"][0]["name"] = "ball";
        gltf.save(name);
    }
}

TEST(Sequences, AFrameIsTheSameAloneAndResumingLeavesFinishedFilesAlone) {
    write_clips();
    const std::string render = "ramptoon render slide.glb --clip move --fps 4 --size 40x30 ";
    EXPECT_EQ(shell(render + "-o 'all/{frame}.png' && ls all").out,
              "0000.png\n0001.png\n0002.png\n0003.png\n0004.png\n");
    EXPECT_EQ(shell(render + "--frames 2-3 -o 'some/{frame}.png' && ls some && cmp all/0003.png some/0003.png").out,
              "0002.png\n0003.png\n");
    EXPECT_EQ(shell(render + "--time 0.25 -o still.png && cmp still.png all/0001.png").status, 0);
    EXPECT_EQ(shell("cmp all/0000.png all/0001.png").status, 1);
    write_scratch("some/0002.png", "done");
    EXPECT_EQ(Json::parse(shell(render + "--skip-existing --stats -o 'some/{frame}.png'").out)["frames"], 3);
    EXPECT_EQ(read_text(scratch("some/0002.png")), "done");
    EXPECT_THAT(shell(render + "--frames 9-12").errors, HasSubstr("0 to 4"));
}

TEST(RealModels, AFrameWithSpringsIsTheSameAloneAndInItsSequence) {
    NEEDS_SHARED_MODELS();
    std::string render =
        fmt::format("ramptoon render '{0}/anime/girl.vrm' --clip '{0}/anim/ual_Dance_Loop.vrma' --size 120x200 ",
                    SHARED_MODELS.string());
    EXPECT_EQ(
        shell(render + "-o '{frame}.png' && " + render + "--frames 17 -o alone.png && cmp alone.png 0017.png").status,
        0);
}

TEST(Sequences, AnInterruptLeavesOnlyWholeFiles) {
    // The shell makes a job in the background ignore Ctrl-C, so this sends its twin.
    const std::string stop = " & until ls -A out | grep -q .; do sleep 0.02; done; kill $!; wait $!";
    const std::string render = "ramptoon render --size 64x64 --turntable 5000 -o ";
    EXPECT_EQ(shell("mkdir out; " + render + "'out/{frame}.png'" + stop).status, 143);
    for (const auto& entry : std::filesystem::directory_iterator(scratch("out"))) {
        EXPECT_EQ(entry.path().extension(), ".png");
        EXPECT_EQ(image(entry.path()).size, ivec2(64));
    }
}

int frames_in(const std::string& video) {
    Outcome outcome = shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 " + video);
    EXPECT_EQ(outcome.errors, "") << video;
    return std::stoi(outcome.out);
}

TEST(Video, ThatIsCancelledKeepsItsFramesAndNeverReplacesAWholeOne) {
    Stage stage({ball()}, Look::load());
    for (const std::string format : {".mp4", ".webm", ".gif"}) {
        Job job{.output = scratch("a" + format), .view = {32, 32}, .frames = 10, .turntable = true};
        auto stop_after = [&](int count) {
            return run_job(renderer_for(Device::Cpu), stage, job, [=](int done, int) { return done < count; });
        };
        EXPECT_THAT(stop_after(3).notes, testing::ElementsAre(HasSubstr("first 3 of 10 frames")));
        EXPECT_EQ(frames_in("a" + format), 3);
        job.skip_existing = true;
        EXPECT_EQ(stop_after(11).frames, 10);
        EXPECT_EQ(stop_after(11).frames, 0);
        job.skip_existing = false;
        stop_after(4);
        EXPECT_EQ(frames_in("a" + format), 10);
        EXPECT_EQ(frames_in("a.partial" + format), 4);
    }
}

TEST(Video, OfAnAnimatedModelPlaysItsFirstClipAndSaysSo) {
    write_clips();
    EXPECT_THAT(shell("ramptoon render hop.glb --fps 5 --size 16x16 -o hop.mp4").errors,
                HasSubstr("plays its first clip with motion, \"move\""));
    EXPECT_EQ(frames_in("hop.mp4"), 5);
    for (const std::string other : {"-o still.png", "--turntable 2 -o turn.mp4"})
        EXPECT_EQ(shell("ramptoon render hop.glb --size 16x16 " + other).errors, "");
}

TEST(Video, AsAGifTakesNoMoreMemoryForBeingLong) {
    // 400 frames of this size are 160 MB.
    write_scratch("bin/ffmpeg", "#!/bin/sh\nexec /usr/bin/time -a -o peaks -f %M /usr/bin/ffmpeg \"$@\"\n");
    auto peak_kb = [](int frames) {
        return std::stoi(
            shell(fmt::format(
                      "chmod +x bin/ffmpeg; rm -f peaks; PATH=$PWD/bin:$PATH ramptoon render builtin:ball "
                      "--look blank --device cpu --size 320x320 --turntable {} -o a.gif && sort -n peaks | tail -1",
                      frames))
                .out);
    };
    EXPECT_LT(peak_kb(400) - peak_kb(20), 40'000);
}

TEST(Video, SaysWhyFfmpegStopped) {
    for (auto [script, reason] : {std::pair("kill -9 $$", "signal 9"),
                                  std::pair("echo no such encoder >&2; exit 3", "status 3: no such encoder")}) {
        write_scratch("bin/ffmpeg", fmt::format("#!/bin/sh\n{}\n", script));
        EXPECT_THAT(
            shell("chmod +x bin/ffmpeg; PATH=$PWD/bin:$PATH ramptoon render builtin:ball --size 8x8 -o a.mp4").errors,
            HasSubstr(reason));
        EXPECT_FALSE(made("a.mp4"));
    }
}

TEST(Video, HasEveryFrameItsColoursAndInWebmItsAlpha) {
    write_clips();
    for (const std::string format : {"mp4", "webm", "gif"}) {
        Outcome outcome =
            shell(fmt::format("ramptoon render hop.glb --clip move --fps 5 --size 63x64 --look blank --set "
                              "'materials.*.emission=#3080c0' -o '-a b.{0}' && "
                              "ffmpeg -v error {1} -i './-a b.{0}' -pix_fmt rgba -vsync 0 {0}%d.png && ls {0}*",
                              format, format == "webm" ? "-c:v libvpx-vp9" : ""));
        ASSERT_EQ(std::ranges::count(outcome.out, '\n'), 5) << format << outcome.errors;
        FloatImage first = image(format + "1.png");
        EXPECT_LE(levels_apart(first.pixels[42 * first.size.x + 32],
                               vec4(linear_from_srgb(vec3(0x30, 0x80, 0xc0) / 255.0f), 1)),
                  4)
            << format;
        EXPECT_EQ(first.pixels[0].a, format == "mp4" ? 1 : 0);
    }
    Outcome outcome = shell(fmt::format("PATH=/nowhere '{}' render --size 8x8 -o a.mp4", RAMPTOON_PROGRAM));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("install ffmpeg"));
}

std::map<std::string, std::vector<float>> read_channels(const Path& file, size_t side) {
    Imf::InputFile exr(file.c_str());
    std::map<std::string, std::vector<float>> channels;
    Imf::FrameBuffer buffer;
    for (auto channel = exr.header().channels().begin(); channel != exr.header().channels().end(); ++channel) {
        std::vector<float>& values = channels[channel.name()] = std::vector<float>(side * side);
        buffer.insert(channel.name(), Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(values.data()), 4, 4 * side));
    }
    exr.setFrameBuffer(buffer);
    exr.readPixels(0, static_cast<int>(side) - 1);
    return channels;
}

TEST_P(Drawing, LayersAddUpToThePicture) {
    Stage stage({coarse_demo()}, Look::load("anime", {"output.background=#406080", "output.exposure=0.5",
                                                      "parts.eye.emission=[0.2,0,0]"}));
    run_job(renderer_for(GetParam()), stage, {.output = scratch("layers.exr"), .view = {96, 96}, .layers = true});
    auto channels = read_channels(scratch("layers.exr"), 96);
    EXPECT_EQ(channels.at("id.R"), channels.at("id.material"));  // Blender drops a channel that has a long name
    for (const std::string color : {"R", "G", "B"}) {
        std::vector<float> rest = channels.at(color);
        for (const char* layer : {"base.", "shade.", "highlight.", "rim.", "emission.", "lines.", "background."}) {
            EXPECT_TRUE(color != "R" || std::ranges::max(channels.at(layer + color)) > 0.005) << layer;
            std::ranges::transform(rest, channels.at(layer + color), rest.begin(), std::minus());
        }
        EXPECT_THAT(rest, testing::Each(testing::FloatNear(0, 0.003)));
    }
}

TEST_P(Drawing, DepthIsInMetresAndIdsAreNeverBlended) {
    Model cards = model_of({{"near", quad({-0.3, 0, 2}, vec2(0.513f))}, {"far", quad({0.3, 0, -1}, vec2(0.513f))}});
    Pixels depth = draw(cards, "", 100, Pass::Depth);
    EXPECT_NEAR(depth.at({-0.5, 0}).r, 18, 1e-3);
    EXPECT_NEAR(depth.at({0.5, 0}).r, 21, 1e-3);
    Pixels ids = draw(cards, "", 100, Pass::Id);
    EXPECT_EQ(ids.count([](vec4 id) { return id.r != 0 && id.r != 1 && id.r != 2; }), 0);
    EXPECT_EQ(ids.at({0.5, 0}).r, 2);
    Pixels mask = draw(ball(), "lights.key.direction = [1, 0, 0]", 100, Pass::ShadowMask);
    EXPECT_EQ(vec2(mask.at({-0.5, 0}).r, mask.at({0.5, 0}).r), vec2(1, 0));
}

TEST(Sheets, HaveARowForEachClipAndDirectionAtOneScaleAndPivot) {
    write_clips();
    EXPECT_EQ(shell("ramptoon sheet hop.glb --clip move --clip slide.glb --fps 4 --directions 2 --size 48x40 --padding "
                    "3 --normals -o sheet.png")
                  .errors,
              "");
    Json json = Json::parse(read_text(scratch("sheet.json")));
    EXPECT_EQ(json["meta"]["frameTags"], Json::parse(R"([
        {"name": "move_0", "from": 0, "to": 3, "direction": "forward"}, {"name": "move_1", "from": 4, "to": 7, "direction": "forward"},
        {"name": "slide_0", "from": 8, "to": 12, "direction": "forward", "repeat": "1"},
        {"name": "slide_1", "from": 13, "to": 17, "direction": "forward", "repeat": "1"}])"));
    EXPECT_EQ(json["frames"][9]["frame"], (Json{{"x", 3 + 51}, {"y", 3 + 2 * 43}, {"w", 48}, {"h", 40}}));
    FloatImage sheet = image("sheet.png");
    FloatImage normals = image("sheet-normals.png");
    std::vector<vec3> blots;  // each cell's centre of mass, and its area
    for (const Json& frame : json["frames"]) {
        vec3 sum(0);
        for (int i = 0; i < 48 * 40; ++i) {
            ivec2 p(i % 48, i / 48);
            size_t at =
                (frame["frame"]["y"].get<size_t>() + p.y) * sheet.size.x + frame["frame"]["x"].get<size_t>() + p.x;
            ASSERT_EQ(normals.pixels[at].a, sheet.pixels[at].a);
            sum += vec3(vec2(p) + 0.5f, 1) * sheet.pixels[at].a;
        }
        blots.emplace_back(vec2(sum) / sum.z, sum.z);
        EXPECT_NEAR(sum.z, blots[0].z, 0.02 * sum.z);
    }
    // The first frame of each row has the ball standing on the pivot.
    vec2 pivot = vec2(json["frames"][0]["pivot"]["x"], json["frames"][0]["pivot"]["y"]) * vec2(48, 40);
    for (int first : {0, 4, 8, 13})
        EXPECT_LT(glm::distance(vec2(blots[first]) + vec2(0, std::sqrt(2 * blots[first].z / TAU)), pivot), 1);
}

TEST(Sheets, PixelArtHasHardEdgesAnOutlineAndOnlyThePalettesColours) {
    write_png("palette.png", {3, 1}, [](int x, int) { return ivec4(ivec3(60 + 90 * x), 255); });
    ASSERT_EQ(shell("ramptoon sheet builtin:ball --pixel-art --palette palette.png --size 32x32 -o ball.png").errors,
              "");
    std::vector<vec4> allowed = image("palette.png").pixels;
    FloatImage sheet = image("ball.png");
    auto row = std::span(sheet.pixels).subspan(size_t{18} * sheet.size.x, sheet.size.x);
    EXPECT_EQ(std::ranges::count(row, allowed[0]), 2);
    allowed.emplace_back(0);
    EXPECT_THAT(sheet.pixels, testing::Each(testing::AnyOfArray(allowed)));
}

TEST(Batches, ReportABadFileGoOnAndResume) {
    write_clips();
    write_scratch("bad.glb", "glTF");
    const std::string batch = "ramptoon render hop.glb bad.glb slide.glb --size 16x16 -o 'out/{model}.png' ";
    Outcome outcome = shell(batch);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("bad.glb"), HasSubstr("1 of 3")));
    EXPECT_EQ(shell("ls out; rm out/slide.png; echo done >out/hop.png").out, "hop.png\nslide.png\n");
    EXPECT_EQ(shell(batch + "--skip-existing; cat out/hop.png; ls out").out, "done\nhop.png\nslide.png\n");
}

TEST(Batches, NameModelsThatShareAStemByTheirFolders) {
    write_clips();
    EXPECT_EQ(
        shell("for f in cow fox old/fox; do mkdir -p in/$f; cp hop.glb in/$f/scene.glb; done; "
              "ramptoon render in/*/scene.glb in/old/fox/scene.glb hop.glb --size 8x8 -o 'out/{model}.png' && ls out")
            .out,
        "cow.png\nhop.png\nin-fox-scene.png\nold-fox-scene.png\n");
}

TEST(Batches, NoPictureReplacesAnotherModelsTexture) {
    std::string texture = read_text(write_png("a.png", {1, 1}, [](int, int) { return ivec4(255); }));
    write_scratch("a.png", texture.replace(texture.find("ramptoon"), 8, "painters"));
    write_scratch("b.mtl", "newmtl m\nmap_Kd a.png\n");
    write_scratch("a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
    write_scratch("b.obj", "mtllib b.mtl\nusemtl m\n" + read_text(scratch("a.obj")));
    EXPECT_THAT(shell("ramptoon render a.obj b.obj --size 8x8 -o '{model}.png'").errors, HasSubstr("belongs to b.obj"));
    EXPECT_EQ(read_text(scratch("a.png")), texture);
}

}  // namespace
}  // namespace ramptoon
