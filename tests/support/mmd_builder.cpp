#include "mmd_builder.h"

namespace ramptoon {
namespace {

std::string shift_jis(const std::string& text) { return in_encoding("CP932", text); }

std::string pmx_text(const std::string& text) {
    const std::string encoded = in_encoding("UTF-16LE", text);
    return Binary().add<uint32_t>(encoded.size()).text(encoded).bytes;
}

std::string pmx_names(const std::string& name) { return pmx_text(name) + pmx_text(""); }

/// All that follows the bone in either format.
Binary ball_body(vec3 position, float radius, uint8_t motion) {
    return Binary().add(uint8_t{0}, uint16_t{0xffff}, uint8_t{0}, vec3(radius), position, vec3(0), 1.0f, 0.9f, 0.9f,
                        0.0f, 0.5f, motion);
}

Binary ball_joint(vec3 position) {
    return Binary().add(position, vec3(0), vec3(0), vec3(0), vec3(1), vec3(-1), vec3(0), vec3(0));
}

}  // namespace

int PmxBuilder::add_bone(const std::string& name, vec3 position, int parent, uint16_t flags, const Binary& more) {
    bones_.next().text(pmx_names(name)).add(position, static_cast<int16_t>(parent), 0, flags, vec3(0)).text(more.bytes);
    return bones_.count - 1;
}

int PmxBuilder::add_ik(const std::string& name, vec3 position, int effector, const std::vector<int>& links) {
    Binary chain;
    chain.add<int16_t, int, float, int>(effector, 40, 2, links.size());
    for (int link : links) {
        const bool is_knee = links.size() == 2 && link == links[0];
        chain.add<int16_t, bool>(link, is_knee);
        if (is_knee) chain.add(vec3(-3.14f, 0, 0), vec3(-0.01f, 0, 0));
    }
    return add_bone(name, position, NONE, 0x20, chain);
}

int16_t PmxBuilder::texture_number(const std::string& name) {
    if (name.empty()) return NONE;
    textures_.next().text(pmx_text(name));
    return static_cast<int16_t>(textures_.count - 1);
}

void PmxBuilder::add_square(vec3 centre, float half_size, const Binary& weights, const Material& material) {
    for (int corner : {0, 1, 2, 0, 2, 3}) corners_.next().add<uint16_t>(vertices_.count + corner);
    for (vec2 uv : {vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 1)})
        vertices_.next()
            .add(centre + vec3(2 * uv.x - 1, 1 - 2 * uv.y, 0) * half_size, -AXIS_Z, uv)
            .text(weights.bytes)
            .add(1.0f);
    Binary& data = materials_.next().text(pmx_names(material.name));
    data.add(material.diffuse, vec3(0), 5.0f, material.ambient, static_cast<uint8_t>(material.edge > 0 ? 0x10 : 0),
             vec4(1, 0, 0, 1), material.edge);
    data.add(texture_number(material.texture))
        .add(texture_number(material.sphere), material.sphere_mode, material.shared_toon != NONE);
    (material.shared_toon != NONE ? data.add<uint8_t>(material.shared_toon) : data.add(texture_number(material.toon)))
        .text(pmx_text(""))
        .add(6);
}

int PmxBuilder::add_morph(const std::string& name, uint8_t kind, int count, const Binary& offsets) {
    morphs_.next().text(pmx_names(name)).add(uint8_t{4}, kind, count).text(offsets.bytes);
    return morphs_.count - 1;
}

int PmxBuilder::add_ball(int bone, vec3 position, float radius, uint8_t motion) {
    bodies_.next().text(pmx_names("ball")).add<int16_t>(bone).text(ball_body(position, radius, motion).bytes);
    return bodies_.count - 1;
}

void PmxBuilder::add_joint(int first, int second, vec3 position) {
    joints_.next()
        .text(pmx_names("joint"))
        .add<uint8_t, int16_t, int16_t>(0, first, second)
        .text(ball_joint(position).bytes);
}

std::string PmxBuilder::bytes() const {
    Binary file;
    file.text("PMX ")
        .add(2.1f)
        .text(std::string("\x08\0\0\2\2\2\2\2\2", 9))
        .text(pmx_names("試験") + pmx_names("Free to use"));
    for (const List& list : {vertices_, corners_, textures_, materials_, bones_, morphs_, List(), bodies_, joints_})
        file.add(list.count).text(list.data.bytes);
    return file.bytes;
}

