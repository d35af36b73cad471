#include "stage/material_table.h"

#include <algorithm>

#include "core/parallel.h"
#include "frame/ramp_atlas.h"

namespace ramptoon {
namespace {

constexpr float ALPHA_SLACK = 1e-5f;  // more than the shading allows for rounding at the cutoff

bool moves(const Material& material) {
    return material.uv_scroll_x != 0 || material.uv_scroll_y != 0 || material.uv_rotation != 0;
}

/// Null if it is unset or could not change the picture, which saves decoding it.
const MapSource* map_in_use(const Settings& settings, const Material& material, const Parameter& parameter) {
    const auto* map = settings.find(map_key(parameter));
    bool idle = !map || (map->source == SOURCE_IMAGE && !map->image) ||
                (parameter.name == MaterialKey::emission_texture.name && material.emission == vec3(0)) ||
                (parameter.name == MaterialKey::matcap_texture.name && material.matcap_color == vec3(0)) ||
                (parameter.name == MaterialKey::outline_width_map.name && material.outline_width <= 0) ||
                (parameter.name == MaterialKey::uv_animation_map.name && !moves(material));
    return idle ? nullptr : map;
}

class MaterialTableBuilder {
public:
    explicit MaterialTableBuilder(const LookData& look) : look_(look) {
        // The pace of UV animation is read first, and the maps that are not read at every fragment come last.
        for (const Parameter& parameter : parameters(Table::Material)) {
            if (is_map(parameter.kind)) map_parameters_.push_back(&parameter);
        }
        std::ranges::stable_partition(map_parameters_,
                                      [](const Parameter* p) { return p->name == MaterialKey::uv_animation_map.name; });
        std::ranges::stable_partition(map_parameters_, [](const Parameter* p) { return is_read_at_fragments(*p); });
    }

    void decode_textures(std::span<const Draw> draws, Warnings& warnings, const std::stop_token& stop) {
        std::vector<ImageUse> uses;
        for (const Draw& draw : draws) {
            auto [entry, is_new] = plain_.try_emplace(draw.settings.get());
            if (!is_new) continue;
            entry->second = material_record(*draw.settings);
            for (const Parameter* parameter : map_parameters_) {
                const MapSource* map = map_in_use(*draw.settings, entry->second, *parameter);
                ImageUse use{map ? map->image.get() : nullptr, holds_color(parameter->kind)};
                if (use.first && texture_numbers_.emplace(use, NONE).second) uses.push_back(use);
            }
        }
        std::ranges::stable_sort(uses, std::greater(), [](const ImageUse& use) { return use.first->file().size(); });
        std::vector<std::shared_ptr<const MipChain>> decoded(uses.size());
        std::vector<std::string> errors(uses.size());
        parallel_in_order(uses.size(), [&](size_t i) {
            stop_if_asked(stop);
            try {
                decoded[i] = uses[i].first->mips(uses[i].second);
            } catch (const Error& error) {
                errors[i] = error.what();
            }
        });
        for (size_t i = 0; i < uses.size(); ++i) {
            if (!decoded[i]) {
                warnings.push_back(fmt::format("texture \"{}\" is left out: {}", uses[i].first->name(), errors[i]));
                continue;
            }
            if (!decoded[i]->damage.empty()) {
                warnings.push_back(fmt::format("texture \"{}\" may be grey or wrong in part: {}", uses[i].first->name(),
                                               decoded[i]->damage));
            }
            texture_numbers_[uses[i]] = static_cast<int>(textures_.size());
            textures_.push_back({decoded[i], uses[i].second});
        }
    }

    void add(const Draw& draw) {
        auto [entry, is_new] = finished_.try_emplace({draw.settings.get(), draw.submesh->uvs.size()});
        if (is_new) entry->second = finish(*draw.settings, draw.submesh->uvs.size());
        Material& material = materials_.emplace_back(entry->second);
        if (draw.submesh->colors.empty()) material.vertex_colors = 0;
        material.owner = draw.model;
        material.number = draw.submesh->material;
        material.is_ground = draw.is_ground ? 1 : 0;
        if (material.alpha_mode == ALPHA_BLEND && material.vertex_colors != 0) {
            float greatest = std::ranges::max(draw.submesh->colors, {}, [](vec4 color) { return color.a; }).a;
            if (material.opacity * greatest < material.alpha_cutoff - ALPHA_SLACK) material.is_faint = 1;
        }
        if (!draw.settings->has(MaterialKey::line_id)) material.line_id = -1 - material.number;  // like no other
    }

    MaterialTable take() {
        return {share(std::move(materials_)), share(std::move(maps_)), share(std::move(atlas_)), std::move(textures_)};
    }

private:
    using ImageUse = std::pair<const Image*, bool>;

    static bool is_read_at_fragments(const Parameter& p) {
        return p.kind != Kind::Matcap && p.kind != Kind::Brush && p.name != MaterialKey::outline_width_map.name;
    }

    Material finish(const Settings& settings, size_t uv_sets) {
        Material material = plain_.at(&settings);
        if (material.alpha_mode == ALPHA_AUTO) material.alpha_mode = alpha_mode_for(settings);
        for (const Parameter& parameter : parameters(Table::Material)) {
            if (!is_ramp(parameter.kind)) continue;
            field<int>(material, parameter) =
                row_of(look_.atlas(parameter.kind).find(settings.get(ramp_key(parameter))));
        }
        material.first_map = static_cast<int>(maps_.size());
        for (const Parameter* parameter : map_parameters_) {
            const MapSource* source = map_in_use(settings, material, *parameter);
            field<int>(material, *parameter) = source ? add_slots(*source, *parameter, material, uv_sets) : NONE;
            if (is_read_at_fragments(*parameter))
                material.pixel_maps = static_cast<int>(maps_.size()) - material.first_map;
        }
        if (material.alpha_mode == ALPHA_BLEND)
            material.is_faint = greatest_alpha(material) < material.alpha_cutoff - ALPHA_SLACK ? 1 : 0;
        if (material.pixel_maps > MAX_MAPS) throw std::logic_error("MAX_MAPS is too small for material.def");
        return material;
    }

