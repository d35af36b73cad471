#include "formats/fbx/hierarchy.h"

#include <algorithm>
#include <set>

namespace ramptoon::fbx {
namespace {

/// An FBX states its axes, and its unit in centimetres.
Transform from_files_axes(const Properties& settings) {
    const double centimetres = settings.number("UnitScaleFactor", 1);
    const auto unit = static_cast<float>(centimetres > 0 ? centimetres / 100 : 0.01);
    mat3 axes(0);
    for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const auto column = static_cast<int>(std::clamp<int64_t>(settings.integer(name, row), 0, 2));
        axes[column][row++] = settings.integer(name + "Sign", 1) < 0 ? -1 : 1;
    }
    return Transform::from(mat4((glm::determinant(axes) != 0 ? axes : mat3(1)) * unit));
}

bool is_even(dvec3 scale) {
    constexpr double ROUNDING = 1e-4;
    return glm::distance(scale, dvec3(scale.x)) <= ROUNDING * std::abs(scale.x);
}

bool is_ever_uneven(const Object& model, std::span<const Take> takes, ModelSource& source) {
    const dvec3 saved = model.properties.vector("Lcl Scaling", dvec3(1));
    source.spend(takes.size());
    return !is_even(saved) || std::ranges::any_of(takes, [&](const Take& take) {
        const Take::Stack stack = take.find(model, "Lcl Scaling");
        return std::ranges::any_of(take.sample_times({&stack, 1}),
                                   [&](double time) { return !is_even(take.scale(stack, saved, time)); });
    });
}

bool is_visible(const Object& model, const Take& take, double time) {
    return take.value(take.find(model, "Visibility"), dvec3(model.properties.number("Visibility", 1)), time).x > 0;
}

bool is_ever_switched(const Object& model, std::span<const Take> takes) {
    const bool saved = is_visible(model, Take(), 0);
    return std::ranges::any_of(takes, [&](const Take& take) {
        const Take::Stack stack = take.find(model, "Visibility");
        return std::ranges::any_of(take.sample_times({&stack, 1}),
                                   [&](double time) { return is_visible(model, take, time) != saved; });
    });
}

/// Besides those that say so: the coarser levels of detail, and Unreal's shapes for collisions.
bool is_hidden(const Object& model, const Object* parent) {
    auto is_a_hidden_layer = [](const Connection& to) {
        return to.object->is("CollectionExclusive", "DisplayLayer") && to.object->properties.integer("Show", 1) == 0;
    };
    if (std::ranges::any_of(model.destinations, is_a_hidden_layer) || model.name.starts_with("UCX_")) return true;
    return parent && parent->kind == "LodGroup" && parent->first_source("Model") != &model;
}

/// Unity tells levels of detail by their names alone.
void hide_numbered_levels(NodeTree& tree) {
    std::set<std::string> finest;
    for (const Node& node : tree.nodes) {
        if (node.name.ends_with("_LOD0")) finest.insert(node.name.substr(0, node.name.size() - 1));
    }
    for (Node& node : tree.nodes) {
        if (!node.name.empty() && node.name.back() > '0' && node.name.back() <= '9' &&
            finest.contains(node.name.substr(0, node.name.size() - 1)))
            node.shown = false;
    }
}

/// A scale of 0 cannot be undone, so one that a child must undo is kept just above it.
vec3 never_zero(vec3 scale) {
    constexpr float LEAST = 1e-8f;
    return glm::mix(scale, vec3(LEAST), glm::lessThan(glm::abs(scale), vec3(LEAST)));
}

}  // namespace

Hierarchy::Hierarchy(const Scene& scene, std::span<const Take> takes, NodeTree& tree) : scene_(scene) {
    const std::vector<const Object*> models = scene.all("Model");
    if (models.size() > limits::NODES) fail(ErrorKind::OverLimit, "more than the limit of {} nodes", limits::NODES);
    auto is_a_parent = [](const Connection& to) { return to.property.empty() && to.object->is("Model"); };
    for (const Object* model : models) {
        if (std::ranges::none_of(model->destinations, is_a_parent)) add_member(*model, NONE, takes);
    }
    for (int next = 0; next < std::ssize(members_); ++next) {
        for (const Object* child : members_[next].model->sources_that_are("Model")) add_member(*child, next, takes);
    }
    if (members_.size() < models.size()) fail("damaged: its nodes are each other's children, in a loop");

    keep_joints_unswitched();

    const int root = add_node(tree, "RootNode", NONE, from_files_axes(scene.settings()));
    for (Member& member : members_) {
        const Member* parent = member.parent == NONE ? nullptr : &members_[member.parent];
        const int above = parent ? parent->node : root;
        if (parent && parent->is_uneven && member.inherits != Inherits::Everything)
            member.unscaler = add_node(tree, "", above);
        member.node = add_node(tree, member.model->name, member.unscaler == NONE ? above : member.unscaler);
        const Take none;
        const auto [unscaler, own] = transforms_at(lineage_of(member, none), none, 0);
        if (member.unscaler != NONE) tree.nodes[member.unscaler].rest = unscaler;
        Node& node = tree.nodes[member.node];
        node.rest = own;
        const bool may_show =
            tree.nodes[above].shown || member.model->properties.integer("Visibility Inheritance", 1) == 0;
        node.shown = may_show && member.is_ever_shown && !is_hidden(*member.model, parent ? parent->model : nullptr);
    }
    hide_numbered_levels(tree);
}

