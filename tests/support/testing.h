// What the tests share: scratch files, drawing on either back end, and reading pixels.
#pragma once

#include <gmock/gmock.h>
#include <ramptoon/ramptoon.h>

#include "analysis/analysed_model.h"
#include "asset/shapes.h"

namespace ramptoon {

using testing::HasSubstr;

/// A path in a folder that is empty at the start of each test.
Path scratch(const std::string& name = "");
Path write_scratch(const std::string& name, std::string_view contents);
/// `texel` gives bytes as they are stored.
Path write_png(const std::string& name, ivec2 size, const std::function<ivec4(int, int)>& texel);
std::string read_text(const Path& file);

inline const Path SOURCE = SOURCE_FOLDER;
inline const Path SHARED_MODELS = SOURCE / "../shared/models";
#define NEEDS_SHARED_MODELS() \
    if (!std::filesystem::exists(SHARED_MODELS)) GTEST_SKIP() << "skipped: there is no ../shared/models"

/// The message of the Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

/// A picture's pixels, linear and premultiplied, and the view of it that most tests use: orthographic along -Z.
class Pixels {
public:
    explicit Pixels(const Picture& picture);
    explicit Pixels(const Path& file);

    [[nodiscard]] ivec2 size() const { return size_; }
    [[nodiscard]] vec4 operator()(int x, int y) const { return values_.at(y * size_.x + x); }
    /// The point of the plane z = 0 at a pixel's centre, and the pixel at such a point.
    [[nodiscard]] vec2 point(int x, int y) const;
    [[nodiscard]] vec4 at(vec2 point) const;
    [[nodiscard]] float pixel_size() const;

    void each(const std::function<void(int, int, vec4)>& visit) const;
    [[nodiscard]] int count(const std::function<bool(vec4)>& wanted) const;
    [[nodiscard]] vec4 sum() const;
    [[nodiscard]] vec4 row_sum(int y) const;
    /// How often the opaque pixels of a row pass between light and dark.
    [[nodiscard]] int crossings(int y) const;
    /// Averaged in linear light.
    [[nodiscard]] Pixels reduced(int factor) const;

private:
    ivec2 size_;
    std::vector<vec4> values_;
};

constexpr float VIEW_HEIGHT = 2.5f;

/// The greatest difference of a channel, in 8-bit sRGB levels.
float levels_apart(vec4 a, vec4 b);
/// The same as browsers and paint programs keep a pixel: encoded, and then multiplied by its alpha.
float stored_levels_apart(vec4 a, vec4 b);
/// How many pixels are more than `levels` apart.
int differing(const Pixels& a, const Pixels& b, float levels);

MATCHER_P(IsColor, expected, "") {
    *result_listener << "is " << arg.r << " " << arg.g << " " << arg.b << " " << arg.a << ", not " << expected.r << " "
                     << expected.g << " " << expected.b;
    return levels_apart(arg, vec4(expected, 1)) <= 1;
}

/// A square that faces +Z.
Submesh quad(vec3 centre, vec2 half_size);
Submesh cube(vec3 centre, float half_size);

struct Object {
    std::string name;
    Submesh mesh;
    Settings surface{};
};
/// One that a test has built or changed by hand.
Model model_from(const std::shared_ptr<Asset>& asset);
Model model_of(const std::vector<Object>& objects);
/// The mascot with a fraction of its triangles, since a software Vulkan driver takes seconds over the whole.
Model coarse_demo();
inline Model ball() { return Model::load("builtin:ball"); }

/// `blank`, seen along -Z at VIEW_HEIGHT, and then `text`.
Look flat_look(const std::string& text, const std::vector<std::string>& overrides = {});

Renderer& renderer_for(Device device);

/// Tests of this fixture run on both back ends.
class Drawing : public testing::TestWithParam<Device> {
protected:
    static Pixels draw(const Model& model, const Look& look, View view = {200, 200, PixelFormat::Float});
    static Pixels draw(const Model& model, const std::string& look, int side = 200, Pass pass = Pass::Picture);
};

}  // namespace ramptoon
