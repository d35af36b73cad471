// Ramps from other programs.
#include "support/program.h"

namespace ramptoon {
namespace {

Ramp imported(const std::string& name, const std::string& text, bool as_data = false) {
    return import_ramps(write_scratch(name, text), as_data).at(0);
}

TEST(RampFiles, CsvMayBeSavedAsPeopleSaveIt) {
    Ramp clean = imported("a.csv", "0,0.25,0,1,0\n0.5,1,0.5,0,1\n");
    EXPECT_EQ(sample(clean, 0.25f), vec4(0.625, 0.25, 0.5, 0.5));
    for (const char* text :
         {"\uFEFF0,0.25,0,1,0\r\n\r\n,,,,\r\n0.5,1,0.5,0,1", "Time,R,G,B,A\n0, 0.25, 0, 1, 0\n.5,1,5e-1,0,+1,\n",
          "sep=;\nMy ramp\n0;0,25;0;1;0\n0,5;1;0,5;0;1\n", "\"0\",\"0,25\",\"0\",\"1\",\"0\"\r\"0,5\",1,0.5,0,1",
          "0.5\t1\t0.5\t0\t1\n0\t0.25\t0\t1\t0", "id,alpha,Blue,green,red,time\n1,0,1,0,0.25,0\n2,1,0,0.5,1,0.5"}) {
        EXPECT_EQ(imported("A b.CSV", text), clean) << text;
    }
    for (auto [text, cause] :
         {std::pair("0,0,25,0,1,0", "decimal commas"), std::pair("0,1,1,1,1\n1,1,x,1,1", "line 2, column 3"),
          std::pair("0,1,1,1\n1,0,5,1,1", "line 2 has 5"), std::pair("0,1,1,1,1\n100,0,0,0,0", "from 0 to 1"),
          std::pair("#REF!,1,1,1,1", "line 1, column 1"), std::pair("", "no rows")}) {
        EXPECT_THAT(error_of([text = text] { imported("bad.csv", text); }), HasSubstr(cause));
    }
}

TEST(RampFiles, UnrealJsonKeepsEachKeysModeInBothLayouts) {
    const std::string cubic =
        R"({"Keys": [{"Time": 0, "Value": 0, "InterpMode": "RCIM_Cubic", "LeaveTangent": 3}, {"Time": 1, "Value": 1, "ArriveTangent": 0}]})";
    const std::string steps =
        R"({"keys": [{"time": 0, "value": 0.25, "interpMode": "ERichCurveInterpMode::RCIM_Constant"}, {"time": 0.6, "value": 1}]})";
    for (const std::string& text :
         {"{\"floatCurves\": [" + cubic + ", {}, " + steps + "]}",
          R"([{"Type": "Other"}, {"Type": "CurveLinearColor", "Properties": {"FloatCurves": )" + cubic +
              ", \"FloatCurves[2]\": " + steps + "}}]"}) {
        EXPECT_EQ(sample(imported("curve.json", text), 0.5f), vec4(0.875, 0, 0.25, 1));
    }
    EXPECT_THAT(error_of([] { imported("other.json", "{}"); }), HasSubstr("no FloatCurves"));
}

TEST(RampFiles, GodotGradientsMixInTheirOwnSpace) {
    const std::string start = "[gd_resource type=\"Gradient\" format=3]\r\n\r\n[resource]\r\n";
    auto middle = [&](const std::string& lines, bool as_data = false) {
        return sample(imported("a.tres", start + lines, as_data), 0.5f);
    };
    EXPECT_THAT(middle(""), IsColor(linear_from_srgb(vec3(0.5))));
    EXPECT_THAT(middle("", true), IsColor(vec3(0.5)));
    EXPECT_THAT(middle("interpolation_color_space = 1"), IsColor(vec3(0.5)));
    EXPECT_THAT(middle("interpolation_color_space = 2"), IsColor(vec3(0.125)));
    EXPECT_THAT(middle("interpolation_mode = 1\noffsets = PackedFloat32Array(0.6, 0)\ncolors = PackedColorArray(0, 0, "
                       "1, 1, 1, 0, 0, 1)"),
                IsColor(AXIS_X));
    EXPECT_THAT(sample(imported("a.tres", start + "interpolation_mode = 2", true), 0.25f), IsColor(vec3(0.203125)));
    Ramp old = imported("b.tres",
                        "[gd_resource type=\"GradientTexture\" format=2]\n[sub_resource type=\"Gradient\" "
                        "id=1]\noffsets = PoolRealArray( 0.2, 0.3 )\n"
                        "[resource]\ngradient = SubResource( 1 )",
                        true);
    EXPECT_THAT(sample(old, 0.275f), IsColor(vec3(0.75)));
    EXPECT_THAT(error_of([&] { middle("offsets = PackedFloat32Array(0, 0.5, 1)"); }), HasSubstr("3 offsets"));
}

TEST_P(Drawing, ALookMayNameARampFileOrHoldWhatImportPrints) {
    write_scratch("skin.csv", "0,1,0,0,1\n1,0,0,1,1");
    Pixels named = draw(ball(), "lights.key.direction = [1, 0, 0]\nmaterials.'*'.diffuse_ramp = 'skin.csv'", 201);
    EXPECT_THAT(named.at({0, 0}), IsColor(vec3(0.5, 0, 0.5)));
    std::string printed = shell("ramptoon ramps import skin.csv").out;
    EXPECT_EQ(printed,
              "[diffuse_ramps.\"my_skin\"]\ncolor = [[0, \"#ff0000\"], [1, \"#0000ff\"]]\nalpha = [[0, 1], [1, 1]]\n");
    EXPECT_EQ(
        differing(
            draw(ball(), "lights.key.direction = [1, 0, 0]\nmaterials.'*'.diffuse_ramp = 'my_skin'\n" + printed, 201),
            named, 0),
        0);
}

}  // namespace
}  // namespace ramptoon
