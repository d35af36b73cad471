#pragma once

#include <ramptoon/renderer.h>

#include "stage/camera.h"
#include "stage/mounts.h"
#include "stage/shape.h"

namespace ramptoon {

/// A stage at one time, whatever looks at it: the look with its keyframes played, and the models posed.
struct Moment {
    double time = 0;  // of the models, which may be holding a pose
    std::shared_ptr<const LookData> look;
    std::vector<Pose> poses;
    ExpressionsByModel expressions;
    bool has_moved = false;  // false if the models are surely as at time 0
    Mounts mounts{};
};

/// Models under a look. It never changes, so any thread may use it.
class StageData {
public:
    /// Takes from `previous`, if there is one, whatever the change leaves as it was.
    StageData(Cast cast, std::shared_ptr<const LookData> look, const StageData* previous = nullptr,
              const std::stop_token& stop = {});

    /// The caller's models under another look.
    [[nodiscard]] StageData with_look(std::shared_ptr<const LookData> look, const std::stop_token& stop = {}) const;

    // The three steps from a time to a frame; see evaluate.cpp.
    [[nodiscard]] Moment at(double time, double fps) const;
    [[nodiscard]] Camera camera(const Moment& moment, const View& view, const Subject& subject) const;
    /// Takes all three. Frames `subject` if it is given, in place of the stage's own.
    [[nodiscard]] Frame frame(const View& view, const Subject* subject = nullptr) const;

    [[nodiscard]] const Cast& cast() const { return cast_; }
    [[nodiscard]] const LookData& look() const { return *look_; }
    [[nodiscard]] const std::shared_ptr<const LookData>& shared_look() const { return look_; }
    [[nodiscard]] const StagedModels& models() const { return *models_; }
    [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
    [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
    [[nodiscard]] const Heads& heads() const { return heads_; }
    [[nodiscard]] const Subject& subject() const { return *subject_; }
    /// The point of the look's world that is the origin of every pose and frame.
    [[nodiscard]] dvec3 origin() const { return origin_; }
    [[nodiscard]] const Warnings& warnings() const { return warnings_; }
    [[nodiscard]] const Timings& timings() const { return timings_; }
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] bool loops() const;
    [[nodiscard]] int frame_count(double fps) const;
    /// Those of the models and the look, and all that they name.
    [[nodiscard]] std::vector<Path> files() const;

private:
    void set_up_models(const LookData& at_start, const StageData* previous, const std::stop_token& stop);
    void set_up_geometry(const StageData* previous, const std::stop_token& stop, Timings& timings);
    void set_up_subject(const StageData* previous);

    [[nodiscard]] Mounts mounts_at(double time, double models_time, std::span<const Pose> poses) const;
    [[nodiscard]] double camera_duration() const;
    [[nodiscard]] Settings camera_settings(const Moment& moment) const;
    [[nodiscard]] bool frames_the_moment(const Settings& camera, const View& view) const;
    [[nodiscard]] Subject subject_at(const Moment& moment, const Shape& shape) const;
    bool turn_eyes_to(vec3 eye, Moment& moment) const;
    void set_materials(Frame& frame, const Moment& moment) const;

    Cast cast_;
    std::shared_ptr<const LookData> look_;
    Warnings warnings_;
    Timings timings_;
    dvec3 origin_{0};
    std::shared_ptr<const StagedModels> models_;
    double duration_ = 0;
    std::shared_ptr<const Geometry> geometry_;
    Heads heads_;
    std::shared_ptr<const Subject> subject_;

    // At time 0, and for all time unless something moves.
    std::vector<Pose> poses_;
    ExpressionsByModel expressions_;
    Mounts first_mounts_;
    std::vector<Draw> draws_;
    Shape shape_;
    MaterialTable material_table_;
    Shared<Triangle> triangles_;
};

}  // namespace ramptoon
