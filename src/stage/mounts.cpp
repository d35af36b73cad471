#include "stage/mounts.h"

#include <algorithm>

namespace ramptoon {
namespace {

Mount mounted(const Attachment& attached, const Pose& pose, double clip_time) {
    const mat4& world = pose.world[attached.node];
    Mount mount{at_time(attached.settings, clip_time), world[3], unit_or(world[2], AXIS_Z), unit_or(world[1], AXIS_Y)};
    if (attached.target == NONE) return mount;
    mount.back = unit_or(mount.position - pose.position(attached.target), mount.back);
    mount.up = AXIS_Y;
    return mount;
}

void add_mounts(const Asset& asset, const Pose& pose, double clip_time, Mounts& mounts) {
    if (!asset.cameras.empty()) mounts.cameras.push_back(mounted(asset.cameras.front(), pose, clip_time));
    for (const Attachment& light : asset.lights) mounts.lights.push_back(mounted(light, pose, clip_time));
}

/// An MMD camera is made for a figure of the standard size, and an MMD model is used with it as it is. For any other
/// figure it is scaled, so that a close shot finds the face.
float scale_for(const Asset& file, const StagedModels& models) {
    auto lead = std::ranges::find(models, false, &StagedModel::is_set);
    if (!file.is_mmd || lead == models.end() || lead->asset().is_mmd) return 1;
    const int head = lead->character().humanoid.node("head");
    const float height = head == NONE ? 0 : lead->still.position(head).y - lead->still.root[3].y;
    return height > 0 ? height / rest_pose(file, file.root).position(file.humanoid.node("head")).y : 1;
}

}  // namespace

void add_models_mounts(const StagedModels& models, std::span<const Pose> poses, double time, Mounts& mounts) {
    for (size_t i = 0; i < models.size(); ++i)
        add_mounts(models[i].asset(), poses[i], models[i].animator->first_clips_time(time), mounts);
}

void add_files_mounts(const Asset& file, const StagedModels& models, double time, dvec3 origin, Mounts& mounts) {
    const Transform placement{dvec3(file.place) - origin, NO_ROTATION, vec3(scale_for(file, models))};
    Pose pose = saved_pose(file, placement.matrix() * file.root);
    if (!file.clips.empty())
        pose = played_pose(BoundClip(file.clips.front(), file), file, std::move(pose), static_cast<float>(time));
    add_mounts(file, pose, time, mounts);
}

}  // namespace ramptoon
