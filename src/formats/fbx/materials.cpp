// Materials. Besides FBX's own Lambert and Phong, each program saves its shaders' inputs under names of its own.
#include <algorithm>

#include "core/text.h"
#include "formats/fbx/parts.h"

namespace ramptoon::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

/// Both "Maya|TEX_color_map" and "3dsMax|main|ColorMap" give "colormap". FBX's own names start with a bar.
std::string input_name(std::string_view property) {
    const size_t bar = property.rfind('|');
    std::string name = lower_case(property.substr(bar + 1));
    if (name.starts_with("tex_")) name.erase(0, 4);
    return (bar == std::string_view::npos ? "|" : "") + replace_all(replace_all(name, "_", ""), " ", "");
}

/// A material's inputs. Each lookup takes the first of the names that it has.
class Inputs {
public:
    explicit Inputs(const Object& material) : properties_(material.properties) {
        for (const auto& [name, record] : properties_.own()) {
            if (record->fields.size() > 4) values_.emplace(input_name(name), name);
        }
        for (const auto& [object, property] : material.sources) {
            if (object->is("Texture") || object->is("LayeredTexture")) textures_.emplace(input_name(property), object);
        }
    }

    [[nodiscard]] std::optional<vec3> color(Names names) const {
        for (std::string_view name : names) {
            if (auto found = values_.find(name); found != values_.end()) return properties_.vector(found->second);
        }
        return std::nullopt;
    }

    /// The mean, if it is a colour.
    [[nodiscard]] std::optional<float> number(Names names) const {
        const std::optional<vec3> value = color(names);
        return value ? std::optional((value->r + value->g + value->b) / 3) : std::nullopt;
    }

    /// Null if there is none, or it is switched off.
    [[nodiscard]] const Object* texture(Names names) const {
        for (std::string_view name : names) {
            auto found = textures_.find(name);
            if (found != textures_.end() && number({fmt::format("use{}", name), fmt::format("{}on", name)}) != 0.0f)
                return found->second;
        }
        return nullptr;
    }

    /// For a shader that someone wrote, by a word in the input's name.
    [[nodiscard]] const Object* texture_like(Names words) const {
        for (std::string_view word : words) {
            for (const auto& [name, texture] : textures_) {
                const bool is_other = name.find("cube") != std::string::npos || name.find("rough") != std::string::npos;
                if (!name.starts_with('|') && !is_other && name.find(word) != std::string::npos) return texture;
            }
        }
        return nullptr;
    }

private:
    const Properties& properties_;
    std::map<std::string, std::string_view, std::less<>> values_;
    std::map<std::string, const Object*, std::less<>> textures_;
};

float opacity_of(const Inputs& inputs) {
    constexpr float CLEAREST_GLASS = 0.75f;  // as for glTF's transmission
    if (const auto glass = inputs.number({"transmission", "transmissionweight", "transparency"});
        glass || inputs.color({"basecolor"})) {
        const bool is_glass =
            inputs.number({"enabletransmission"}) != 0.0f && !inputs.texture({"transmission", "transparencymap"});
        return inputs.number({"opacity", "geometryopacity"}).value_or(1) *
               (1 - (is_glass ? CLEAREST_GLASS * std::clamp(glass.value_or(0), 0.0f, 1.0f) : 0));
    }
    if (const auto opacity = inputs.number({"|opacity"})) return *opacity;
    // Maya leaves the factor at 1 and sets the colour, and others do the reverse.
    const float factor = inputs.number({"|transparencyfactor"}).value_or(0);
    return 1 - factor * inputs.number({"|transparentcolor"}).value_or(factor < 1 ? 1 : 0);
}

vec3 emission_of(const Inputs& inputs, const Properties& properties, bool has_map) {
    if (const auto color = inputs.color({"emissioncolor", "emitcolor", "emissive"})) {
        return (has_map ? vec3(1) : *color) *
               inputs.number({"emission", "emissiveintensity", "emissionweight", "emissionluminance"}).value_or(1);
    }
    return (has_map ? vec3(1) : vec3(properties.vector("EmissiveColor"))) *
           static_cast<float>(properties.number("EmissiveFactor", 1));
}

/// The lowest layer of a layered texture, or the image under one that corrects its colours.
const Object* file_texture_under(const Object* texture) {
    constexpr int DEEPEST = 8;
    for (int depth = 0; texture && depth < DEEPEST; ++depth) {
        if (!(*texture)["RelativeFilename"].text().empty() || !(*texture)["FileName"].text().empty() ||
            texture->first_source("Video"))
            return texture;
        auto under = std::ranges::find_if(texture->sources, [](const Connection& c) {
            return c.object->is("Texture") || c.object->is("LayeredTexture");
        });
        texture = under == texture->sources.end() ? nullptr : under->object;
    }
    return nullptr;
}

int uv_set_of(const Object& texture, const Object& geometry) {
    const std::string_view name = texture.properties.text("UVSet");
    const std::vector<const Record*> layers = uv_layers(geometry);
    auto found = std::ranges::find(layers, name, [](const Record* layer) { return (*layer)["Name"].text(); });
    return name.empty() || found == layers.end() ? 0 : static_cast<int>(found - layers.begin());
}

bool has_content(const Object& video) {
    const Record& content = video["Content"];
    return !content.fields.empty() && !content.text(content.fields.size() - 1).empty();
}

}  // namespace

