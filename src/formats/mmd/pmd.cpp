// PMD, MMD's first format. All that follows its display lists came later, and a file may end before any part of that.
#include <algorithm>

#include "core/text.h"
#include "formats/mmd/mmd.h"
#include "formats/mmd/model.h"

namespace ramptoon::mmd {
namespace {

class PmdReader {
public:
    explicit PmdReader(ModelSource& source) : source_(source), file_(source.bytes) {}

    Asset read() {
        if (as_text(file_.take(3)) != "Pmd") fail("damaged: it does not start as a PMD does");
        file_.take(4);
        model_.name = read_fixed_text(file_, NAME);
        model_.comment = read_fixed_text(file_, COMMENT);
        read_vertices();
        model_.corners.resize(file_.list("faces", 2, 3 * limits::TRIANGLES));
        for (uint32_t& corner : model_.corners) corner = file_.get<uint16_t>();
        for (size_t left = file_.list("materials", 70, limits::NODES); left > 0; --left) read_material();
        bone_count_ = file_.list<uint16_t>("bones", 39);
        while (model_.bones.size() < bone_count_) read_bone();
        for (size_t i = 0, count = file_.list<uint16_t>("IK chains", 11); i < count; ++i) read_ik(static_cast<int>(i));
        inherit_after_ik();
        read_morphs();
        skip_display_lists();
        read_toons();
        if (file_.left() > 0) read_physics();
        Asset asset = asset_from(std::move(model_), source_);
        asset.format = "PMD";
        return asset;
    }

private:
    static constexpr size_t NAME = 20, COMMENT = 256;

    void read_vertices() {
        Submesh& vertices = model_.vertices;
        vertices.uvs.emplace_back();
        Influences& influences = vertices.influences.emplace_back();
        for (size_t left = file_.list("vertices", 38, limits::VERTICES); left > 0; --left) {
            read_vertex(file_, vertices);
            const int first = file_.get<uint16_t>();
            influences.joints.emplace_back(first, file_.get<uint16_t>(), 0, 0);
            const float share = static_cast<float>(file_.get<uint8_t>()) / 100;
            influences.weights.emplace_back(share, 1 - share, 0, 0);
            vertices.colors.emplace_back(vec3(file_.get<uint8_t>() == 0 ? 1 : 0), 1);
        }
    }

    void read_material() {
        constexpr float CASTS_NO_SHADOW = 0.98f;  // as an alpha
        source_.spend(ModelSource::COST_OF_A_SEARCH);
        Material& material = model_.materials.emplace_back();
        material.diffuse = file_.numbers<4>();
        material.shininess = file_.number();
        material.specular = file_.numbers<3>();
        material.ambient = file_.numbers<3>();
        toons_.push_back(file_.get<uint8_t>());
        material.has_edge = file_.get<uint8_t>() != 0;
        material.corners = file_.get<uint32_t>();
        material.is_double_sided = material.diffuse.a < 1;
        material.casts_shadows = material.receives_shadows = material.diffuse.a != CASTS_NO_SHADOW;
        if (material.diffuse.a >= CASTS_NO_SHADOW) material.diffuse.a = 1;  // such values only set those two switches
        // It is "texture*sphere", or either alone.
        const std::vector<std::string> names = split(read_fixed_text(file_, NAME), '*');
        for (size_t i = 0; i < names.size(); ++i) {
            const std::string name = trimmed(names[i]);
            const bool adds = extension_of(name) == ".spa";
            const bool is_sphere = adds || extension_of(name) == ".sph" || i > 0;
            if (name.empty()) continue;
            source_.resolver.note_texture(name);
            (is_sphere ? material.sphere : material.texture) = name;
            if (is_sphere) material.sphere_mode = adds ? Material::Sphere::Add : Material::Sphere::Multiply;
        }
        // It has no name, but its texture's often tells what it is.
        material.name = fmt::format(
            "{}_{}",
            material.texture.empty() ? "material" : stem_of_reference(replace_all(material.texture, "\\", "/")),
            model_.materials.size() - 1);
    }

    void read_bone() {
        enum { TURNS_WITH_ANOTHER = 5, TURNS_WITH_ITS_TAIL = 9 };
        const std::string name = read_fixed_text(file_, NAME);
        const int parent = file_.get<int16_t>();
        const int tail = file_.get<int16_t>();
        const int kind = file_.get<uint8_t>();
        const int other = file_.get<int16_t>();  // a bone, or a percentage
        Bone& bone = model_.bones.emplace_back(Bone{name, in_metres(file_.numbers<3>()), parent});
        if (kind == TURNS_WITH_ANOTHER) bone.driver = {.node = NONE, .source = other, .turn_share = 1};
        if (kind == TURNS_WITH_ITS_TAIL)
            bone.driver = {.node = NONE, .source = tail, .turn_share = static_cast<float>(other) / 100};
    }

