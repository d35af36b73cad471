// PMX 2.0 and 2.1.
#include "core/text.h"
#include "formats/mmd/mmd.h"
#include "formats/mmd/model.h"

namespace ramptoon::mmd {
namespace {

class PmxReader {
public:
    explicit PmxReader(ModelSource& source) : source_(source), file_(source.bytes) {}

    Asset read() {
        read_header();
        model_.name = read_names();
        model_.comment = read_names();
        read_vertices();
        model_.corners.resize(file_.list("faces", sizes_[VERTEX], 3 * limits::TRIANGLES));
        for (uint32_t& corner : model_.corners) corner = read_vertex_index();
        read_list(
            "textures", 4, limits::NODES,
            [&] { source_.resolver.note_texture(textures_.emplace_back(trimmed(read_text()))); },
            ModelSource::COST_OF_A_SEARCH / 2);
        read_list("materials", 80, limits::NODES, [&] { model_.materials.push_back(read_material()); });
        read_list("bones", 27, limits::NODES, [&] { model_.bones.push_back(read_bone()); });
        read_list("morphs", 14, limits::NODES, [&] { model_.morphs.push_back(read_morph()); });
        read_list("display frames", 13, limits::NODES, [&] { skip_display_frame(); });
        read_list("rigid bodies", 70, limits::RIGID_BODIES, [&] {
            read_names();
            model_.bodies.push_back(read_rigid_body(file_, read_index(BONE)));
        });
        read_list("joints", 107, limits::BODY_JOINTS, [&] {
            read_names();
            file_.take(1);  // its kind, which MMD takes for a spring with six freedoms whatever it says
            model_.joints.push_back(read_body_joint(file_, {read_index(BODY), read_index(BODY)}));
        });
        if (version_ > 2.05f && file_.left() >= 4 && file_.get<uint32_t>() > 0)
            source_.warnings.emplace_back("its soft bodies are not simulated, as they are not in MMD");
        Asset asset = asset_from(std::move(model_), source_);
        asset.format = version_ > 2.05f ? "PMX 2.1" : "PMX 2.0";
        return asset;
    }

private:
    /// The header gives the size of each kind of index.
    enum Index { VERTEX, TEXTURE, MATERIAL, BONE, MORPH, BODY };

    void read_header() {
        if (as_text(file_.take(4)).substr(0, 3) != "PMX") fail("damaged: it does not start as a PMX does");
        version_ = file_.number();
        if (version_ < 1.95f || version_ > 2.15f)
            fail(ErrorKind::Unsupported, "PMX {} is not supported, only 2.0 and 2.1", version_);
        const ByteSpan settings = file_.take(file_.get<uint8_t>());
        if (settings.size() < 8 || settings[0] > 1 || settings[1] > 4) fail("damaged: its header is not that of a PMX");
        is_utf16_ = settings[0] == 0;
        extra_uvs_ = settings[1];
        for (size_t i = 0; i < sizes_.size(); ++i) {
            sizes_.at(i) = settings[2 + i];
            if (sizes_.at(i) != 1 && sizes_.at(i) != 2 && sizes_.at(i) != 4)
                fail("damaged: its header gives indices of {} bytes", sizes_.at(i));
        }
    }

    void read_list(std::string_view section, uint64_t least_bytes, uint64_t limit,
                   const std::function<void()>& read_one, uint64_t cost = 256) {
        const size_t count = file_.list(section, least_bytes, limit);
        source_.spend(cost * count);
        for (size_t i = 0; i < count; ++i) read_one();
    }

    std::string read_text() {
        const std::string_view bytes = as_text(file_.take(file_.get<uint32_t>()));
        return is_utf16_ ? utf8_from(Encoding::Utf16, bytes) : std::string(bytes);
    }

    /// The Japanese one, by which motions know it, or else the English one.
    std::string read_names() {
        const std::string own = read_text();
        const std::string english = read_text();
        return own.empty() ? english : own;
    }

    int read_index(Index kind) {
        return sizes_.at(kind) == 1   ? int{file_.get<int8_t>()}
               : sizes_.at(kind) == 2 ? file_.get<int16_t>()
                                      : file_.get<int32_t>();
    }