std::vector<int> uv_sets_of(const Object& material, const Object& geometry) {
    std::vector<int> sets;
    for (const Connection& from : material.sources) {
        if (const Object* texture = file_texture_under(from.object)) sets.push_back(uv_set_of(*texture, geometry));
    }
    return sets;
}

MaterialReader::MaterialReader(const Scene& scene) : scene_(scene) {
    for (const Object* video : scene.all("Video")) {
        for (const std::string& name : has_content(*video) ? file_names(*video) : std::vector<std::string>())
            embedded_.emplace(name, video);
    }
    for (const Object* texture : scene.all("Texture")) {
        scene.source().spend(ModelSource::COST_OF_A_SEARCH / 2);
        for (const std::string& name : file_names(*texture))
            scene.source().resolver.note_texture(name, embedded_.contains(name));
    }
}

/// The relative one first.
std::vector<std::string> MaterialReader::file_names(const Object& texture) const {
    std::vector<std::string> names;
    for (const Object* holder : {&texture, texture.first_source("Video")}) {
        for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
            const std::string name = holder ? scene_.decoded((*holder)[key].text()) : "";
            if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
        }
    }
    return names;
}

SharedImage MaterialReader::image_of(const Object& texture) {
    const std::vector<std::string> names = file_names(texture);
    const Object* video = texture.first_source("Video");
    for (const std::string& name : names) {  // only the first video of a file holds it
        if ((!video || !has_content(*video)) && embedded_.contains(name)) video = embedded_.at(name);
    }
    if (!video || !has_content(*video)) return names.empty() ? nullptr : scene_.source().named_image(names);
    SharedImage& image = images_[video];
    if (image) return image;
    const Record& content = (*video)["Content"];
    Bytes file;
    for (size_t i = 0; i < content.fields.size(); ++i) {
        const ByteSpan raw = as_bytes(content.text(i));
        const Bytes part = scene_.document().is_binary
                               ? Bytes(raw.begin(), raw.end())
                               : concerning("an embedded texture", [&] { return base64_decoded(content.text(i)); });
        file.insert(file.end(), part.begin(), part.end());
    }
    return image = scene_.source().embedded_image(names.empty() ? video->name : names.front(), std::move(file));
}

MapSource MaterialReader::read_texture(const Object& texture, const Object& geometry) {
    const Properties& properties = texture.properties;
    MapSource map{.image = image_of(texture)};
    map.wrap = {properties.integer("WrapModeU") == 1 ? WRAP_CLAMP : WRAP_REPEAT,
                properties.integer("WrapModeV") == 1 ? WRAP_CLAMP : WRAP_REPEAT};
    map.uv_set = uv_set_of(texture, geometry);
    const vec2 scale = properties.vector("Scaling", dvec3(1));
    place_map(map, scale == vec2(0) ? vec2(1) : scale,
              static_cast<float>(glm::radians(properties.vector("Rotation").z)), properties.vector("Translation"));
    return map;
}

PlainMaterial MaterialReader::read(const Object& material, const Object& geometry) {
    const Inputs inputs(material);
    auto map_of = [&](const Object* texture) {
        texture = file_texture_under(texture);
        return texture ? std::optional(read_texture(*texture, geometry)) : std::nullopt;
    };
    PlainMaterial plain{material.name};
    const Object* paint =
        inputs.texture({"basecolor", "basecolormap", "colormap", "|diffusecolor", "|diffuse", "color"});
    if (!paint) paint = inputs.texture_like({"diffuse", "albedo", "maintex"});
    plain.color_map = map_of(paint);
    plain.opacity_map = map_of(inputs.texture({"opacity", "opacitymap", "alphamap", "cutoutmap", "geometryopacity",
                                               "|transparentcolor", "|transparencyfactor", "|opacity"}));
    plain.emission_map = map_of(inputs.texture({"emissioncolor", "emissioncolormap", "emitcolormap", "emissivemap",
                                                "emissionmap", "|emissivecolor", "|emissivefactor"}));
    plain.normal_map = map_of(inputs.texture({"normalcamera", "normalmap", "normmap", "|normalmap"}));
    plain.opacity = opacity_of(inputs);
    plain.emission = emission_of(inputs, material.properties, plain.emission_map.has_value());

    const std::string model = lower_case(material["ShadingModel"].text());
    if (const auto color = inputs.color({"basecolor", "diffusecolor", "diffuse", "albedo", "color"})) {
        plain.color = *color;
    } else if (inputs.color({"|diffusecolor"}) || model == "lambert" || model == "phong") {
        const auto factor = static_cast<float>(material.properties.number("DiffuseFactor", 1));
        plain.color = vec3(material.properties.vector("DiffuseColor", plain.color)) * (factor > 0 ? factor : 1);
    } else if (!plain.color_map) {
        scene_.source().warnings.push_back(fmt::format(
            "material {} has a shader whose colour cannot be told, so it is grey", in_quotes(material.name)));
    }
    if (paint && !plain.color_map) {
        plain.color_map.emplace();
        scene_.source().warnings.push_back(
            fmt::format("material {} is painted by a procedure, and not by an image; bake that to a texture",
                        in_quotes(material.name)));
    }
    return plain;
}

}  // namespace ramptoon::fbx
