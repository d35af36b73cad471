// Our motion and sheets beside three-vrm and in PixiJS.
#include "support/browser.h"

#include "stage/stage.h"

namespace ramptoon {
namespace {

using Json = nlohmann::json;

TEST(Engines, BonesAndSpringsAgreeWithThreeVrm) {
    NEEDS_SHARED_MODELS();
    std::filesystem::create_directory_symlink(SHARED_MODELS, scratch("models"));
    // Late, since three-vrm starts its springs from the T-pose.
    const std::vector<double> times{8, 8.25, 8.5, 8.75};
    for (const char* model : {"models/anime/girl.vrm", "models/vrm/Godette_vrm_v4.vrm"}) {
        for (const char* clip : {"models/anim/ual_Dance_Loop.vrma", "models/anim/ual_Walk_Loop.vrma"}) {
            Json theirs = in_browser("pose.js", {{"model", model}, {"clip", clip}, {"times", times}});
            Stage stage({Model::load(scratch(model))},
                        Look::load("authored", {"models.*.clip=" + scratch(clip).string(), "models.*.footing=false"}));
            const StagedModel& staged_model = stage.data().models()[0];

            for (size_t i = 0; i < times.size(); ++i) {
                Pose pose = staged_model.animator->at(times[i]).pose;
                auto apart = [&](int node) {
                    return glm::distance(pose.position(node),
                                         vec3(theirs[i][node][0], theirs[i][node][1], theirs[i][node][2]));
                };
                for (const auto& [bone, node] : staged_model.character().humanoid.bones)
                    EXPECT_LT(apart(node), 0.001) << model << " " << clip << " " << bone;
                for (const SpringJoint& joint : staged_model.asset().rig.springs)
                    EXPECT_LT(apart(joint.tail == NONE ? joint.node : joint.tail), 0.005)
                        << model << " " << clip << " " << staged_model.asset().nodes[joint.node].name;
            }
        }
    }
}

TEST(Engines, ASheetLoadsAndPlaysInPixi) {
    write_scratch("spin.toml", "models.figure = {file = 'builtin:demo', turn = {keys = [[0, 0], [1, 270]]}}");
    ASSERT_EQ(shell("ramptoon sheet spin.toml --fps 3 --directions 2 --size 64x64 -o sheet.png").errors, "");
    Json frames = Json::parse(read_text(scratch("sheet.json")))["frames"];
    Json place{64 * frames[0]["pivot"]["x"].get<double>(), 64 * frames[0]["pivot"]["y"].get<double>()};
    ASSERT_EQ(
        in_browser("sheet.js", {{"sheet", "sheet.json"}, {"animation", "default_1"}, {"size", 64}, {"place", place}}),
        4);
    Pixels sheet(scratch("sheet.png"));
    for (int frame = 0; frame < 4; ++frame) {
        const Json& cell = frames[4 + frame]["frame"];
        float worst = 0;
        Pixels(scratch(fmt::format("played-{}.png", frame))).each([&](int x, int y, vec4 played) {
            worst =
                std::max(worst, stored_levels_apart(played, sheet(cell["x"].get<int>() + x, cell["y"].get<int>() + y)));
        });
        EXPECT_LE(worst, 1.5) << frame;
    }
}

}  // namespace
}  // namespace ramptoon