void Hierarchy::add_member(const Object& model, int parent, std::span<const Take> takes) {
    if (!numbers_.emplace(&model, members_.size()).second) return;  // a node has only its first parent
    const int64_t type = model.properties.integer("InheritType", 1);
    Member member{&model, parent,
                  parent == NONE || type < 0 || type > 2 ? Inherits::Everything : static_cast<Inherits>(type)};
    // One that undoes its parent's scale takes on that scale, or the one above it, and so their unevenness.
    member.is_uneven = is_ever_uneven(model, takes, scene_.source()) ||
                       (member.inherits != Inherits::Everything && members_[parent].is_uneven &&
                        (member.inherits != Inherits::NoScale || members_[parent].inherits != Inherits::Everything));
    member.is_switched = is_ever_switched(model, takes);
    member.is_ever_shown = member.is_switched || is_visible(model, Take(), 0);
    members_.push_back(member);
}

/// A node is hidden by a scale of 0, and hiding a skeleton must not shrink its skin.
void Hierarchy::keep_joints_unswitched() {
    auto is_a_cluster = [](const Connection& to) { return to.object->is("Deformer", "Cluster"); };
    std::vector<bool> holds_a_joint(members_.size());
    for (size_t i = members_.size(); i-- > 0;) {
        Member& member = members_[i];
        if (!holds_a_joint[i] && std::ranges::none_of(member.model->destinations, is_a_cluster)) continue;
        member.is_switched = false;
        if (member.parent != NONE) holds_a_joint[member.parent] = true;
    }
}

int Hierarchy::node_of(const Object* model) const {
    auto found = numbers_.find(model);
    return found == numbers_.end() ? NONE : members_[found->second].node;
}

void Hierarchy::for_each(const std::function<void(const Object&, int)>& visit) const {
    for (const Member& member : members_) visit(*member.model, member.node);
}

Hierarchy::Lineage Hierarchy::lineage_of(const Member& member, const Take& take) const {
    Lineage lineage{{&member, Placement(*member.model, take)}};
    for (const Member* last = &member; last->inherits != Inherits::Everything;) {
        last = &members_[last->parent];
        lineage.emplace_back(last, Placement(*last->model, take));
        if (lineage.size() > limits::NODE_DEPTH)
            fail(ErrorKind::OverLimit, "its nodes are nested past the limit of {}", limits::NODE_DEPTH);
    }
    scene_.source().spend(16 * lineage.size());
    return lineage;
}

std::pair<Transform, Transform> Hierarchy::transforms_at(const Lineage& lineage, const Take& take, double time) {
    vec3 parents_scale(1);
    vec3 inherited(1);
    vec3 scale(1);
    for (auto above = lineage.rbegin(); above != lineage.rend(); ++above) {
        parents_scale = scale;
        // A model that takes no scale from its parent still takes what that inherited.
        if (above->first->inherits == Inherits::ScaleAlongOwnAxes) inherited = scale;
        scale = never_zero(inherited * above->second.scale_at(time));
    }
    const auto& [member, placement] = lineage.front();
    Transform own = placement.at(time);
    own.scale = scale;
    Transform unscaler{own.translation, NO_ROTATION, 1.0f / parents_scale};
    if (member->unscaler == NONE) own.scale /= parents_scale;
    if (member->unscaler != NONE) own.translation = vec3(0);
    if (member->is_switched && !is_visible(*member->model, take, time)) own.scale = vec3(0);
    return {unscaler, own};
}

void Hierarchy::bake(const Take& take, std::span<const std::string> names, std::vector<Track>& tracks) const {
    for (const Member& member : members_) {
        const Lineage lineage = lineage_of(member, take);
        std::vector<Take::Stack> stacks(lineage[0].second.stacks().begin(), lineage[0].second.stacks().end());
        if (member.is_switched) stacks.push_back(take.find(*member.model, "Visibility"));
        for (size_t i = 1; i < lineage.size(); ++i) stacks.push_back(lineage[i].second.scale_stack());
        if (std::ranges::all_of(stacks, &Take::Stack::empty)) continue;

        const std::vector<double> times = take.sample_times(stacks);
        scene_.source().spend((uint64_t{52} + lineage.size()) * times.size());
        const size_t first = tracks.size();
        for (int node : {member.node, member.unscaler}) {
            if (node == NONE) continue;
            tracks.push_back({names[node], Track::Property::Translation, Track::Mode::Linear, 3, {}, {}});
            tracks.push_back({names[node], Track::Property::Rotation, Track::Mode::Linear, 4, {}, {}});
            tracks.push_back({names[node], Track::Property::Scale, Track::Mode::Linear, 3, {}, {}});
        }
        for (double time : times) {
            const auto [unscaler, own] = transforms_at(lineage, take, time);
            const auto seconds = static_cast<float>(time - take.start());
            for (size_t at = first; at < tracks.size(); at += 3) {
                const Transform& transform = at == first ? own : unscaler;
                tracks[at].add_key(seconds, transform.translation);
                tracks[at + 1].add_key(seconds, transform.rotation);
                tracks[at + 2].add_key(seconds, transform.scale);
            }
        }
        for (size_t at = first; at < tracks.size(); ++at) tracks[at].drop_keys_if_constant();
    }
}

}  // namespace ramptoon::fbx
