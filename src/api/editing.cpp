#include <ramptoon/editing.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "stage/stage.h"

namespace ramptoon {
namespace {

Setting setting_of(const Parameter& parameter, const Value& value, const LookData& look) {
    if (const auto* number = std::get_if<float>(&value)) return {{*number}};
    if (const auto* v = std::get_if<vec3>(&value)) return {{v->x, v->y, v->z}};
    if (const auto* v = std::get_if<vec4>(&value)) return {{v->x, v->y, v->z, v->w}};
    if (const auto* text = std::get_if<std::string>(&value)) return {.text = *text};
    if (const auto* map = std::get_if<MapSource>(&value)) {
        return {
            {map->strength},
            map->image
                ? map->image->name()
                : std::array{"white", "vertex colours", "noise", "dots", "hatching", "pen", "pressure", "pencil"}.at(
                      map->source)};
    }
    if (const auto* choice = std::get_if<RampChoice>(&value)) {
        const Atlas& atlas = look.atlas(parameter.kind);
        const Ramp& ramp = atlas.find(*choice);
        auto row = std::ranges::find(atlas.rows(), &ramp, [](const NamedRamp& named) { return &named.ramp; });
        return {{}, row == atlas.rows().end() ? "" : row->name, ramp};
    }
    int whole = std::get<int>(value);
    std::vector<std::string> chosen;
    for (int bit = 0; const std::string& choice : choices_of(parameter)) {
        if (parameter.kind == Kind::Set ? (whole >> bit & 1) != 0 : whole == bit) chosen.push_back(choice);
        ++bit;
    }
    return parameter.kind == Kind::Set || parameter.kind == Kind::Choice ? Setting{.text = join(chosen, "|")}
                                                                         : Setting{{static_cast<float>(whole)}};
}

Values values_in(Table table, const Settings& settings, const LookData& look) {
    ValuesByName all = at_time(settings.by_name, 0);
    all.insert(default_settings(table).by_name.begin(), default_settings(table).by_name.end());
    Values values;
    for (const auto& [name, value] : all) values[name] = setting_of(*find_parameter(table, name), value, look);
    return values;
}

}  // namespace

Values values_of(const Look& look, Table table) {
    const LookData& data = *look.data();
    Settings for_all_models;
    for (const ModelRule& rule : data.models)
        merge(Table::Model, for_all_models, table == Table::Model && rule.pattern == "*" ? rule.settings : Settings());
    return values_in(table,
                     table == Table::Camera   ? data.camera
                     : table == Table::Output ? data.output
                     : table == Table::Scene  ? data.scene
                                              : for_all_models,
                     data);
}

std::vector<NamedValues> lights_of(const Look& look) {
    std::vector<NamedValues> lights;
    for (const NamedLight& light : look.data()->lights)
        lights.push_back({light.name, values_in(Table::Light, with_role_defaults(light.settings), *look.data())});
    return lights;
}

const std::vector<NamedRamp>& ramps_of(const Look& look, Kind kind) { return look.data()->atlas(kind).rows(); }

std::vector<MaterialValues> materials_of(const Stage& stage, const Look& look) {
    const StagedModels& models = stage.data().models();
    ExpressionsByModel neutral(models.size());
    Warnings unwanted;
    std::map<std::array<int, 2>, MaterialValues> materials;
    for (const Draw& draw : all_draws(models, at_time(*look.data(), 0), neutral, unwanted)) {
        std::array id{draw.submesh->material + 1, draw.model + 1};
        if (draw.is_ground || materials.contains({id[1], id[0]})) continue;
        materials[{id[1], id[0]}] = {{models[draw.model].asset().materials[id[0] - 1].name,
                                      values_in(Table::Material, *draw.settings, *look.data())},
                                     id};
    }
    std::vector<MaterialValues> ordered;
    ordered.reserve(materials.size());
    for (auto& [place, material] : materials) ordered.push_back(std::move(material));
    return ordered;
}

std::vector<ModelValues> models_of(const Stage& stage) {
    std::vector<ModelValues> models;
    for (const CastMember& member : stage.data().cast().members) {
        ModelValues& model = models.emplace_back(ModelValues{
            {member.name, values_in(Table::Model, member.choreography.settings, stage.data().look())}, {}, {}});
        for (const Clip& clip : member.model->asset().clips) model.clips.push_back(clip.name);
        for (const Expression& expression : member.model->asset().rig.expressions) {
            float weight = 0;
            for (const auto& [name, value] : at_time(member.choreography.expressions, 0))
                weight = same_name(name, expression.name) ? std::get<float>(value) : weight;
            model.expressions.emplace_back(expression.name, weight);
        }
    }
    return models;
}

std::array<std::array<float, 3>, 3> camera_axes(const Stage& stage, const View& view) {
    Camera camera = stage.data().camera(stage.data().at(view.time, view.fps), view, stage.data().subject());
    auto plain = [](vec3 v) { return std::array{v.x, v.y, v.z}; };
    return {plain(camera.right), plain(camera.up), plain(camera.back)};
}

}  // namespace ramptoon
