#pragma once

#include <algorithm>
#include <functional>
#include <mutex>

#include "asset/pose.h"

namespace ramptoon {

constexpr int STEPS_A_SECOND = 60;

/// Physics that follows a pose. It must be deterministic, and keep all that changes in its State. A State may also
/// have caches that a copy of it leaves out.
template <typename T>
concept Solver = requires(const T solver, typename T::State state, Pose pose, float share) {
    { solver.start(pose) } -> std::same_as<typename T::State>;
    solver.step(state, pose);          // by 1 / STEPS_A_SECOND, towards that pose
    solver.apply(state, share, pose);  // a share of the way through the last step
};

/// Runs a solver so that a moment comes out the same whatever was asked for before it, at any frame rate: always in
/// fixed steps from before time 0. Checkpoints spare it starting over when time goes back. Thread-safe.
template <Solver Physics>
class Simulation {
public:
    using Animation = std::function<Pose(double)>;

    /// `animation` gives the pose without physics. The solver settles on its pose at `-lead_in`, and then follows it.
    Simulation(Physics solver, Animation animation, double lead_in)
        : solver_(std::move(solver)), animation_(std::move(animation)) {
        step_ = -std::llround(lead_in * STEPS_A_SECOND) - 1;
        const Pose first = pose_at_step(step_);
        state_ = solver_.start(first);
        for (int i = 0; i < SETTLING_STEPS; ++i) solver_.step(state_, first);
        keep_checkpoint();
    }

    /// Adds the physics to `pose`, which is the animation's at that time.
    void apply(double time, Pose& pose) const {
        constexpr double ROUNDING = 1e-6;  // steps, so that a time on a step does not take the next
        const double steps = std::max(time, 0.0) * STEPS_A_SECOND;
        const auto wanted = static_cast<int64_t>(std::ceil(steps - ROUNDING));
        std::scoped_lock lock(mutex_);
        const auto& [checkpoint_step, checkpoint] = *std::prev(checkpoints_.upper_bound(wanted));
        if (step_ > wanted || step_ < checkpoint_step) {
            step_ = checkpoint_step;
            state_ = checkpoint;
        }
        while (step_ < wanted) {
            solver_.step(state_, pose_at_step(step_ + 1));
            if (++step_ % CHECKPOINT_STEPS == 0) keep_checkpoint();
        }
        solver_.apply(state_, static_cast<float>(1 - (static_cast<double>(wanted) - steps)), pose);
    }

private:
    static constexpr int SETTLING_STEPS = 2 * STEPS_A_SECOND;
    static constexpr int CHECKPOINT_STEPS = 10 * STEPS_A_SECOND;

    /// It goes on from the copy, as it would if it came back here.
    void keep_checkpoint() const {
        checkpoints_[step_] = state_;
        state_ = checkpoints_[step_];
    }

    [[nodiscard]] Pose pose_at_step(int64_t step) const {
        return animation_(static_cast<double>(step) / STEPS_A_SECOND);
    }

    Physics solver_;
    Animation animation_;
    mutable std::mutex mutex_;
    mutable std::map<int64_t, typename Physics::State> checkpoints_;
    mutable typename Physics::State state_;
    mutable int64_t step_;
};

}  // namespace ramptoon
