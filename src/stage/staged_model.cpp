#include "stage/staged_model.h"

#include <algorithm>

#include "animation/stance.h"
#include "asset/shapes.h"

namespace ramptoon {
namespace {

/// Looks through the animation for two things. A node that is shrunk away at rest and grows later
/// gets its grown scale in the stance, or it would be welded to a point. A node that tilts is noted, since it is no
/// ground.
void survey_motion(StagedModel& model) {
    constexpr int SAMPLES = 32;
    constexpr float LEVEL_COSINE = 0.9f;  // 26 degrees; a ground may sway a little
    const double duration = model.animator->duration();
    model.tilts.resize(model.still.local.size());
    for (int sample = 0; sample <= SAMPLES && duration > 0; ++sample) {
        Pose pose = model.animator->rough_pose(duration * sample / SAMPLES);
        for (size_t node = 0; node < pose.local.size(); ++node) {
            vec3& scale = model.still.local[node].scale;
            auto is_shrunk = glm::lessThan(glm::abs(scale), SHRUNK * glm::abs(pose.local[node].scale));
            scale = glm::mix(scale, pose.local[node].scale, is_shrunk);
            vec3 up = glm::transpose(mat3(model.still.world[node])) * AXIS_Y;
            if (unit_or(mat3(pose.world[node]) * up, AXIS_Y).y < LEVEL_COSINE) model.tilts[node] = true;
        }
    }
    model.stance.local = model.still.local;
    update_world(model.asset(), model.stance);
    update_world(model.asset(), model.still);
}

/// A model with no clip stands as it was saved. A clip starts from rest.
Pose stance_of(const AnalysedModel& model, const Settings& scene, bool has_clip) {
    const Asset& asset = model.asset();
    bool turns = scene.get(SceneKey::facing) == FACING_AUTO;
    Pose stance = (has_clip ? rest_pose : saved_pose)(asset, turns ? model.character().facing_root(asset) : asset.root);
    if (scene.get(SceneKey::pose) == POSE_RELAXED) {
        const float* angle = scene.find(SceneKey::arm_angle);
        relax(asset, model.character(), angle ? std::optional(*angle) : std::nullopt, stance);
    }
    return stance;
}

StagedModel stage_model(const CastMember& member, const Settings& scene, dvec3 origin) {
    auto analysed = member.bones.empty()
                        ? member.model
                        : std::make_shared<const AnalysedModel>(member.model->shared_asset(), member.bones);
    Pose stance = stance_of(*analysed, scene, member.choreography.clip != nullptr);
    auto animator = std::make_shared<const Animator>(analysed, member.choreography, stance, origin);
    Pose still = stance;
    still.root = animator->rough_pose(0).root;
    update_world(analysed->asset(), still);
    StagedModel model{analysed, member.name, animator, std::move(stance), std::move(still), member.is_set()};
    survey_motion(model);
    return model;
}

/// A disc under `box` that fades out before its edge.
StagedModel ground_under(const Box& box, const Settings& scene) {
    constexpr float RADIUS = 2.5f;          // of the box's diagonal, for the long shadows of a low light
    constexpr float NEVER_OPAQUE = 0.999f;  // or it would be drawn as solid where it is wholly opaque
    float radius = RADIUS * glm::length(box.size());
    Submesh disc = sheet(24, 2, [&](float u, float v) {
        return vec3(box.centre().x, box.low.y, box.centre().z) + on_sphere(u, 0.5f) * vec3(1, 0, 1) * (radius * v);
    });
    for (vec2 uv : disc.uvs[0]) disc.colors.emplace_back(1, 1, 1, uv.y < 1 ? 1 : 0);
    auto asset = std::make_shared<Asset>();
    add_object(*asset, "ground", std::move(disc),
               {{MaterialKey::base_color, scene.get(SceneKey::ground_color)},
                {MaterialKey::opacity, scene.get(SceneKey::ground_shadow) * NEVER_OPAQUE},
                {MaterialKey::alpha_mode, ALPHA_BLEND},
                {MaterialKey::cast_shadows, 0},
                {MaterialKey::diffuse_offset, 1.0f}});
    StagedModel ground = stage_model({std::make_shared<const AnalysedModel>(asset)}, {}, dvec3(0));
    ground.is_set = ground.is_ground = true;
    return ground;
}

}  // namespace

dvec3 origin_for(const Cast& cast, const Settings& camera) {
    const vec3* eye = camera.find(CameraKey::position);
    const vec3* target = camera.find(CameraKey::target);
    if (eye && target && *eye != *target) {
        constexpr float FAR_TARGET = 4 * FAR_FROM_ORIGIN;  // in the camera's distances from it
        float distance = glm::distance(*eye, *target);
        if (glm::length(*target) < FAR_TARGET * distance) return dvec3(0);
        // On a grid, so that moving the camera a little does not rebuild the stage.
        double grid = std::exp2(std::ceil(std::log2(distance)));
        return glm::round(dvec3(*target) / grid) * grid;
    }
    if (cast.members.empty()) return dvec3(0);
    auto framed = std::ranges::find(cast.members, false, &CastMember::is_set);
    const CastMember& lead = framed == cast.members.end() ? cast.members.front() : *framed;
    const Settings at_start = at_time(lead.choreography.settings, 0);
    dvec3 place = place_of(lead.model->asset(), at_start);
    bool is_far =
        lead.model->asset().place != vec3(0) || glm::length(place) > FAR_FROM_ORIGIN * at_start.get(ModelKey::scale);
    return is_far ? place : dvec3(0);
}

StagedModels stage_models(const Cast& cast, const Settings& scene, dvec3 origin, const std::stop_token& stop) {
    StagedModels models;
    Box box;
    for (const CastMember& member : cast.members) {
        stop_if_asked(stop);
        const StagedModel& model = models.emplace_back(stage_model(member, scene, origin));
        if (scene.get(SceneKey::ground_shadow) > 0 && !model.is_set)
            for_each_vertex(model.asset(), model.still, [&](const PlacedVertex& vertex) { box.add(vertex.position); });
    }
    if (!box.empty()) models.push_back(ground_under(box, scene));
    return models;
}

}  // namespace ramptoon