    [[nodiscard]] int alpha_mode_for(const Settings& settings) const {
        if (settings.get(MaterialKey::opacity) < 1) return ALPHA_BLEND;
        const Image* image = settings.get(MaterialKey::base_texture).image.get();
        const int number = image ? texture_numbers_.at({image, true}) : NONE;
        const MipChain::Alpha alpha = number == NONE ? MipChain::Alpha::Unused : textures_[number].mips->alpha;
        return alpha == MipChain::Alpha::Soft      ? ALPHA_BLEND
               : alpha == MipChain::Alpha::CutsOut ? ALPHA_MASK
                                                   : ALPHA_OPAQUE;
    }

    [[nodiscard]] float greatest_alpha(const Material& material) const {
        if (material.base_texture == NONE) return material.opacity;
        const Map& map = maps_[material.first_map + material.base_texture];
        if (!gives_image_alpha(map)) return HUGE_FLOAT;
        return material.opacity * textures_[map.image].mips->alpha_range(vec2(-1), vec2(2)).y;
    }

    int row_of(const Ramp& ramp) {
        auto found = std::ranges::find_if(baked_, [&](const Ramp* other) { return *other == ramp; });
        if (found == baked_.end()) {
            bake(ramp, atlas_);
            found = baked_.insert(found, &ramp);
        }
        return static_cast<int>(found - baked_.begin());
    }

    int add_slots(const MapSource& source, const Parameter& parameter, const Material& material, size_t uv_sets) {
        Kind kind = parameter.kind;
        Map map{};
        map.source = source.source;
        map.image = source.image ? texture_numbers_.at({source.image.get(), holds_color(kind)}) : NONE;
        if (source.image && map.image == NONE) return NONE;
        map.channel = holds_color(kind) || kind == Kind::NormalMap ? source.channel : std::max(source.channel, 0);
        map.uv_set = source.uv_set < static_cast<int>(uv_sets) ? source.uv_set : 0;
        map.wrap = kind == Kind::Matcap ? ivec2(WRAP_CLAMP) : source.wrap;
        if (kind == Kind::Brush) map.wrap.y = WRAP_CLAMP;
        map.nearest = source.nearest ? 1 : 0;
        map.animated =
            moves(material) && parameter.name != MaterialKey::uv_animation_map.name && source.uv_set != UV_SCREEN ? 1
                                                                                                                  : 0;
        map.weigh_by_alpha =
            kind == Kind::Brush || (kind == Kind::Texture && material.alpha_mode != ALPHA_OPAQUE) ? 1 : 0;
        float cos = std::cos(source.rotation);
        float sin = std::sin(source.rotation);
        map.u_from_uv1 = {cos * source.scale.x, sin * source.scale.y, source.offset.x};
        map.v_from_uv1 = {-sin * source.scale.x, cos * source.scale.y, source.offset.y};
        float strength = source.strength;
        map.gain = kind == Kind::NormalMap ? vec4(2 * strength, 2 * strength, 2, 0) : vec4(strength);
        map.bias = kind == Kind::NormalMap || kind == Kind::OffsetMap ? map.gain * -0.5f : 1.0f - map.gain;

        // A map that feeds a threshold is read three times, for its slope. Any other may share a slot with its twin.
        bool is_trio =
            kind == Kind::SharpMask || kind == Kind::OffsetMap || kind == Kind::NormalMap || kind == Kind::FaceMap;
        int slot = 0;
        for (; material.first_map + slot < std::ssize(maps_); ++slot) {
            if (!is_trio && std::ranges::equal(std::as_bytes(std::span(&maps_[material.first_map + slot], 1)),
                                               std::as_bytes(std::span(&map, 1))))
                return slot;
        }
        for (int side = 0; side < (kind == Kind::FaceMap ? 2 : 1); ++side) {
            maps_.push_back(map);
            if (is_trio) {
                maps_.emplace_back(map).nudge = {NUDGE, 0};
                maps_.emplace_back(map).nudge = {0, NUDGE};
            }
            map.u_from_uv1 = vec3(0, 0, 1) - map.u_from_uv1;  // a face map's other side is mirrored in u
        }
        return slot;
    }

    const LookData& look_;
    std::vector<const Parameter*> map_parameters_;
    std::map<const Settings*, Material> plain_;  // without ramps and maps
    std::map<std::pair<const Settings*, size_t>, Material> finished_;
    std::map<ImageUse, int> texture_numbers_;
    std::vector<const Ramp*> baked_;

    std::vector<Material> materials_;
    std::vector<Map> maps_;
    std::vector<Float4> atlas_;
    std::vector<TextureUse> textures_;
};

}  // namespace

MaterialTable make_material_table(std::span<const Draw> draws, const LookData& look, Warnings& warnings,
                                  const std::stop_token& stop) {
    MaterialTableBuilder builder(look);
    builder.decode_textures(draws, warnings, stop);
    for (const Draw& draw : draws) builder.add(draw);
    return builder.take();
}

}  // namespace ramptoon