    uint32_t read_vertex_index() {
        return sizes_[VERTEX] == 1   ? file_.get<uint8_t>()
               : sizes_[VERTEX] == 2 ? file_.get<uint16_t>()
                                     : file_.get<uint32_t>();
    }

    std::string read_texture() {
        const int index = read_index(TEXTURE);
        return index >= 0 && index < std::ssize(textures_) ? textures_[index] : "";
    }

    void read_vertices() {
        enum { ONE_BONE, TWO_BONES, FOUR_BONES, SPHERICAL, DUAL_QUATERNION };
        const size_t count = file_.list("vertices", 38, limits::VERTICES);
        source_.spend(uint64_t{128} * count);
        Submesh& vertices = model_.vertices;
        vertices.uvs.emplace_back();
        Influences& influences = vertices.influences.emplace_back(
            Influences{std::vector(count, ivec4(0)), std::vector(count, vec4(1, 0, 0, 0))});
        for (size_t vertex = 0; vertex < count; ++vertex) {
            read_vertex(file_, vertices);
            file_.take(16 * extra_uvs_);
            const int kind = file_.get<uint8_t>();
            if (kind > DUAL_QUATERNION) fail("damaged: vertex {} has no known kind of weights", vertex);
            const int bones = kind == ONE_BONE ? 1 : kind == TWO_BONES || kind == SPHERICAL ? 2 : 4;
            for (int i = 0; i < bones; ++i) influences.joints[vertex][i] = read_index(BONE);
            vec4& weights = influences.weights[vertex];
            if (bones == 4) weights = file_.numbers<4>();
            if (bones == 2) weights.y = 1 - (weights.x = file_.number());
            if (kind >= SPHERICAL) {
                vertices.blendings.resize(count);
                vertices.blendings[vertex] = kind == SPHERICAL ? read_spherical(weights) : Blending{1};
            }
            vertices.colors.emplace_back(vec3(std::max(file_.number(), 0.0f)), 1);
        }
    }

    /// The file gives a point on each bone. Each pivot is half way to that, once their mean is put on the centre.
    Blending read_spherical(vec4 weights) {
        const vec3 centre = in_metres(file_.numbers<3>());
        const vec3 first = in_metres(file_.numbers<3>());
        const vec3 second = in_metres(file_.numbers<3>());
        const vec3 mean = first * weights.x + second * weights.y;
        return {0, true, centre, {centre + (first - mean) / 2.0f, centre + (second - mean) / 2.0f}};
    }

    Material read_material() {
        enum { DOUBLE_SIDED = 0x1, CASTS = 0x4, RECEIVES = 0x8, EDGE = 0x10, POINTS_OR_LINES = 0xc0 };
        Material material;
        material.name = read_names();
        material.diffuse = file_.numbers<4>();
        material.specular = file_.numbers<3>();
        material.shininess = file_.number();
        material.ambient = file_.numbers<3>();
        const int flags = file_.get<uint8_t>();
        material.is_double_sided = (flags & DOUBLE_SIDED) != 0;
        material.casts_shadows = (flags & CASTS) != 0;
        material.receives_shadows = (flags & RECEIVES) != 0;
        material.has_edge = (flags & EDGE) != 0;
        material.edge_color = file_.numbers<4>();
        material.edge_size = file_.number();
        material.texture = read_texture();
        material.sphere = read_texture();
        const int sphere_mode = file_.get<uint8_t>();
        if (sphere_mode <= 3 && !material.sphere.empty())
            material.sphere_mode = static_cast<Material::Sphere>(sphere_mode);
        material.toon =
            file_.get<uint8_t>() == 0 ? read_texture() : shared_toon_name(std::min<size_t>(file_.get<uint8_t>(), 9));
        read_text();
        material.corners = file_.get<uint32_t>();
        if (version_ > 2.05f && (flags & POINTS_OR_LINES) != 0) {
            source_.warnings.emplace_back("points and lines are not drawn");
            material.diffuse.a = 0;
        }
        return material;
    }

