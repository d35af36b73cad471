#include "animation/animator.h"

#include <algorithm>
#include <set>

#include "animation/bone_drivers.h"
#include "animation/constraints.h"
#include "animation/expression_names.h"
#include "animation/gaze.h"
#include "core/text.h"

namespace ramptoon {
namespace {

constexpr double LOOP_LEAD_IN_SECONDS = 4;  // that a loop is run before time 0, so that its springs loop too

/// The same weights under the names that the model uses.
ValuesByName named_as_in(const Asset& asset, const ValuesByName& expressions) {
    std::vector<std::string> names;
    for (const Expression& expression : asset.rig.expressions) names.push_back(expression.name);
    ValuesByName named;
    for (const auto& [typed, weight] : expressions) {
        auto found = std::ranges::find(names, typed);
        if (found == names.end()) found = std::ranges::find(names, plain_name(typed), plain_name);
        if (const std::string like = expression_like(asset, typed); found == names.end() && !like.empty())
            found = std::ranges::find(names, like);
        if (names.empty()) fail("{} has no expressions, so it cannot be \"{}\"", asset.name, typed);
        if (found == names.end())
            fail("{} has no expression \"{}\"{} It has: {}", asset.name, typed, suggestion(typed, names), join(names));
        named[*found] = weight;
    }
    return named;
}

bool can_show(const Asset& asset, const std::string& name) { return expression_like(asset, name) == name; }

}  // namespace

dvec3 place_of(const Asset& asset, const Settings& now) {
    glm::dquat turn = glm::angleAxis(glm::radians(double{now.get(ModelKey::turn)}), dvec3(AXIS_Y));
    return dvec3(now.get(ModelKey::position)) + turn * dvec3(asset.place) * double{now.get(ModelKey::scale)};
}

Animator::Animator(std::shared_ptr<const AnalysedModel> model, Choreography choreography, Pose stance, dvec3 origin)
    : model_(std::move(model)),
      asset_(model_->asset()),
      choreography_(std::move(choreography)),
      stance_(std::move(stance)),
      origin_(origin) {
    choreography_.expressions = named_as_in(asset_, choreography_.expressions);
    duration_ = std::max(last_key_time(choreography_.settings), last_key_time(choreography_.expressions));
    if (choreography_.clip) start_clip(*choreography_.clip);
    if ((duration_ == 0 && !clip_) || choreography_.settings.get(ModelKey::springs) == 0) return;
    auto animation = [this](double time) { return without_physics(time, std::nullopt).pose; };
    const double lead_in = loops_ ? LOOP_LEAD_IN_SECONDS : 0;
    if (!asset_.rig.springs.empty()) springs_.emplace(Springs(asset_), animation, lead_in);
    if (!asset_.rig.bodies.empty()) bodies_.emplace(RigidBodies(asset_), animation, lead_in);
}

void Animator::start_clip(const Clip& clip) {
    const Settings& settings = choreography_.settings;
    plays_own_clip_ = !asset_.clips.empty() && asset_.clips.front().skeleton == clip.skeleton;
    const bool fits = plays_own_clip_ || (asset_.is_mmd && clip.skeleton->is_mmd);
    // A clip need not move a body at all.
    const bool moves_only_the_face = !clip.tracks.empty() && std::ranges::none_of(clip.tracks, &Track::moves_a_node);
    clip_.emplace(clip, fits ? asset_ : *clip.skeleton);
    if (fits && (plays_own_clip_ || !moves_only_the_face)) stance_ = saved_pose(asset_, stance_.root);
    if (!fits && !moves_only_the_face)
        retargeter_.emplace(clip, asset_, model_->character(), settings.get(ModelKey::footing) != 0);
    for (const Track& track : clip.tracks) {
        if (track.property == Track::Property::Expression)
            shown_as_[track.target] = expression_like(asset_, track.target, track.is_prefix);
    }
    loops_ = clip.duration > 0 && (settings.has(ModelKey::loop) ? settings.get(ModelKey::loop) != 0 : is_loop(clip));
    float skipped = loops_ ? 0 : settings.get(ModelKey::clip_start);
    duration_ = std::max<double>(duration_, (clip.duration - skipped) / settings.get(ModelKey::clip_speed));
}

Warnings Animator::warnings() const {
    Warnings warnings;
    for (const auto& [name, weight] : choreography_.expressions) {
        if (weight != Value(0.0f) && !can_show(asset_, name)) {
            warnings.push_back(fmt::format("{}: the expression {} binds nothing in this model, so it does not show",
                                           asset_.name, in_quotes(name)));
        }
    }
    if (!clip_) return warnings;
    std::set<std::string> lost;
    bool can_gaze =
        asset_.rig.gaze.by_bones ? model_->character().humanoid.node("leftEye") != NONE : can_show(asset_, "lookLeft");
    if (!clip_->moves_any_node() && std::ranges::any_of(choreography_.clip->tracks, &Track::moves_a_node))
        lost.insert("any of the bones");
    for (const Track& track : choreography_.clip->tracks) {
        if (std::ranges::all_of(track.values, [](float value) { return value == 0; })) continue;
        if (track.property == Track::Property::Expression && shown_as_.at(track.target).empty())
            lost.insert(in_quotes(track.target));
        if (track.property == Track::Property::Gaze && !can_gaze) lost.insert("the gaze");
    }
    if (!lost.empty()) {
        warnings.push_back(fmt::format("{}: binds nothing to {}, which {} moves", asset_.name,
                                       join(std::vector(lost.begin(), lost.end())),
                                       choreography_.clip->skeleton->name));
    }
    return warnings;
}

float Animator::clip_time(double time) const {
    const float length = choreography_.clip->duration;
    time = time * choreography_.settings.get(ModelKey::clip_speed) + choreography_.settings.get(ModelKey::clip_start);
    return static_cast<float>(loops_ ? time - length * std::floor(time / length) : time);
}

float Animator::first_clips_time(double time) const {
    return plays_own_clip_ && choreography_.clip.get() == &asset_.clips.front() ? clip_time(time) : 0;
}

FaceSample Animator::play_clip(double time, Pose& pose) const {
    const float now = clip_time(time);
    if (retargeter_) {
        retargeter_->apply(played_pose(*clip_, *choreography_.clip->skeleton, retargeter_->source_start(), now), pose);
    } else {
        clip_->pose_at(now, pose);
    }
    FaceSample face = clip_->face_at(now);
    for (const auto& [name, weight] : std::exchange(face.weights, {})) {
        if (!shown_as_.at(name).empty()) face.weights[shown_as_.at(name)] += weight;
    }
    return face;
}

ModelState Animator::without_physics(double time, std::optional<vec3> camera) const {
    const Character& character = model_->character();
    const Settings now = at_time(choreography_.settings, time);
    const Transform placement{place_of(asset_, now) - origin_,
                              glm::angleAxis(glm::radians(now.get(ModelKey::turn)), AXIS_Y),
                              vec3(now.get(ModelKey::scale))};
    Pose pose = stance_;
    pose.root = placement.matrix() * stance_.root;

    FaceSample face = clip_ ? play_clip(time, pose) : FaceSample();
    for (const auto& [name, weight] : at_time(choreography_.expressions, time))
        face.weights[name] = std::get<float>(weight);

    std::optional<vec3> target;
    if (const vec3* point = now.find(ModelKey::look_at)) target = dvec3(*point) - origin_;
    if (watches_camera()) target = camera;
    if (target || face.gaze) {
        update_world(asset_, pose);
        vec2 gaze = target ? gaze_towards(asset_, character, pose, *target) : gaze_of(*face.gaze);
        direct_gaze(asset_, character, gaze, pose, face.weights);
    }
    std::vector<float> expressions = settle_expressions(asset_, face.weights);
    morph_by_expressions(asset_, expressions, pose);
    constrain(asset_, pose);
    drive_bones(asset_, pose, Phase::BeforePhysics);
    return {std::move(pose), std::move(expressions)};
}

ModelState Animator::at(double time, std::optional<vec3> camera) const {
    ModelState state = without_physics(time, camera);
    if (springs_) springs_->apply(time, state.pose);
    if (bodies_) bodies_->apply(time, state.pose);
    drive_bones(asset_, state.pose, Phase::AfterPhysics);
    return state;
}

Pose Animator::rough_pose(double time) const {
    Pose pose = without_physics(time, std::nullopt).pose;
    if (springs_) springs_->apply(time, pose);
    drive_bones(asset_, pose, Phase::AfterPhysics);
    return pose;
}

}  // namespace ramptoon
