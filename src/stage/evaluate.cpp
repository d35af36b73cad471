// From a stage and a time to a frame: pose the models, place the camera, and flatten it all. Nothing here draws.
#include <algorithm>

#include "core/stopwatch.h"
#include "stage/coverage.h"
#include "stage/lights.h"
#include "stage/material_table.h"
#include "stage/stage.h"

namespace ramptoon {
namespace {

constexpr double ROUNDING = 1e-6;  // so that a time on a step does not take the one before

/// On twos or threes the models hold each pose, while the camera and the lights go on.
double held_time(double time, int frames_a_pose, double fps) {
    double hold = frames_a_pose / fps;
    return frames_a_pose > 1 ? std::floor(time / hold + ROUNDING) * hold : time;
}

void check_size(const View& view) {
    if (std::min(view.width, view.height) < 1 || std::max(view.width, view.height) > limits::PICTURE_SIDE) {
        fail(ErrorKind::OverLimit, "a picture of {}x{} is outside the limit of 1 to {} pixels a side", view.width,
             view.height, limits::PICTURE_SIDE);
    }
}

void take_state(ModelState state, size_t model, Moment& moment) {
    moment.poses[model] = std::move(state.pose);
    moment.expressions[model] = std::move(state.expressions);
    moment.has_moved = true;
}

/// Has the camera stand where a file's does. It aims at a point as far away as `middle`, which an orbit goes round.
void take_authored_camera(const Mount& camera, vec3 middle, Settings& settings) {
    if (!settings.has(CameraKey::fov) && !settings.has(CameraKey::ortho_height))
        settings.by_name.insert(camera.settings.by_name.begin(), camera.settings.by_name.end());
    settings.erase(CameraKey::yaw);
    settings.erase(CameraKey::pitch);
    settings.set(CameraKey::position, camera.position);
    settings.set(CameraKey::target,
                 camera.position - camera.back * std::max(glm::distance(camera.position, middle), 1e-3f));
    settings.set(CameraKey::up, camera.up);
}

}  // namespace

Moment StageData::at(double time, double fps) const {
    if (!(fps > 0)) fail("the frames a second must be above 0");
    if (!(time >= 0 && time <= limits::SECONDS))
        fail(ErrorKind::OverLimit, "the time must be from 0 to the limit of {} seconds", limits::SECONDS);
    Moment moment{held_time(time, look_->scene.get(SceneKey::step), fps),
                  last_key_time(*look_) > 0 ? std::make_shared<const LookData>(at_time(*look_, time)) : look_, poses_,
                  expressions_};
    for (size_t i = 0; i < models_->size(); ++i) {
        const Animator& animator = *(*models_)[i].animator;
        if (animator.duration() > 0) take_state(animator.at(moment.time), i, moment);
    }
    moment.mounts = mounts_at(time, moment.time, moment.poses);
    return moment;
}

Mounts StageData::mounts_at(double time, double models_time, std::span<const Pose> poses) const {
    Mounts mounts;
    if (cast_.camera_file) add_files_mounts(*cast_.camera_file, *models_, time, origin_, mounts);
    add_models_mounts(*models_, poses, models_time, mounts);
    return mounts;
}

Settings StageData::camera_settings(const Moment& moment) const {
    Settings settings = moment.look->camera;
    for (auto key : {CameraKey::position, CameraKey::target}) {
        if (const vec3* point = settings.find(key)) settings.set(key, vec3(dvec3(*point) - origin_));
    }
    if ((cast_.camera_file || settings.get(CameraKey::authored) != 0) && !moment.mounts.cameras.empty())
        take_authored_camera(moment.mounts.cameras.front(), subject_->box.centre(), settings);
    return settings;
}

bool StageData::frames_the_moment(const Settings& camera, const View& view) const {
    bool is_close = camera.get(CameraKey::shot) != SHOT_FULL && !subject_->head.empty();
    return view.still && is_close && duration_ > 0;
}

Subject StageData::subject_at(const Moment& moment, const Shape& shape) const {
    return find_subject(*geometry_, heads_, *triangles_, *shape.positions, moment.poses, Extent::Moment);
}

Camera StageData::camera(const Moment& moment, const View& view, const Subject& subject) const {
    check_size(view);
    return place_camera(camera_settings(moment), subject, widest_lines(material_table_), {view.width, view.height},
                        view.orbit);
}

/// The camera frames the models, and only then can they look at it. Returns whether any does.
bool StageData::turn_eyes_to(vec3 eye, Moment& moment) const {
    bool any = false;
    for (size_t i = 0; i < models_->size(); ++i) {
        const Animator& animator = *(*models_)[i].animator;
        if (!animator.watches_camera()) continue;
        take_state(animator.at(moment.time, eye), i, moment);
        any = true;
    }
    return any;
}

/// Keyframes and some expressions change the materials, or where their textures lie.
void StageData::set_materials(Frame& frame, const Moment& moment) const {
    bool changed = has_keyed_materials(*look_);
    for (size_t model = 0; model < models_->size(); ++model) {
        for (size_t i = 0; const Expression& expression : (*models_)[model].asset().rig.expressions) {
            bool paints = !expression.colors.empty() || !expression.uvs.empty();
            changed = changed || (paints && moment.expressions[model][i] != expressions_[model][i]);
            ++i;
        }
    }
    frame.material_table = material_table_;
    frame.triangles = triangles_;
    frame.uvs = morphed_uvs(*geometry_, moment.poses);
    if (!changed && frame.uvs == geometry_->uvs) return;
    if (changed) {
        Warnings given_already;
        std::vector<Draw> draws = visible_draws(*models_, *moment.look, moment.expressions, given_already);
        assert(geometry_->serves(draws) && "`visible` takes no keyframes");
        frame.material_table = make_material_table(draws, *moment.look, given_already);
    }
    frame.triangles = share(tag_triangles(*geometry_, *frame.uvs, frame.material_table));
    reuse(frame.triangles, triangles_);
    reuse(frame.material_table.ramps, material_table_.ramps);
}

Frame StageData::frame(const View& view, const Subject* subject) const {
    Frame frame;
    Timings& timings = frame.timings;
    Moment moment;
    timed(timings, "animate", [&] { moment = at(view.time, view.fps); });
    auto shape_now = [&] { return moment.has_moved ? posed_shape(*geometry_, heads_, moment.poses, timings) : shape_; };

    std::optional<Shape> shape;
    std::optional<Subject> now;
    if (!subject && frames_the_moment(moment.look->camera, view))
        subject = &now.emplace(subject_at(moment, shape.emplace(shape_now())));
    timed(timings, "camera", [&] { frame.data.camera = camera(moment, view, subject ? *subject : *subject_); });
    if (turn_eyes_to(frame.data.camera.eye, moment)) shape.reset();
    if (moment.has_moved && moment.look->output.get(OutputKey::antialias) == 0) {
        for (size_t i = 0; i < heads_.size(); ++i)
            snap_head(*heads_[i], (*models_)[i].asset(), frame.data.camera, moment.poses[i]);
        shape.reset();
    }
    frame.shape = shape ? *shape : shape_now();

    timed(timings, "materials", [&] { set_materials(frame, moment); });
    const LookData& look = *moment.look;
    frame.lights = share(
        place_lights(look, authored_lights(moment.mounts.lights, first_mounts_.lights, look.scene, subject_->points),
                     frame.data.camera, origin_));
    frame.colors = geometry_->colors;
    frame.first_vertices = geometry_->first_vertices;
    frame.edges = geometry_->edges;
    const Subject& framed = subject ? *subject : *subject_;
    frame.subject_depth = glm::dot(frame.data.camera.eye - (framed.head.empty() ? framed.box : framed.head).centre(),
                                   frame.data.camera.back);
    frame.number = static_cast<int>(std::min(view.time * view.fps + ROUNDING, 1e9));
    frame.data.has_hull = look.scene.get(SceneKey::lines) == LINES_HULL ? 1 : 0;
    frame.data.size = {view.width, view.height};
    frame.data.time = static_cast<float>(moment.time);
    frame.data.finish = output_record(look.output);
    return frame;
}

}  // namespace ramptoon
