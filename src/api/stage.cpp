#include "frame/stage.h"

#include <ramptoon/output.h>

#include <algorithm>

#include "base/text.h"
#include "import/import.h"

namespace ramptoon {
namespace {

/// Reads the files that a look names, unless an earlier stage has them.
class SceneCache {
public:
    explicit SceneCache(const StageData* previous) {
        for (const Role& role : previous ? previous->roles() : std::vector<Role>()) {
            for (const auto& scene : {role.scene, role.clip_source}) {
                if (scene) scenes_.emplace(scene->name, scene);
            }
        }
    }

    std::shared_ptr<const Scene> load(const std::string& file) {
        auto& scene = scenes_[file];
        if (!scene) scene = std::make_shared<const Scene>(import_model(file));
        return scene;
    }

private:
    std::map<std::string, std::shared_ptr<const Scene>> scenes_;
};

void find_clip_source(Role& role, SceneCache& cache) {
    const auto* clip = find_value<std::string>(role.settings, "clip");
    if (!clip) return;
    const std::vector<Clip>& own = role.scene->rig.clips;
    std::error_code missing;
    std::string file = std::filesystem::is_regular_file(*clip, missing) ? *clip : clip->substr(0, clip->rfind('#'));
    bool is_file = std::filesystem::is_regular_file(file, missing) && std::ranges::count(own, *clip, &Clip::name) == 0;
    role.clip_source = is_file ? cache.load(file) : role.scene;
    role.clip_name = is_file ? clip->substr(std::min(file.size() + 1, clip->size())) : *clip;
}

std::vector<Role> cast_roles(const std::vector<Model>& models, const LookData& look, const StageData* previous) {
    SceneCache cache(previous);
    std::vector<Role> roles;
    for (const Model& model : models) roles.push_back({model.scene(), Path(model.scene()->name).stem().string()});
    std::map<std::string, size_t> listed;
    for (const ModelRule& rule : look.models) {
        const auto* file = find_value<std::string>(rule.settings, "file");
        if (!file) continue;
        auto [entry, is_new] = listed.emplace(rule.pattern, roles.size());
        if (is_new) roles.push_back({nullptr, rule.pattern});
        roles[entry->second].scene = cache.load(*file);
        if (const int* is_set = find_value<int>(rule.settings, "set")) roles[entry->second].settings["set"] = *is_set;
    }
    for (const ModelRule& rule : look.models) {
        bool used = rule.pattern == "*";
        for (Role& role : roles) {
            if (!selects_model(rule.pattern, role.name, record_of<ModelSettings>(Table::Model, role.settings).set != 0))
                continue;
            used = true;
            merge(Table::Model, role.settings, rule.settings);
            for (const auto& [name, weight] : rule.expressions) role.expressions[name] = weight;
            for (const auto& [bone, node] : rule.bones) role.bones[bone] = node;
        }
        if (!used && !roles.empty())
            fail("{}: error: \"{}\" names no model, and has no file", rule.where, rule.pattern);
    }
    for (Role& role : roles) find_clip_source(role, cache);
    return roles;
}

}  // namespace

Stage::Stage(std::vector<Model> models, Look look) : Stage(std::move(models), std::move(look), nullptr) {}

Stage::Stage(std::vector<Model> models, Look look, const StageData* previous)
    : models_(std::move(models)),
      look_(std::move(look)),
      data_(std::make_shared<const StageData>(cast_roles(models_, *look_.data(), previous), look_.data(), previous)) {}

Stage Stage::with_look(const Look& look) const { return {models_, look, data_.get()}; }

std::vector<Model> Stage::models() const {
    std::vector<Model> models;
    for (const Role& role : data_->roles()) models.emplace_back(role.scene);
    return models;
}

std::vector<std::string> Stage::warnings() const {
    Warnings all = data_->warnings();
    for (const Role& role : std::span(data_->roles()).subspan(models_.size()))
        all.insert(all.end(), role.scene->warnings.begin(), role.scene->warnings.end());
    return all;
}

size_t Stage::triangles() const { return data_->triangle_count(); }

double Stage::duration() const { return data_->duration(); }

int Stage::frame_count(double fps) const { return data_->frame_count(fps); }

std::vector<Path> Stage::files() const {
    std::vector<Path> files = data_->look().files;
    for (const Role& role : data_->roles()) {
        for (const auto& scene : {role.scene, role.clip_source}) {
            if (scene) files.insert(files.end(), scene->inputs.begin(), scene->inputs.end());
        }
    }
    // Also those that a later rule has set aside.
    for (const ModelRule& rule : data_->look().models) {
        for (const char* key : {"file", "clip"}) {
            if (const auto* name = find_value<std::string>(rule.settings, key)) files.emplace_back(*name);
        }
    }
    return files;
}

void Stage::refuse_if_input(const Path& file) const { ramptoon::refuse_if_input(file, files()); }

}  // namespace ramptoon