    Bone read_bone() {
        enum {
            TAIL_IS_BONE = 0x1,
            IK = 0x20,
            INHERITS_TURN = 0x100,
            INHERITS_MOVE = 0x200,
            FIXED_AXIS = 0x400,
            OWN_AXES = 0x800,
            AFTER_PHYSICS = 0x1000,
            OUTER_PARENT = 0x2000
        };
        Bone bone{read_names(), in_metres(file_.numbers<3>()), read_index(BONE), file_.get<int32_t>()};
        const int flags = file_.get<uint16_t>();
        auto has = [&](int flag) { return (flags & flag) != 0; };
        bone.driver.after_physics = has(AFTER_PHYSICS);
        file_.take(has(TAIL_IS_BONE) ? sizes_[BONE] : 12);
        if (has(INHERITS_TURN | INHERITS_MOVE)) {
            bone.driver.source = read_index(BONE);
            const float share = file_.number();
            bone.driver.turn_share = has(INHERITS_TURN) ? share : 0;
            bone.driver.move_share = has(INHERITS_MOVE) ? share : 0;
        }
        file_.take((has(FIXED_AXIS) ? 12 : 0) + (has(OWN_AXES) ? 24 : 0) +
                   (has(OUTER_PARENT) ? 4 : 0));  // these are for editing
        if (has(IK)) bone.driver.ik = read_ik();
        return bone;
    }

    IkChain read_ik() {
        IkChain chain{read_index(BONE), {}, file_.get<int32_t>(), file_.number()};
        chain.links.resize(file_.list("bones", 2, limits::IK_STEPS));
        for (IkChain::Link& link : chain.links) {
            link.node = read_index(BONE);
            if (file_.get<uint8_t>() == 0) continue;
            const vec3 low = file_.numbers<3>();
            const vec3 high = file_.numbers<3>();
            link.limits = turn_limits(glm::min(low, high), glm::max(low, high));
        }
        return chain;
    }

    Morph read_morph() {
        enum { GROUP, VERTICES, BONES, UVS, MATERIALS = 8, FLIP, IMPULSE };
        Morph morph{read_names()};
        file_.take(1);
        const int kind = file_.get<uint8_t>();
        if (kind > IMPULSE) fail("damaged: morph {} is of no known kind", in_quotes(morph.name));
        morph.flips = kind == FLIP;
        for (size_t left = file_.list("morphs", 5); left > 0; --left) {
            if (kind == GROUP || kind == FLIP) {
                morph.parts.push_back({read_index(MORPH), file_.number()});
            } else if (kind == VERTICES) {
                morph.vertices.push_back({read_vertex_index(), in_metres(file_.numbers<3>()), vec3(0)});
            } else if (kind == BONES) {
                morph.bones.push_back(
                    {read_index(BONE), in_metres(file_.numbers<3>()), rotation_from(file_.numbers<4>())});
            } else if (kind == UVS) {
                morph.uvs.push_back({read_vertex_index(), NONE, file_.numbers<4>()});
            } else if (kind == MATERIALS) {
                morph.tints.push_back(read_tint());
            } else {
                file_.take(kind == IMPULSE ? sizes_[BODY] + 25 : sizes_[VERTEX] + 16);
            }
        }
        return morph;
    }

    Morph::Tint read_tint() {
        Morph::Tint tint{read_index(MATERIAL), file_.get<uint8_t>() != 0, file_.numbers<4>(), {}};
        file_.take(16);  // the highlight
        tint.ambient = file_.numbers<3>();
        file_.take(68);  // the edge and the three textures
        return tint;
    }

    void skip_display_frame() {
        read_names();
        file_.take(1);
        for (size_t left = file_.list("display frames", 2); left > 0; --left)
            read_index(file_.get<uint8_t>() == 0 ? BONE : MORPH);
    }

    ModelSource& source_;
    ByteReader file_;
    Model model_;
    float version_ = 0;
    bool is_utf16_ = true;
    size_t extra_uvs_ = 0;
    std::array<size_t, 6> sizes_{};
    std::vector<std::string> textures_;
};

}  // namespace
}  // namespace ramptoon::mmd

namespace ramptoon {

Asset read_pmx(ModelSource& source) { return mmd::PmxReader(source).read(); }

}  // namespace ramptoon
