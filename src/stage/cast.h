// Which models a stage has, and what the look tells each to do.
#pragma once

#include "animation/animator.h"
#include "look/look.h"

namespace ramptoon {

struct CastMember {
    std::shared_ptr<const AnalysedModel> model;
    std::string name{};  // that `[models]` select it by
    BoneNames bones{};
    Choreography choreography{};
    std::shared_ptr<const Asset> clip_file{};  // null unless its clip is from another file

    [[nodiscard]] bool is_set() const { return choreography.settings.get(ModelKey::set) != 0; }
    bool operator==(const CastMember&) const = default;
};

struct Cast {
    std::vector<CastMember> members;
    size_t given = 0;                            // so many came from the caller; the rest are the look's
    std::shared_ptr<const Asset> camera_file{};  // null unless the look names one

    bool operator==(const Cast&) const = default;
};

/// The given models and then the look's. It reads the files that the look names, unless `previous` has them.
Cast cast_models(std::span<const std::shared_ptr<const AnalysedModel>> given, const LookData& look,
                 const Cast& previous = {}, const std::stop_token& stop = {});

/// One of a model's own clips, which keeps the model alive.
std::shared_ptr<const Clip> clip_of(const std::shared_ptr<const Asset>& asset, const Clip& clip);

}  // namespace ramptoon
