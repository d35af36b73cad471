// The picture does not depend on what draws it, and a failing GPU is survived.
#include <ramptoon/job.h>

#include <atomic>

#include "frame/passes.h"
#include "render/cpu/cpu_backend.h"
#include "render/dispatcher.h"
#include "render/strokes/strokes.h"
#include "render/vulkan/vulkan_backend.h"
#include "stage/stage.h"
#include "support/testing.h"

namespace ramptoon {
namespace {

Stage demo(const std::string& look = "three-point", const std::vector<std::string>& overrides = {}) {
    return {{Model::load("builtin:demo")}, Look::load(look, overrides)};
}

constexpr std::array REAL_CHARACTERS{"anime/girl.vrm", "anime/boy/scene.gltf", "vrm/Godette_vrm_v4.vrm",
                                     "gltf/stylised/Mage.glb"};

Picture drawn_by(Backend& backend, const Stage& stage, const View& view) {
    Picture picture(view.width, view.height, view.format);
    Frame frame = frame_for_picture(stage.data().frame(view), view.format);
    add_ink(frame);
    backend.submit(frame);
    backend.collect({&picture, 1}, {});
    return picture;
}

bool identical(const Picture& a, const Picture& b) { return std::ranges::equal(a.bytes(), b.bytes()); }

void expect_same_bits_on_every_cpu(const Stage& stage, const View& view) {
    Picture first = Renderer(Device::Cpu).render(stage, view);
    EXPECT_GT(Pixels(first).sum().a, 0.1 * view.width * view.height);
    const int threads = thread_count();
    limit_threads(1);
    for (const Kernels* kernels : usable_kernels())
        EXPECT_TRUE(identical(first, drawn_by(*make_cpu_backend(*kernels), stage, view))) << kernels->name;
    limit_threads(threads);
}

TEST(Cpu, ThePictureIsTheSameForAnyThreadCountAndInstructionSet) {
    for (const std::string& look : Look::built_in_names()) {
        SCOPED_TRACE(look);
        expect_same_bits_on_every_cpu(
            demo(look), look == "anime" ? View{333, 301, PixelFormat::Float} : View{83, 101, PixelFormat::Float});
    }
}

TEST(RealModels, AreTheSameForAnyThreadCountAndInstructionSetInTheDefaultLook) {
    NEEDS_SHARED_MODELS();
    for (const char* file : REAL_CHARACTERS) {
        SCOPED_TRACE(file);
        Stage stage({Model::load(SHARED_MODELS / file)}, Look::load());
        expect_same_bits_on_every_cpu(stage, {201, 333, PixelFormat::Float});
        expect_same_bits_on_every_cpu(stage.with_look(Look::load("anime", {"camera.shot=face"})),
                                      {301, 301, PixelFormat::Float});
    }
}

TEST(Cpu, AFrameIsCancelledAtItsNextTile) {
    static std::stop_source source;
    static std::atomic<int> tiles;
    Kernels kernels = *usable_kernels().front();
    kernels.draw = [](const FrameData&, ScreenPoint*, const Tile&, TileScratch&) {
        ++tiles;
        source.request_stop();
        return TileCost{};
    };
    source = {};
    tiles = 0;
    auto backend = make_cpu_backend(kernels);
    Picture picture(2048, 2048, PixelFormat::Bytes);
    backend->submit(frame_for_picture(Stage({ball()}, flat_look("")).data().frame({2048, 2048}), PixelFormat::Bytes));
    EXPECT_EQ(error_of([&] { backend->collect({&picture, 1}, source.get_token()); }), "cancelled");
    EXPECT_THAT(tiles.load(), testing::AllOf(testing::Ge(1), testing::Le(thread_count())));
}

/// A GPU rounds otherwise, which now and then moves one sample across an edge. Nothing else may differ.
void expect_agreement(const Stage& stage, const View& view, const std::vector<Pass>& passes = {Pass::Picture}) {
    std::vector<Picture> on_cpu = renderer_for(Device::Cpu).render_passes(stage, view, passes);
    std::vector<Picture> on_gpu = renderer_for(Device::Gpu).render_passes(stage, view, passes);
    for (size_t i = 0; i < passes.size(); ++i) {
        SCOPED_TRACE(PASS_NAMES.at(static_cast<size_t>(passes[i])));
        Pixels cpu(on_cpu[i]);
        Pixels gpu(on_gpu[i]);
        const int covered = cpu.count([](vec4 c) { return c.a > 0; });
        EXPECT_GT(covered, 500);
        EXPECT_LE(differing(cpu, gpu, 2), 2 + covered / 2000);
        EXPECT_LE(differing(cpu, gpu, 16), 1 + covered / 4000);
    }
}

std::vector<Pass> every_pass() {
    std::vector<Pass> passes;
    for (size_t pass = 0; pass < PASS_NAMES.size(); ++pass) passes.push_back(static_cast<Pass>(pass));
    return passes;
}

TEST(Gpu, AgreesWithTheCpuOnEveryLookAndPass) {
    Stage stage({coarse_demo()}, Look::load("three-point"));
    for (const std::string& look : Look::built_in_names()) {
        SCOPED_TRACE(look);
        expect_agreement(stage.with_look(Look::load(look)), {150, 200});
    }
    expect_agreement(stage, {150, 200}, every_pass());
}

TEST(Gpu, AgreesWithTheCpuOnRealCharacters) {
    NEEDS_SHARED_MODELS();
    for (const char* file : REAL_CHARACTERS) {
        SCOPED_TRACE(file);
        Stage stage({Model::load(SHARED_MODELS / file)}, Look::load());
        expect_agreement(stage, {240, 400});
        expect_agreement(stage.with_look(Look::load("anime", {"camera.shot=face"})), {240, 240});
    }
    // With many triangles to a pixel.
    expect_agreement(Stage({Model::load(SHARED_MODELS / "anime/girl.vrm")}, Look::load()), {64, 64});
}

TEST(Gpu, UploadsOnlyWhatChanged) {
    Renderer& renderer = renderer_for(Device::Gpu);
    auto uploaded = [&](const Stage& stage, float orbit) {
        const View view{.width = 64, .height = 64, .orbit = orbit};
        renderer.render(stage, view);
        Frame frame = stage.data().frame(view);
        add_ink(frame);  // which changes with any turn
        auto bytes = [](const auto&... arrays) { return (std::span(*arrays).size_bytes() + ...); };
        const auto& [fins, fin_points, fin_cells, segments, cells] = frame.ink;
        return renderer.last_work().uploaded_bytes - bytes(fins, fin_points, fin_cells, segments, cells);
    };
    Stage stage({coarse_demo()}, Look::load("three-point"));
    EXPECT_GT(uploaded(stage, 0), 3'000'000);
    EXPECT_LT(uploaded(stage, 0.1f), 1000);
    EXPECT_LT(uploaded(stage.with_look(Look::load("three-point", {"materials.coat.base_color=#ff0000"})), 0.1f),
              20'000);
    EXPECT_THAT(renderer.last_work().gpu_steps, testing::Contains(testing::Field(&Timing::name, "shade")));
}

TEST(Gpu, BandsAndOverflowingListsGiveTheSamePicture) {
    std::vector<Object> layers(
        40, {"glass", quad(vec3(0), vec2(2)), {{MaterialKey::alpha_mode, ALPHA_BLEND}, {MaterialKey::opacity, 0.05f}}});
    layers.push_back({"ball", ellipsoid({0, 0, -2}, vec3(1))});
    Stage stage({model_of(layers)}, flat_look("lights.key = {shadows = false}"));
    auto banded = make_vulkan_backend({.validate = true, .band_pixels = 100 * 24});
    EXPECT_EQ(differing(Pixels(drawn_by(*banded, stage, {100, 100})),
                        Pixels(renderer_for(Device::Cpu).render(stage, {100, 100})), 2),
              0);
}

TEST_P(Drawing, ASequenceGivesTheSamePicturesInOrderEvenAfterAnAbandonedOne) {
    Stage stage({model_of({{"box", cube(vec3(0), 1)}})}, Look::load());
    std::vector<View> views;
    for (float orbit : {0.0f, 0.2f, 0.4f}) views.push_back({.width = 60, .height = 80, .orbit = orbit});
    Renderer& renderer = renderer_for(GetParam());
    EXPECT_EQ(error_of([&] { renderer.render(stage, views, [](size_t, const Picture&) { fail("full"); }); }), "full");
    std::vector<Picture> pictures;
    renderer.render(stage, views, [&](size_t, const Picture& picture) { pictures.push_back(picture); });
    ASSERT_EQ(pictures.size(), views.size());
    for (size_t i = 0; i < views.size(); ++i)
        EXPECT_TRUE(identical(pictures[i], renderer.render(stage, views[i]))) << i;
    EXPECT_FALSE(identical(pictures[0], pictures[1]));
}

TEST_P(Drawing, PassesDrawnTogetherEqualEachDrawnAlone) {
    // Lines, blending, a glow, a shadow on the ground, and lights of every role.
    Stage stage({model_of({{"ball", ellipsoid(vec3(0), vec3(0.6f), 8), {{MaterialKey::emission, vec3(0.3f, 0, 0)}}},
                           {"box", cube({-0.5f, 0.7f, 0.6f}, 0.2f)},
                           {"glass",
                            quad({0.4f, 0, 1}, vec2(0.4f)),
                            {{MaterialKey::alpha_mode, ALPHA_BLEND}, {MaterialKey::opacity, 0.6f}}}})},
                Look::load("three-point", {"output={bloom=1, exposure=0.5, background='#406080'}",
                                           "scene.ground_shadow=0.5", "materials.box.model=ramp"}));
    std::vector<Pass> passes{Pass::Normals};  // twice, and out of order
    for (size_t pass = PASS_NAMES.size(); pass-- > 0;) passes.push_back(static_cast<Pass>(pass));
    Renderer& renderer = renderer_for(GetParam());
    for (PixelFormat format : {PixelFormat::Bytes, PixelFormat::Float}) {
        std::vector<Picture> together = renderer.render_passes(stage, {50, 40, format}, passes);
        ASSERT_EQ(together.size(), passes.size());
        for (size_t i = 0; i < passes.size(); ++i) {
            SCOPED_TRACE(PASS_NAMES.at(static_cast<size_t>(passes[i])));
            Picture alone = renderer.render(stage, {50, 40, format, passes[i]});
            EXPECT_TRUE(identical(together[i], alone));
            EXPECT_EQ(together[i].content(), alone.content());
        }
    }
}

TEST(Passes, AllOfThemTakeThreeRasterisations) {
    Frame frame = demo().data().frame({8, 8});
    EXPECT_EQ(frames_for_passes(frame, every_pass(), PixelFormat::Float).size(), 3);
    EXPECT_EQ(frames_for_passes(frame, std::array{Pass::Picture, Pass::Lines, Pass::Rim}, PixelFormat::Float).size(),
              1);
}

/// Draws with the CPU, and is lost after some frames.
class FlakyGpu : public Backend {
public:
    [[nodiscard]] std::string name() const override { return "flaky"; }
    void submit(const Frame& frame) override { cpu_->submit(frame); }
    void abandon() override { cpu_->abandon(); }
    BackendWork collect(std::span<const Picture> pictures, const std::stop_token& stop) override {
        if (lives_-- == 0) fail(ErrorKind::Device, "flaky was lost");
        return cpu_->collect(pictures, stop);
    }

private:
    std::unique_ptr<Backend> cpu_ = make_cpu_backend(*usable_kernels().front());
    int lives_ = 2;
};

/// The first letter of what drew each frame.
std::string run_job(Dispatcher& dispatcher, size_t frames, bool portable = false) {
    Stage stage({ball()}, flat_look(""));
    std::string devices;
    dispatcher.run({frames,
                    [&](size_t) {
                        return Request{stage.data().frame({1920, 1080}), {Pass::Picture}, PixelFormat::Bytes};
                    },
                    [&](size_t, std::span<const Picture>) { devices += dispatcher.last_work().device[0]; },
                    {},
                    portable});
    return devices;
}

Dispatcher dispatcher_for(Device device, const Dispatcher::OpenGpu& open) {
    return {device, make_cpu_backend(*usable_kernels().front()), open, 1};
}

TEST(Dispatch, AutoStartsAGraphicsCardOnlyForALargeJobAndSurvivesItsLoss) {
    auto open = [](bool) { return std::make_unique<FlakyGpu>(); };
    Dispatcher automatic = dispatcher_for(Device::Auto, open);
    EXPECT_EQ(run_job(automatic, 1), "c");
    EXPECT_EQ(run_job(automatic, 24), "ff" + std::string(22, 'c'));
    EXPECT_THAT(automatic.take_warnings(), testing::ElementsAre("flaky was lost; going on with the CPU"));
    Dispatcher forced = dispatcher_for(Device::Gpu, open);
    EXPECT_EQ(error_of([&] { run_job(forced, 3); }), "flaky was lost");
}

TEST(Dispatch, AutoLeavesToTheCpuTheFramesThatOtherMachinesMayJoin) {
    Dispatcher automatic = dispatcher_for(Device::Auto, [](bool) { return std::make_unique<FlakyGpu>(); });
    EXPECT_EQ(run_job(automatic, 24, true), std::string(24, 'c'));
    EXPECT_EQ(run_job(automatic, 1), "f");
    EXPECT_EQ(run_job(automatic, 1, true), "c");
}

TEST(Dispatch, AJobsNumberedFramesAndRangesAreSuchFrames) {
    Stage stage({ball()}, flat_look(""));
    auto device_for = [&](const std::string& name, std::optional<std::pair<int, int>> range) {
        Renderer renderer;
        renderer.dispatcher() = dispatcher_for(Device::Auto, [](bool) { return std::make_unique<FlakyGpu>(); });
        // Enough work that the next job starts the GPU, if it may.
        run_job(renderer.dispatcher(), 24, true);
        Job job{.output = scratch(name), .view = {8, 8}};
        job.range = range;
        run_job(renderer, stage, job);
        return renderer.last_work().device;
    };
    EXPECT_EQ(device_for("still.png", std::nullopt), "flaky");
    EXPECT_THAT(device_for("{frame}.png", std::nullopt), testing::StartsWith("cpu"));
    EXPECT_THAT(device_for("part.png", std::pair(0, 0)), testing::StartsWith("cpu"));
}

TEST(Gpu, TooLittleMemoryIsReportedAndAutoGoesOn) {
    Dispatcher automatic = dispatcher_for(
        Device::Auto, [](bool) { return make_vulkan_backend({.validate = true, .memory_budget = 5'000'000}); });
    EXPECT_EQ(run_job(automatic, 24), std::string(24, 'c'));
    EXPECT_THAT(automatic.take_warnings(), testing::ElementsAre(HasSubstr("too little memory")));
}

}  // namespace
}  // namespace ramptoon
