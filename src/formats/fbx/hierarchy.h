#pragma once

#include "asset/clip.h"
#include "formats/fbx/placement.h"

namespace ramptoon::fbx {

/// An FBX's models as nodes, under a root that converts its axes and its unit.
///
/// A node inherits all of its parent's transform, and a model may not: it can take its parent's scale along its own
/// axes, or not at all. Such a model's node undoes that scale and applies what is left. Where the scale is uneven it
/// must be undone before the rotation, which takes a second node.
class Hierarchy {
public:
    /// Adds the nodes to `tree`, as they were saved.
    Hierarchy(const Scene& scene, std::span<const Take> takes, NodeTree& tree);

    /// NONE if the object is no model.
    [[nodiscard]] int node_of(const Object* model) const;

    /// Calls `visit(model, node)` for each, parents first.
    void for_each(const std::function<void(const Object&, int)>& visit) const;

    /// Appends the tracks that move the nodes. `names` are their unique names.
    void bake(const Take& take, std::span<const std::string> names, std::vector<Track>& tracks) const;

private:
    enum class Inherits { ScaleAlongOwnAxes, Everything, NoScale };

    struct Member {
        const Object* model;
        int parent;  // among the members
        Inherits inherits;
        bool is_uneven = false;    // whether its scale ever differs between its axes
        bool is_switched = false;  // whether a take shows or hides it
        bool is_ever_shown = true;
        int node = NONE;
        int unscaler = NONE;  // the second node, which is above that
    };

    /// A member and those above it whose scales it must know.
    using Lineage = std::vector<std::pair<const Member*, Placement>>;

    void add_member(const Object& model, int parent, std::span<const Take> takes);
    void keep_joints_unswitched();
    [[nodiscard]] Lineage lineage_of(const Member& member, const Take& take) const;
    [[nodiscard]] static std::pair<Transform, Transform> transforms_at(const Lineage& lineage, const Take& take,
                                                                       double time);

    const Scene& scene_;
    std::vector<Member> members_;
    std::map<const Object*, int> numbers_;
};

}  // namespace ramptoon::fbx
