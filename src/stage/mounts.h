// The cameras and lights that files hold, as they are at one time.
#pragma once

#include "stage/staged_model.h"

namespace ramptoon {

struct Mount {
    Settings settings;
    vec3 position;
    vec3 back;  // it points the other way
    vec3 up;
};

struct Mounts {
    std::vector<Mount> cameras;
    std::vector<Mount> lights;
};

/// Those of the models in their poses.
void add_models_mounts(const StagedModels& models, std::span<const Pose> poses, double time, Mounts& mounts);

/// Those of the look's `camera.file`.
void add_files_mounts(const Asset& file, const StagedModels& models, double time, dvec3 origin, Mounts& mounts);

}  // namespace ramptoon
