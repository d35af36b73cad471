// MMD's materials, in the terms of a look file. MMD multiplies and adds colours as they are stored, in sRGB.
#include <algorithm>

#include "core/text.h"
#include "formats/mmd/model.h"
#include "image/decode.h"

namespace ramptoon::mmd {
namespace {

/// Stands in for one of the ten toon textures that come with MMD.
struct SharedToon {
    vec3 shade;  // sRGB
    float softness;
};

const std::array<SharedToon, 10> SHARED_TOONS{{
    {{0.80f, 0.80f, 0.80f}, 0.02f},  // cloth
    {{0.96f, 0.88f, 0.88f}, 0.02f},  // skin
    {{0.60f, 0.60f, 0.60f}, 0.02f},  // dark cloth
    {{0.97f, 0.93f, 0.91f}, 0.02f},  // pale skin
    {{0.99f, 0.90f, 0.86f}, 0.25f},  // soft skin
    {{0.77f, 0.68f, 0.10f}, 0.15f},  // gold
    {vec3(1), 0.02f},
    {vec3(1), 0.02f},
    {vec3(1), 0.02f},
    {vec3(1), 0.02f},  // MMD leaves the rest blank
}};

void add_stop(float position, vec3 color, Ramp& ramp) {
    for (int c = 0; c < 3; ++c) ramp.curves.at(c).push_back({position, color[c]});
}

/// Its colour will do all the shading. Its alpha only tells the layers which side is lit.
Ramp blank_toon() {
    Ramp ramp;
    ramp.curves[3] = {{0.49f, 0}, {0.51f, 1}};
    return ramp;
}

/// The top of a toon texture faces the light.
Ramp ramp_of(const Image& image) {
    constexpr size_t MOST_PIXELS = size_t{4096} * 4096;
    constexpr int MOST_ROWS = 128;
    const FloatImage toon = decode_float_image(image.file(), MOST_PIXELS);
    const int rows = std::min(toon.size.y, MOST_ROWS);
    auto position_of = [&](int row) {
        return (static_cast<float>(std::clamp(row, 0, rows - 1)) + 0.5f) / static_cast<float>(rows);
    };
    auto color_of = [&](int row) {
        const auto y = static_cast<size_t>((1 - position_of(row)) * static_cast<float>(toon.size.y));
        const vec4 texel = toon.pixels[y * toon.size.x];
        return glm::clamp(vec3(tamed(texel.r), tamed(texel.g), tamed(texel.b)), 0.0f, 1.0f);
    };
    Ramp ramp = blank_toon();
    for (int row = 0; row < rows; ++row) {
        if (row == 0 || color_of(row) != color_of(row - 1) || color_of(row) != color_of(row + 1))
            add_stop(position_of(row), color_of(row), ramp);
    }
    return ramp;
}

/// A file of the model's own counts for more than the shared one of that name.
Ramp ramp_of(const std::string& name, ModelSource& source) {
    SharedToon toon = SHARED_TOONS.back();
    bool is_shared = name.empty() || lower_case(name) == "toon0.bmp";
    for (size_t i = 0; i < SHARED_TOONS.size(); ++i) {
        if (lower_case(name) != shared_toon_name(i)) continue;
        toon = SHARED_TOONS.at(i);
        is_shared = true;
    }
    static constexpr auto BMP = std::to_array<std::string_view>({".bmp"});
    if (!is_shared || source.resolver.read_if_own(name, BMP)) {
        try {
            if (const SharedImage image = source.named_image({name})) {
                source.spend(uint64_t{16} * pixel_count(image->file()));
                return ramp_of(*image);
            }
        } catch (const Error& error) {
            source.spend(0);  // unless that was the fault
            source.warnings.push_back(
                fmt::format("the toon texture {} is left out: {}", in_quotes(name), error.what()));
        }
    }
    Ramp ramp = blank_toon();
    ramp.interpolation = Interpolation::Smooth;
    add_stop(0.5f - toon.softness, linear_from_srgb(toon.shade), ramp);
    add_stop(0.5f + toon.softness, vec3(1), ramp);
    return ramp;
}

/// The ramp turns the ramp model's highlight into MMD's, which is N.H to a power.
void set_highlight(const Material& material, Settings& toon) {
    constexpr int STOPS = 24;
    constexpr float SRGB_GAIN = 2.2f;  // by which light that is added in sRGB counts for more, on white
    if (material.shininess <= 0 || glm::all(glm::lessThanEqual(material.specular, vec3(0)))) return;
    const float power = std::min(material.shininess, 1000.0f);
    const float a2 = std::min(4 / (power + 4), 0.9f);
    Ramp phong;
    for (int stop = 0; stop <= STOPS; ++stop) {  // closer together where it is faint, and changes fastest
        const float root = std::lerp(a2, 1.0f, std::pow(static_cast<float>(stop) / STOPS, 2.0f));
        add_stop(root * root, vec3(std::pow(std::max(1 - a2 / root, 0.0f) / (1 - a2), power / 2)), phong);
    }
    toon.set(MaterialKey::roughness, std::pow(a2, 0.25f));
    toon.set(MaterialKey::specular_ramp, RampChoice{phong});
    toon.set(MaterialKey::specular_color, glm::clamp(material.specular, 0.0f, 1.0f) * (DEFAULT_LIGHT * SRGB_GAIN));
    toon.set(MaterialKey::specular_tint, 0.9f);
}

void set_edge(const Material& material, const Model& model, AuthoredMaterial& authored) {
    constexpr float PIXELS_A_SIZE = 2;
    const bool shows = material.has_edge && material.edge_size > 0 && material.edge_color.a > 0;
    authored.toon.set(MaterialKey::outline_width, shows ? std::min(material.edge_size * PIXELS_A_SIZE, 200.0f) : 0);
    authored.toon.set(MaterialKey::outline_color, linear_from_srgb(glm::clamp(vec3(material.edge_color), 0.0f, 1.0f)));
    // The vertices' scale keeps a line off the lips and the tips of the hair, which suits any look.
    if (shows && !model.vertices.colors.empty())
        authored.style.set(MaterialKey::outline_width_map, {.source = SOURCE_VERTEX, .channel = 0});
}

AuthoredMaterial authored_material(const Material& material, const Ramp& toon, const Model& model,
                                   ModelSource& source) {
    source.spend(4 * ModelSource::COST_OF_A_MATERIAL);
    const vec4 color = lit_color(material.diffuse, material.ambient);
    AuthoredMaterial authored{material.name,
                              {{MaterialKey::base_color, vec3(color)},
                               {MaterialKey::opacity, color.a},
                               {MaterialKey::alpha_mode, ALPHA_AUTO},
                               {MaterialKey::double_sided, material.is_double_sided ? 1 : 0},
                               {MaterialKey::vertex_colors, 0}},
                              {},
                              {{MaterialKey::diffuse_ramp, RampChoice{toon}},
                               {MaterialKey::shadow_tint, vec3(1)},
                               {MaterialKey::cast_shadows, material.casts_shadows ? 1 : 0},
                               {MaterialKey::receive_shadows, material.receives_shadows ? 1.0f : 0.0f}}};
    auto set_texture = [&](ParameterKey<MapSource> key, const std::string& name) {
        if (const SharedImage image = name.empty() ? nullptr : source.named_image({name}))
            authored.surface.set(key, {.image = image});
    };
    set_texture(MaterialKey::base_texture, material.texture);
    if (material.sphere_mode == Material::Sphere::SecondTexture) {
        source.warnings.push_back(
            fmt::format("material {} has a sub-texture, which is not drawn", in_quotes(material.name)));
    } else if (material.sphere_mode != Material::Sphere::Off) {
        set_texture(MaterialKey::sphere_texture, material.sphere);
        authored.surface.set(MaterialKey::sphere_mode,
                             material.sphere_mode == Material::Sphere::Add ? SPHERE_ADD : SPHERE_MULTIPLY);
    }
    set_highlight(material, authored.toon);
    set_edge(material, model, authored);
    return authored;
}

}  // namespace

std::string shared_toon_name(size_t index) { return fmt::format("toon{:02}.bmp", index + 1); }

vec4 lit_color(vec4 diffuse, vec3 ambient) {
    return {linear_from_srgb(glm::clamp(vec3(diffuse) * DEFAULT_LIGHT + ambient, 0.0f, 1.0f)),
            std::clamp(diffuse.a, 0.0f, 1.0f)};
}

std::vector<AuthoredMaterial> authored_materials(const Model& model, ModelSource& source) {
    std::map<std::string, Ramp> toons;
    std::vector<AuthoredMaterial> materials;
    for (const Material& material : model.materials) {
        auto [toon, is_new] = toons.try_emplace(material.toon);
        if (is_new) toon->second = ramp_of(material.toon, source);
        materials.push_back(authored_material(material, toon->second, model, source));
    }
    return materials;
}

}  // namespace ramptoon::mmd
