// Setting a stage up. Each step takes the previous stage's result if nothing that it depends on has changed, which is
// what lets the studio follow a slider.
#include "stage/stage.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "stage/coverage.h"
#include "stage/material_table.h"

namespace ramptoon {

StageData::StageData(Cast cast, std::shared_ptr<const LookData> look, const StageData* previous,
                     const std::stop_token& stop)
    : cast_(std::move(cast)), look_(std::move(look)), duration_(last_key_time(*look_)) {
    const LookData at_start = at_time(*look_, 0);
    timed(timings_, "pose", [&] { set_up_models(at_start, previous, stop); });
    timed(timings_, "rules", [&] { draws_ = visible_draws(*models_, at_start, expressions_, warnings_); });

    Timings beside;
    parallel_pair(
        [&] {
            timed(timings_, "textures",
                  [&] { material_table_ = make_material_table(draws_, at_start, warnings_, stop); });
        },
        [&] { set_up_geometry(previous, stop, beside); });
    add_times(timings_, beside);
    stop_if_asked(stop);

    timed(timings_, "coverage",
          [&] { triangles_ = share(tag_triangles(*geometry_, *geometry_->uvs, material_table_)); });
    if (previous) {
        reuse(triangles_, previous->triangles_);
        reuse(material_table_.ramps, previous->material_table_.ramps);
    }
    timed(timings_, "subject", [&] { set_up_subject(previous); });
    if (triangles_->empty()) warnings_.emplace_back("there is nothing to draw");
}

StageData StageData::with_look(std::shared_ptr<const LookData> look, const std::stop_token& stop) const {
    std::vector<std::shared_ptr<const AnalysedModel>> given;
    for (const CastMember& member : std::span(cast_.members).first(cast_.given)) given.push_back(member.model);
    Cast cast = cast_models(given, *look, cast_, stop);
    return {std::move(cast), std::move(look), this, stop};
}

void StageData::set_up_models(const LookData& at_start, const StageData* previous, const std::stop_token& stop) {
    origin_ = origin_for(cast_, at_start.camera);
    bool is_same =
        previous && previous->look_->scene == look_->scene && previous->cast_ == cast_ && previous->origin_ == origin_;
    models_ = is_same ? previous->models_
                      : std::make_shared<const StagedModels>(stage_models(cast_, look_->scene, origin_, stop));
    for (const StagedModel& model : *models_) {
        ModelState state = model.animator->at(0);
        poses_.push_back(std::move(state.pose));
        expressions_.push_back(std::move(state.expressions));
        duration_ = std::max(duration_, model.animator->duration());
        std::ranges::copy(model.animator->warnings(), std::back_inserter(warnings_));
        if (model.asset().meshes.empty() && !model.asset().clips.empty())
            warnings_.push_back(model.asset().name + " holds only a motion; play it on a model with --clip");
    }
    first_mounts_ = mounts_at(0, 0, poses_);
    duration_ = std::max(duration_, camera_duration());
}

double StageData::camera_duration() const {
    return cast_.camera_file && !cast_.camera_file->clips.empty() ? cast_.camera_file->clips.front().duration : 0;
}

void StageData::set_up_geometry(const StageData* previous, const std::stop_token& stop, Timings& timings) {
    const bool repair = look_->scene.get(SceneKey::repair) != 0;
    const bool same_mesh = previous && models_ == previous->models_ && previous->geometry_->serves(draws_);
    geometry_ = same_mesh ? previous->geometry_
                          : std::make_shared<const Geometry>(make_geometry(models_, draws_, repair, timings));
    stop_if_asked(stop);
    if (same_mesh && std::ranges::equal(draws_, previous->draws_, {}, &Draw::part, &Draw::part)) {
        heads_ = previous->heads_;
        shape_ = previous->shape_;
        return;
    }
    for (int model = 0; model < std::ssize(*models_); ++model)
        heads_.push_back(head_for((*models_)[model], geometry_->meshes[model], segments_of(draws_, model)));
    shape_ = posed_shape(*geometry_, heads_, poses_, timings);
}

void StageData::set_up_subject(const StageData* previous) {
    bool is_same = previous && shape_.positions == previous->shape_.positions && triangles_ == previous->triangles_ &&
                   duration_ == previous->duration_;
    subject_ = is_same ? previous->subject_
                       : std::make_shared<const Subject>(find_subject(*geometry_, heads_, *triangles_,
                                                                      *shape_.positions, poses_, Extent::WholeMotion));
}

bool StageData::loops() const {
    auto fits = [&](const StagedModel& model) { return model.animator->duration() == 0 || model.animator->loops(); };
    return last_key_time(*look_) == 0 && camera_duration() == 0 && std::ranges::all_of(*models_, fits);
}

int StageData::frame_count(double fps) const {
    constexpr double ROUNDING = 0.01;  // frames, by which a clip's last key may overshoot a whole one
    double frames = loops() ? std::round(duration_ * fps) : std::ceil(duration_ * fps - ROUNDING) + 1;
    return static_cast<int>(std::clamp(frames, 1.0, 1e9));
}

std::vector<Path> StageData::files() const {
    std::vector<Path> files = look_->files;
    for (const CastMember& member : cast_.members) {
        std::ranges::copy(member.model->asset().inputs, std::back_inserter(files));
        if (member.clip_file) std::ranges::copy(member.clip_file->inputs, std::back_inserter(files));
    }
    if (cast_.camera_file) std::ranges::copy(cast_.camera_file->inputs, std::back_inserter(files));
    // Also those that a later rule has set aside.
    for (const ModelRule& rule : look_->models) {
        for (auto key : {ModelKey::file, ModelKey::clip}) {
            if (const std::string* name = rule.settings.find(key)) files.emplace_back(*name);
        }
    }
    return files;
}

}  // namespace ramptoon
