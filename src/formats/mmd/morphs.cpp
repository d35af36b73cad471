// MMD's morphs as expressions.
#include "formats/mmd/model.h"

namespace ramptoon::mmd {
namespace {

class ExpressionBuilder {
public:
    ExpressionBuilder(const Model& model, int mesh_node, ModelSource& source)
        : model_(model), mesh_node_(mesh_node), source_(source) {}

    Expression build(const Morph& morph) {
        expression_ = {morph.name};
        add(morph, 1, {});
        return std::move(expression_);
    }

private:
    /// A group may hold a group, though MMD itself passes over that.
    void add(const Morph& morph, float weight, const Inbetween& when, int depth = 0) {
        constexpr int DEEPEST = 2;
        source_.spend(uint64_t{64} *
                      (1 + morph.bones.size() + morph.parts.size() + morph.tints.size() * model_.materials.size()));
        if (morph.target != NONE) expression_.morphs.push_back({mesh_node_, morph.target, weight, when});
        for (const auto& [node, move, turn] : morph.bones) {
            if (node >= 0 && node < std::ssize(model_.bones))
                expression_.bones.push_back({node, move * weight, share_of_turn(turn, weight)});
        }
        for (const Morph::Tint& tint : morph.tints) {
            for (int material = 0; material < std::ssize(model_.materials); ++material) {
                if (tint.material == material || tint.material == NONE) add_tint(tint, material, weight);
            }
        }
        for (size_t i = 0; i < morph.parts.size() && depth < DEEPEST; ++i) {
            const auto [index, share] = morph.parts[i];
            if (index < 0 || index >= std::ssize(model_.morphs) || &model_.morphs[index] == &morph) continue;
            add(model_.morphs[index], static_cast<float>(tamed(weight * share)),
                morph.flips ? turn_of(i, morph.parts.size()) : when, depth + 1);
        }
    }

    /// A flip shows none of its parts at first, and then each in turn.
    static Inbetween turn_of(size_t part, size_t parts) {
        const float step = 1 / static_cast<float>(parts + 1);
        const float start = step * static_cast<float>(part + 1);
        return {start, start, part + 1 == parts ? HUGE_FLOAT : start + step};
    }

    void add_tint(const Morph::Tint& tint, int index, float weight) {
        const Material& material = model_.materials[index];
        const vec4 diffuse = tint.adds ? material.diffuse + tint.diffuse : material.diffuse * tint.diffuse;
        const vec3 ambient = tint.adds ? material.ambient + tint.ambient : material.ambient * tint.ambient;
        expression_.colors.push_back(
            {index, MaterialKey::base_color,
             lit_color(glm::mix(material.diffuse, diffuse, weight), glm::mix(material.ambient, ambient, weight))});
    }

    const Model& model_;
    int mesh_node_;
    ModelSource& source_;
    Expression expression_;
};

}  // namespace

void add_expressions(const Model& model, int mesh_node, ModelSource& source, Asset& asset) {
    ExpressionBuilder builder(model, mesh_node, source);
    for (const Morph& morph : model.morphs) asset.rig.expressions.push_back(builder.build(morph));
}

}  // namespace ramptoon::mmd