    /// Chains act in the order of their list. A bone that has several gets a child for each further one.
    void read_ik(int number) {
        size_t goal = file_.get<uint16_t>();
        IkChain chain{file_.get<uint16_t>(), std::vector<IkChain::Link>(file_.get<uint8_t>()), file_.get<uint16_t>(),
                      4 * file_.number()};
        for (IkChain::Link& link : chain.links) {
            link.node = file_.get<uint16_t>();
            if (link.node < std::ssize(model_.bones) && model_.bones[link.node].name.ends_with("ひざ"))
                link.limits = KNEE_LIMITS;
        }
        if (goal >= model_.bones.size()) return;
        if (model_.bones[goal].driver.ik) {
            model_.bones.push_back({"", model_.bones[goal].position, static_cast<int>(goal)});
            goal = model_.bones.size() - 1;
        }
        model_.bones[goal].layer = 1 + number;
        model_.bones[goal].driver.ik = std::move(chain);
    }

    /// A bone that turns with a link of a chain must wait for that chain.
    void inherit_after_ik() {
        std::map<int, int> solved_in;  // the layer, for each link
        for (const Bone& bone : model_.bones) {
            for (const IkChain::Link& link : bone.driver.ik.value_or(IkChain{}).links)
                solved_in[link.node] = bone.layer;
        }
        for (int index = 0; Bone & bone : model_.bones) {
            if (solved_in.contains(bone.driver.source))
                solved_in[index] = bone.layer = solved_in[bone.driver.source] + 1;
            ++index;
        }
    }

    /// The first is no morph, but lists the vertices by whose places in it the others go.
    void read_morphs() {
        morph_count_ = file_.list<uint16_t>("morphs", 25);
        MorphTarget base;
        for (size_t i = 0; i < morph_count_; ++i) {
            Morph morph{read_fixed_text(file_, NAME)};
            const size_t count = file_.list("morphs", 16);
            file_.take(1);
            for (size_t left = count; left > 0; --left) {
                MorphDelta delta{file_.get<uint32_t>(), in_metres(file_.numbers<3>()), vec3(0)};
                if (i > 0) delta.vertex = delta.vertex < base.size() ? base[delta.vertex].vertex : UINT32_MAX;
                (i > 0 ? morph.vertices : base).push_back(delta);
            }
            if (i > 0) model_.morphs.push_back(std::move(morph));
        }
    }

    void skip_display_lists() {
        constexpr size_t GROUP_NAME = 50;
        file_.take(2 * file_.list<uint8_t>("display lists", 2));
        const size_t groups = file_.list<uint8_t>("display lists", GROUP_NAME);
        file_.take(GROUP_NAME * groups);
        file_.take(3 * file_.list("display lists", 3));
        file_.enter("English names");
        if (file_.left() > 0 && file_.get<uint8_t>() != 0)
            file_.take(NAME + COMMENT + NAME * (bone_count_ + std::max<size_t>(morph_count_, 1) - 1) +
                       GROUP_NAME * groups);
    }

    void read_toons() {
        file_.enter("toon textures");
        const bool is_listed = file_.left() > 0;
        std::array<std::string, 10> names;
        for (size_t i = 0; i < names.size(); ++i) {
            names.at(i) = is_listed ? trimmed(read_fixed_text(file_, 100)) : shared_toon_name(i);
            source_.resolver.note_texture(names.at(i));
        }
        for (size_t i = 0; i < toons_.size(); ++i)
            model_.materials[i].toon = toons_[i] < names.size() ? names.at(toons_[i]) : "";
    }

    /// A body's place is measured from its bone, or from the first if it has none.
    void read_physics() {
        for (size_t left = file_.list("rigid bodies", 83, limits::RIGID_BODIES); left > 0; --left) {
            file_.take(NAME);
            RigidBody& body = model_.bodies.emplace_back(read_rigid_body(file_, file_.get<int16_t>()));
            const size_t bone = std::max(body.node, 0);
            if (bone < model_.bones.size()) body.rest.translation += model_.bones[bone].position / MMD_UNIT;
        }
        for (size_t left = file_.list("joints", 124, limits::BODY_JOINTS); left > 0; --left) {
            file_.take(NAME);
            model_.joints.push_back(read_body_joint(file_, {file_.get<int32_t>(), file_.get<int32_t>()}));
        }
    }

    ModelSource& source_;
    ByteReader file_;
    Model model_;
    std::vector<size_t> toons_;  // for each material
    size_t bone_count_ = 0;
    size_t morph_count_ = 0;
};

}  // namespace
}  // namespace ramptoon::mmd

namespace ramptoon {

Asset read_pmd(ModelSource& source) { return mmd::PmdReader(source).read(); }

}  // namespace ramptoon
