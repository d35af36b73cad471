#include "testing.h"

#include <meshoptimizer.h>
#include <unistd.h>

#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "formats/mascot.h"
#include "image/decode.h"

namespace ramptoon {
namespace {

namespace fs = std::filesystem;

Path scratch_folder() { return fs::temp_directory_path() / fmt::format("ramptoon-test-{}", getpid()); }

class ScratchCleaner : public testing::EmptyTestEventListener {
    void OnTestEnd(const testing::TestInfo& /*test*/) override { fs::remove_all(scratch_folder()); }
};

std::map<Device, Renderer>& renderers() {
    static std::map<Device, Renderer> all;
    return all;
}

}  // namespace

Path scratch(const std::string& name) {
    fs::create_directories(scratch_folder());
    return scratch_folder() / name;
}

Path write_scratch(const std::string& name, std::string_view contents) {
    save_text(contents, scratch(name));
    return scratch(name);
}

Path write_png(const std::string& name, ivec2 size, const std::function<ivec4(int, int)>& texel) {
    Picture picture(size.x, size.y, PixelFormat::Bytes);
    for (int i = 0; i < 4 * size.x * size.y; ++i) picture.bytes()[i] = texel(i / 4 % size.x, i / 4 / size.x)[i % 4];
    save(picture, scratch("written.png"));
    fs::create_directories(scratch(name).parent_path());
    fs::rename(scratch("written.png"), scratch(name));
    return scratch(name);
}

std::string read_text(const Path& file) { return std::string(as_text(read_file(file))); }

std::string error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

Pixels::Pixels(const Picture& picture)
    : size_(picture.width(), picture.height()), values_(size_t{1} * size_.x * size_.y) {
    if (picture.format() == PixelFormat::Float) {
        for (size_t i = 0; i < values_.size(); ++i) values_[i] = glm::make_vec4(&picture.floats()[4 * i]);
        return;
    }
    std::array<float, 256> linear{};
    for (size_t level = 0; level < linear.size(); ++level)
        linear.at(level) = linear_from_srgb(vec3(static_cast<float>(level) / 255)).r;
    const uint8_t* texel = picture.bytes().data();
    for (vec4& value : values_) {
        value = vec4(linear[texel[0]], linear[texel[1]], linear[texel[2]], 1) * (static_cast<float>(texel[3]) / 255);
        texel += 4;
    }
}

Pixels::Pixels(const Path& file) {
    FloatImage image = decode_float_image(read_file(file));
    size_ = image.size;
    for (vec4 pixel : image.pixels) values_.push_back(vec4(vec3(pixel), 1) * pixel.a);
}

float Pixels::pixel_size() const { return VIEW_HEIGHT / static_cast<float>(size_.y); }

vec2 Pixels::point(int x, int y) const { return (vec2(x, y) + 0.5f - vec2(size_) / 2.0f) * vec2(1, -1) * pixel_size(); }

vec4 Pixels::at(vec2 point) const {
    ivec2 pixel = point * vec2(1, -1) / pixel_size() + vec2(size_) / 2.0f;
    return (*this)(pixel.x, pixel.y);
}

void Pixels::each(const std::function<void(int, int, vec4)>& visit) const {
    for (int i = 0; i < std::ssize(values_); ++i) visit(i % size_.x, i / size_.x, values_[i]);
}

int Pixels::count(const std::function<bool(vec4)>& wanted) const {
    return static_cast<int>(std::ranges::count_if(values_, wanted));
}

vec4 Pixels::row_sum(int y) const {
    vec4 sum(0);
    for (int x = 0; x < size_.x; ++x) sum += (*this)(x, y);
    return sum;
}

int Pixels::crossings(int y) const {
    int count = 0;
    for (int x = 1; x < size_.x; ++x) {
        vec4 left = (*this)(x - 1, y);
        vec4 right = (*this)(x, y);
        count += left.a == 1 && right.a == 1 && (left.r > 0.5f) != (right.r > 0.5f) ? 1 : 0;
    }
    return count;
}

vec4 Pixels::sum() const {
    vec4 sum(0);
    for (int y = 0; y < size_.y; ++y) sum += row_sum(y);
    return sum;
}

Pixels Pixels::reduced(int factor) const {
    Pixels small = *this;
    small.size_ = size_ / factor;
    small.values_.assign(size_t{1} * small.size_.x * small.size_.y, vec4(0));
    each([&](int x, int y, vec4 value) {
        small.values_[y / factor * small.size_.x + x / factor] += value / static_cast<float>(factor * factor);
    });
    return small;
}

float levels_apart(vec4 a, vec4 b) {
    auto stored = [](vec4 c) { return vec4(srgb_from_linear(glm::clamp(vec3(c), 0.0f, 1.0f)), c.a) * 255.0f; };
    vec4 difference = glm::abs(stored(a) - stored(b));
    return std::isfinite(glm::length(a + b)) ? std::max({difference.r, difference.g, difference.b, difference.a}) : 255;
}

float stored_levels_apart(vec4 a, vec4 b) {
    auto stored = [](vec4 color) {
        return vec4(srgb_from_linear(vec3(color) / std::max(color.a, 1e-9f)), 1) * color.a;
    };
    const vec4 apart = glm::abs(stored(a) - stored(b)) * 255.0f;
    return std::max({apart.r, apart.g, apart.b, apart.a});
}

int differing(const Pixels& a, const Pixels& b, float levels) {
    int count = 0;
    a.each([&](int x, int y, vec4 value) { count += levels_apart(value, b(x, y)) > levels ? 1 : 0; });
    return count;
}

Submesh quad(vec3 centre, vec2 half_size) {
    return sheet(1, 1, [&](float u, float v) { return centre + vec3(half_size * vec2(2 * u - 1, 1 - 2 * v), 0); });
}

Submesh cube(vec3 centre, float half_size) {
    Submesh whole;
    for (vec3 normal : {AXIS_X, -AXIS_X, AXIS_Y, -AXIS_Y, AXIS_Z, -AXIS_Z}) {
        vec3 up = normal.y == 0 ? AXIS_Y : AXIS_Z;
        append(whole, sheet(1, 1, [&](float u, float v) {
                   return centre + (normal + glm::cross(up, normal) * (2 * u - 1) + up * (1 - 2 * v)) * half_size;
               }));
    }
    return whole;
}

Model model_from(const std::shared_ptr<Asset>& asset) { return Model(std::make_shared<const AnalysedModel>(asset)); }

Model model_of(const std::vector<Object>& objects) {
    auto asset = std::make_shared<Asset>();
    for (const Object& object : objects) add_object(*asset, object.name, object.mesh, object.surface);
    return model_from(asset);
}

Look flat_look(const std::string& text, const std::vector<std::string>& overrides) {
    write_scratch(
        "flat.toml",
        fmt::format("base = 'blank'\ncamera = {{position = [0, 0, 20], target = [0, 0, 0], ortho_height = {}}}",
                    VIEW_HEIGHT));
    return Look::parse("base = 'flat.toml'\n" + text, scratch("look.toml"), overrides);
}

Model coarse_demo() {
    auto asset = std::make_shared<Asset>(mascot_asset());
    for (Mesh& mesh : asset->meshes) {
        for (Submesh& submesh : mesh.submeshes) {
            auto* indices = reinterpret_cast<unsigned*>(submesh.triangles.data());
            const size_t count = 3 * submesh.triangles.size();
            submesh.triangles.resize(meshopt_simplify(indices, indices, count, &submesh.positions[0].x,
                                                      submesh.positions.size(), sizeof(vec3), count / 24 * 3, 0.01f, 0,
                                                      nullptr) /
                                     3);
        }
    }
    return model_from(asset);
}

Renderer& renderer_for(Device device) { return renderers().try_emplace(device, device).first->second; }

Pixels Drawing::draw(const Model& model, const Look& look, View view) {
    return Pixels(renderer_for(GetParam()).render(Stage({model}, look), view));
}

Pixels Drawing::draw(const Model& model, const std::string& look, int side, Pass pass) {
    return draw(model, flat_look(look), {side, side, PixelFormat::Float, pass});
}

INSTANTIATE_TEST_SUITE_P(, Drawing, testing::Values(Device::Cpu, Device::Gpu),
                         [](const auto& info) { return info.param == Device::Cpu ? "cpu" : "gpu"; });

}  // namespace ramptoon

int main(int argc, char** argv) {
    setenv("RAMPTOON_VALIDATE", "1", 1);
    testing::InitGoogleMock(&argc, argv);
    testing::UnitTest::GetInstance()->listeners().Append(new ramptoon::ScratchCleaner);
    int status = RUN_ALL_TESTS();
    ramptoon::renderers().clear();  // before the validation layers unload
    return status;
}