PmxBuilder pmx_dancer() {
    PmxBuilder pmx;
    const int centre = pmx.add_bone("センター", {0, 8, 0}, NONE);
    const int upper = pmx.add_bone("上半身", {0, 12, 0}, centre);
    const int head = pmx.add_bone("頭", {0, 17, 0}, pmx.add_bone("首", {0, 16, 0}, upper));
    const int lower = pmx.add_bone("下半身", {0, 12, 0}, centre);
    pmx.add_square({0, 18, 0}, 1, PmxBuilder::on_bone(head), {.name = "顔", .shared_toon = 1, .edge = 1});
    for (const auto& [side, x] : {std::pair<std::string, float>("左", 1), {"右", -1}}) {
        pmx.add_bone(side + "手首", {5 * x, 12, 0},
                     pmx.add_bone(side + "ひじ", {3 * x, 13.5, 0}, pmx.add_bone(side + "腕", {x, 15, 0}, upper)));
        std::vector<int> leg{lower};
        int deform = lower;
        for (const auto& [name, height] : {std::pair<std::string, float>("足", 11), {"ひざ", 6}, {"足首", 1}}) {
            leg.push_back(pmx.add_bone(side + name, {x, height, 0}, leg.back()));
        }
        pmx.add_ik(side + "足ＩＫ", {x, 1, 0}, leg[3], {leg[2], leg[1]});
        for (size_t i = 1;
             const auto& [name, height] : {std::pair<std::string, float>("足D", 11), {"ひざD", 6}, {"足首D", 1}})
            deform =
                pmx.add_bone(side + name, {x, height, 0}, deform, 0x100, Binary().add<int16_t, float>(leg[i++], 1));
        pmx.add_square({x, 0.5, 0}, 0.5, PmxBuilder::on_bone(deform), {.name = side + "靴"});
    }
    const int hair = pmx.add_bone("髪", {0, 18, 1.5}, head);
    pmx.add_bone("髪先", {0, 18, 5.5}, hair);
    const int skull = pmx.add_ball(head, {0, 18, 0}, 1, 0);
    pmx.add_joint(skull, pmx.add_ball(hair, {0, 18, 3.5}, 0.5, 1), {0, 18, 1.5});
    pmx.add_morph("まばたき", 1, 1, Binary().add(uint16_t{0}, vec3(0, -1, 0)));
    pmx.add_morph("あ", 1, 1, Binary().add(uint16_t{2}, vec3(0, -1, 0)));
    return pmx;
}

std::string pmd_leg() {
    Binary file;
    file.text("Pmd").add(1.0f).text(shift_jis("脚"), 20).text("", 256).add(3);
    for (vec3 corner : {vec3(0, 11, 0), vec3(2, 1, 0), vec3(0, 1, 0)})
        file.add(corner, -AXIS_Z, vec2(0), static_cast<uint16_t>(corner.y > 5 ? 0 : 2), uint16_t{0}, uint8_t{100},
                 uint8_t{0});
    file.add(3, uint16_t{0}, uint16_t{1}, uint16_t{2});
    file.add(1, vec4(1), 5.0f, vec3(0.1f), vec3(0.4f), uint8_t{0}, uint8_t{1}, 3)
        .text("skin.png*shine.spa", 20)
        .add(uint16_t{4});
    for (int16_t i = 0; const auto& [name, height] :
                        {std::pair("左足", 11.0f), {"左ひざ", 6.0f}, {"左足首", 1.0f}, {"左足ＩＫ", 1.0f}}) {
        file.text(shift_jis(name), 20)
            .add(static_cast<int16_t>(i == 3 ? NONE : i - 1), int16_t{0}, uint8_t{0}, int16_t{0}, vec3(0, height, 0));
        ++i;
    }
    file.add<uint16_t, uint16_t, uint16_t, uint8_t, uint16_t, float, uint16_t, uint16_t>(1, 3, 2, 2, 40, 0.5f, 1, 0);
    file.add(uint16_t{2})
        .text("base", 20)
        .add(1, uint8_t{0}, 1, vec3(2, 1, 0))
        .text(shift_jis("あ"), 20)
        .add(1, uint8_t{3}, 0, vec3(3, 0, 0));
    file.add(uint8_t{0}, uint8_t{0}, 0, uint8_t{0});
    for (int i = 0; i < 10; ++i) file.text("toon01.bmp", 100);
    file.add(2)
        .text("", 20)
        .add(int16_t{0})
        .text(ball_body(vec3(0), 1, 0).bytes)
        .text("", 20)
        .add(int16_t{NONE})
        .text(ball_body({3, 0, 0}, 1, 1).bytes);
    return file.add(1).text("", 20).add(0, 1).text(ball_joint({0, 11, 0}).bytes).bytes;
}

Binary& VmdBuilder::next(size_t list) {
    ++lists_.at(list).first;
    return lists_.at(list).second;
}

VmdBuilder& VmdBuilder::bone(const std::string& name, int frame, vec3 move, quat turn, std::array<char, 4> curve) {
    Binary& key = next(0).text(shift_jis(name), 15).add(frame, move, vec4(turn.x, turn.y, turn.z, turn.w));
    for (size_t i = 0; i < 64; ++i) key.add(curve.at(i / 4 % 4));
    return *this;
}

VmdBuilder& VmdBuilder::morph(const std::string& name, int frame, float weight) {
    next(1).text(shift_jis(name), 15).add(frame, weight);
    return *this;
}

VmdBuilder& VmdBuilder::camera(int frame, float distance, vec3 centre, vec3 angles, int fov) {
    Binary& key = next(2).add(frame, distance, centre, angles);
    for (int i = 0; i < 6; ++i) key.add<char, char, char, char>(20, 107, 20, 107);
    key.add(fov, uint8_t{0});
    return *this;
}

VmdBuilder& VmdBuilder::light(int frame, vec3 color, vec3 direction) {
    next(3).add(frame, color, direction);
    return *this;
}

VmdBuilder& VmdBuilder::ik(int frame, const std::string& name, bool is_on) {
    next(5).add(frame, true, 1).text(shift_jis(name), 20).add(is_on);
    return *this;
}

std::string VmdBuilder::bytes() const {
    Binary file;
    file.text("Vocaloid Motion Data 0002", 30).text("", 20);
    for (const auto& [count, keys] : lists_) file.add(count).text(keys.bytes);
    return file.bytes;
}

}  // namespace ramptoon
