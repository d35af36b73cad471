// A model as it stands at a time, for tests of where its bones and vertices are.
#pragma once

#include "stage/stage.h"
#include "testing.h"

namespace ramptoon {

MATCHER_P2(IsWithin, metres, expected, "") {
    *result_listener << "is at " << arg.x << " " << arg.y << " " << arg.z << ", not " << expected.x << " " << expected.y
                     << " " << expected.z;
    return glm::distance(vec3(arg), vec3(expected)) < metres;
}

inline auto is_near(vec3 expected) { return IsWithin(1e-3f, expected); }

class Posed {
public:
    /// `settings` are those of its `[models]` table, under `blank`.
    explicit Posed(const Model& model, const std::string& settings = "")
        : stage({model}, Look::parse("base = 'blank'\n[models.'*']\nloop = false\n" + settings, scratch("look.toml"))) {
    }

    [[nodiscard]] const Asset& asset() const { return stage.data().models()[0].asset(); }
    [[nodiscard]] ModelState state(double time = 0) const { return stage.data().models()[0].animator->at(time); }

    [[nodiscard]] vec3 node(const std::string& name, double time = 0) const {
        auto found = std::ranges::find(asset().nodes, name, &Node::name);
        if (found == asset().nodes.end()) throw std::logic_error("no node " + name);
        return state(time).pose.position(static_cast<int>(found - asset().nodes.begin()));
    }

    [[nodiscard]] std::vector<vec3> vertices(double time = 0) const {
        std::vector<vec3> all;
        const Pose pose = state(time).pose;
        for_each_submesh(asset(), [&](int node, const Submesh& submesh) {
            deform(asset(), pose, node, submesh, [&](const DeformedVertex& vertex) { all.push_back(vertex.position); });
        });
        return all;
    }

    [[nodiscard]] Box box(double time = 0) const {
        Box box;
        for (vec3 vertex : vertices(time)) box.add(vertex);
        return box;
    }

    Stage stage;
};

inline Model model_named(const std::string& name, const std::string& bytes) {
    return Model::load(write_scratch(name, bytes));
}

inline Pixels drawn_unlit(const Model& model, int side = 40) {
    return Pixels(renderer_for(Device::Cpu).render(Stage({model}, flat_look("defaults.unlit = true")), {side, side}));
}

inline Path write_flat_png(const std::string& name, ivec4 color) {
    return write_png(name, {1, 1}, [&](int, int) { return color; });
}

}  // namespace ramptoon
