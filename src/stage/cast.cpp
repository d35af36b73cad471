#include "stage/cast.h"

#include <algorithm>
#include <set>

#include "files/file_kinds.h"
#include "formats/readers.h"

namespace ramptoon {
namespace {

/// Reads each file once.
class FileCache {
public:
    FileCache(const Cast& previous, std::stop_token stop) : stop_(std::move(stop)) {
        if (previous.camera_file)
            assets_.emplace(Key(previous.camera_file->file, Wanted::Motion), previous.camera_file);
        for (const CastMember& member : previous.members) {
            if (member.clip_file) assets_.emplace(Key(member.clip_file->file, Wanted::Motion), member.clip_file);
            // One from memory has no file, whatever it is called.
            if (const Path& file = member.model->asset().file; !file.empty()) {
                assets_.emplace(Key(file, Wanted::Model), member.model->shared_asset());
                models_.emplace(file, member.model);
            }
        }
    }

    std::shared_ptr<const Asset> asset(const Path& file, Wanted wanted) {
        const bool is_plain = is_named_as_a_model(file);  // and not a zip, so that it is the same whatever is wanted
        auto& asset = assets_[{file, is_plain && assets_.contains({file, Wanted::Model}) ? Wanted::Model : wanted}];
        if (!asset) asset = std::make_shared<const Asset>(read_asset(file, stop_, wanted));
        return asset;
    }

    std::shared_ptr<const AnalysedModel> model(const Path& file) {
        auto& model = models_[file];
        if (!model) model = std::make_shared<const AnalysedModel>(asset(file, Wanted::Model));
        return model;
    }

private:
    using Key = std::pair<Path, Wanted>;

    std::stop_token stop_;
    std::map<Key, std::shared_ptr<const Asset>> assets_;
    std::map<Path, std::shared_ptr<const AnalysedModel>> models_;
};

void add_listed_models(const LookData& look, FileCache& cache, std::vector<CastMember>& members) {
    std::map<std::string, size_t> places;
    for (const ModelRule& rule : look.models) {
        const std::string* file = rule.settings.find(ModelKey::file);
        if (!file) continue;
        auto [place, is_new] = places.emplace(rule.pattern, members.size());
        if (is_new) members.push_back({nullptr, rule.pattern});
        CastMember& member = members[place->second];
        member.model = cache.model(*file);
        // Globs do not select scenery, so this must be known before any rule is applied.
        if (const int* is_set = rule.settings.find(ModelKey::set))
            member.choreography.settings.set(ModelKey::set, *is_set);
    }
}

void apply_rule(const ModelRule& rule, std::vector<CastMember>& members) {
    bool used = rule.pattern == "*" || members.empty();
    for (CastMember& member : members) {
        if (!selects_model(rule.pattern, member.name, member.is_set())) continue;
        used = true;
        merge(Table::Model, member.choreography.settings, rule.settings);
        for (const auto& [name, weight] : rule.expressions) member.choreography.expressions[name] = weight;
        for (const auto& [bone, node] : rule.bones) member.bones[bone] = node;
    }
    if (!used) fail("{}: error: \"{}\" names no model, and has no file", rule.where, rule.pattern);
}

/// `clip` is one of the model's own, or FILE, or FILE#CLIP; and FILE may be ZIP#NAME.
void choose_clip(CastMember& member, FileCache& cache) {
    const std::string* clip = member.choreography.settings.find(ModelKey::clip);
    if (!clip) return;
    std::shared_ptr<const Asset> source = member.model->shared_asset();
    std::string name = *clip;
    if (auto [file, rest] = split_reference(*clip);
        find_file("", file.string()) && std::ranges::count(source->clips, *clip, &Clip::name) == 0) {
        if (extension_of(file) == ".zip" && !rest.empty()) {
            const size_t end = std::min(rest.find('#'), rest.size());
            file += "#" + rest.substr(0, end);
            rest.erase(0, end + 1);
        }
        source = member.clip_file = cache.asset(file, Wanted::Motion);
        name = rest;
    }
    member.choreography.clip = clip_of(source, find_clip(*source, name));
    if (member.clip_file && source->is_mmd && !source->cameras.empty())
        fail("{} moves a camera, and not a model; give it with --camera, or as camera.file", source->name);
}

/// A dance that is given to every model is not meant for the stage that it is danced on.
void spare_scenery(std::vector<CastMember>& members) {
    auto is_humanoid = [](const CastMember& member) {
        return !member.model->character().humanoid.bones.empty() || !member.bones.empty();
    };
    std::set<const Clip*> danced;
    for (const CastMember& member : members) {
        if (member.clip_file && is_humanoid(member)) danced.insert(member.choreography.clip.get());
    }
    for (CastMember& member : members) {
        const Clip* clip = member.choreography.clip.get();
        // An MMD stage has a centre bone too.
        if (danced.contains(clip) && !is_humanoid(member) &&
            (clip->skeleton->is_mmd || !BoundClip(*clip, member.model->asset()).moves_any_node()))
            member.choreography.clip = nullptr;
    }
}

std::shared_ptr<const Asset> camera_file_of(const LookData& look, FileCache& cache) {
    const std::string* file = look.camera.find(CameraKey::file);
    if (!file) return nullptr;
    std::shared_ptr<const Asset> asset = cache.asset(*file, Wanted::Motion);
    if (asset->cameras.empty()) fail("{} has no camera", asset->name);
    return asset;
}

}  // namespace

std::shared_ptr<const Clip> clip_of(const std::shared_ptr<const Asset>& asset, const Clip& clip) {
    return {asset, &clip};
}

Cast cast_models(std::span<const std::shared_ptr<const AnalysedModel>> given, const LookData& look,
                 const Cast& previous, const std::stop_token& stop) {
    FileCache cache(previous, stop);
    Cast cast{{}, given.size()};
    for (const auto& model : given) cast.members.push_back({model, stem_of_reference(model->asset().name)});
    add_listed_models(look, cache, cast.members);
    for (const ModelRule& rule : look.models) apply_rule(rule, cast.members);
    for (CastMember& member : cast.members) choose_clip(member, cache);
    spare_scenery(cast.members);
    cast.camera_file = camera_file_of(look, cache);
    return cast;
}

}  // namespace ramptoon
