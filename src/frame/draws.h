#pragma once

#include "frame/actor.h"

namespace ramptoon {

/// A primitive or a portion of one at a node, with its material settled. Its index is its material's in the frame.
struct Draw {
    int scene;  // which actor
    int node;
    const Primitive* primitive;
    int part;
    bool is_ground;
    std::shared_ptr<const Settings> settings;  // shared by the draws that the same rules select
};

/// The primitives of the actors, given the weights of their expressions. Warns of rules that select nothing.
std::vector<Draw> resolve_draws(const Actors& actors, const LookData& look,
                                std::span<const std::vector<float>> expressions, Warnings& warnings);

/// Those of them that the look leaves visible.
std::vector<Draw> list_draws(const Actors& actors, const LookData& look,
                             std::span<const std::vector<float>> expressions, Warnings& warnings);

}  // namespace ramptoon
