// MMD's files. Everything here is in MMD's own axes and units.
#pragma once

#include <vector>

#include "binary.h"

namespace ramptoon {

/// A PMX 2.1 in UTF-16, with indices of two bytes.
class PmxBuilder {
public:
    struct Material {
        std::string name = "plain";
        vec4 diffuse{1};
        vec3 ambient{0.4f};
        std::string texture{};
        std::string sphere{};
        uint8_t sphere_mode = 0;
        std::string toon{};
        int shared_toon = NONE;
        float edge = 0;
    };

    /// `more` is what its flags ask for after the tail.
    int add_bone(const std::string& name, vec3 position, int parent, uint16_t flags = 0, const Binary& more = {});
    int add_ik(const std::string& name, vec3 position, int effector, const std::vector<int>& links);

    /// A square that faces the front. `weights` is its kind of skinning, and what follows that.
    void add_square(vec3 centre, float half_size, const Binary& weights, const Material& material);
    static Binary on_bone(int bone) { return Binary().add<uint8_t, int16_t>(0, bone); }

    int add_morph(const std::string& name, uint8_t kind, int count, const Binary& offsets);
    int add_ball(int bone, vec3 position, float radius, uint8_t motion);
    void add_joint(int first, int second, vec3 position);

    [[nodiscard]] std::string bytes() const;

private:
    struct List {
        int count = 0;
        Binary data;

        Binary& next() {
            ++count;
            return data;
        }
    };

    int16_t texture_number(const std::string& name);

    List vertices_, corners_, textures_, materials_, bones_, morphs_, bodies_, joints_;
};

/// A figure with MMD's standard bones, leg IK, deform bones beside its legs, a tail of hair that swings, and the morphs
/// for a blink and an "a".
PmxBuilder pmx_dancer();

/// A leg with IK, a morph, and two rigid bodies.
std::string pmd_leg();

class VmdBuilder {
public:
    /// `curve` is the four bytes that pace the way to this key.
    VmdBuilder& bone(const std::string& name, int frame, vec3 move, quat turn = NO_ROTATION,
                     std::array<char, 4> curve = {20, 20, 107, 107});
    VmdBuilder& morph(const std::string& name, int frame, float weight);
    VmdBuilder& camera(int frame, float distance, vec3 centre, vec3 angles, int fov);
    VmdBuilder& light(int frame, vec3 color, vec3 direction);
    VmdBuilder& ik(int frame, const std::string& name, bool is_on);

    [[nodiscard]] std::string bytes() const;

private:
    Binary& next(size_t list);

    std::array<std::pair<int, Binary>, 6> lists_{};
};

}  // namespace ramptoon
