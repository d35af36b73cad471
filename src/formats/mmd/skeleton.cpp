#include <algorithm>
#include <functional>

#include "core/text.h"
#include "formats/mmd/conventions.h"

namespace ramptoon::mmd {
namespace {

/// In a name, # stands for the side.
struct StandardBone {
    std::string_view name;
    std::string_view parent;
    vec3 position;            // of the left one, in MMD's units but our axes
    std::string_view role{};  // in a humanoid, without its side
};

const vec3 ALONG_ARM{0.79f, -0.61f, 0};  // it rests at about 38 degrees
const vec3 UPPER_ARM{1.2f, 15.7f, 0};
const vec3 WRIST = UPPER_ARM + 4.9f * ALONG_ARM;
const vec3 ANKLE{0.9f, 1.3f, -0.2f};
const vec3 TOE_TIP{0.9f, 0, 1.7f};

/// A figure of 20 units, in the usual proportions.
const std::vector<StandardBone> BODY{
    {"全ての親", "", {0, 0, 0}},
    {"センター", "全ての親", {0, 8, 0}},
    {"グルーブ", "センター", {0, 8.2f, 0}},
    {"腰", "グルーブ", {0, 11.6f, -0.3f}},
    {"上半身", "腰", {0, 12.8f, 0.3f}, "spine"},
    {"上半身2", "上半身", {0, 14, 0.3f}, "chest"},
    {"首", "上半身2", {0, 16.3f, 0}, "neck"},
    {"頭", "首", {0, 17.1f, 0}, "head"},
    {"両目", "頭", {0, 20.5f, 0.5f}},
    {"#目", "頭", {0.4f, 17.8f, 0.5f}, "Eye"},
    {"#肩P", "上半身2", {0.25f, 15.9f, 0}},
    {"#肩", "#肩P", {0.25f, 15.9f, 0}, "Shoulder"},
    {"#肩C", "#肩", UPPER_ARM},
    {"#腕", "#肩C", UPPER_ARM, "UpperArm"},
    {"#腕捩", "#腕", UPPER_ARM + 1.5f * ALONG_ARM},
    {"#ひじ", "#腕捩", UPPER_ARM + 2.6f * ALONG_ARM, "LowerArm"},
    {"#手捩", "#ひじ", UPPER_ARM + 4.0f * ALONG_ARM},
    {"#手首", "#手捩", WRIST, "Hand"},
    {"#親指０", "#手首", WRIST + vec3(0.1f, -0.2f, 0.2f), "ThumbMetacarpal"},
    {"#親指１", "#親指０", WRIST + vec3(0.3f, -0.45f, 0.45f), "ThumbProximal"},
    {"#親指２", "#親指１", WRIST + vec3(0.5f, -0.65f, 0.6f), "ThumbDistal"},
    {"下半身", "腰", {0, 12.8f, 0.3f}},
    {"腰キャンセル#", "下半身", {0.9f, 10.8f, 0.1f}},
    {"#足", "腰キャンセル#", {0.9f, 10.8f, 0.1f}, "UpperLeg"},
    {"#ひざ", "#足", {0.9f, 6.2f, 0.15f}, "LowerLeg"},
    {"#足首", "#ひざ", ANKLE, "Foot"},
    {"#つま先", "#足首", TOE_TIP},
    {"#足先EX", "#足首", {0.9f, 0.4f, 1}, "Toes"},
    {"#足IK親", "全ての親", {ANKLE.x, 0, ANKLE.z}},
    {"#足ＩＫ", "#足IK親", ANKLE},
    {"#つま先ＩＫ", "#足ＩＫ", TOE_TIP},
};

/// Calls `visit(name, parent, position, role)` for each bone on each side, parents first.
void for_each_standard_bone(
    const std::function<void(const std::string&, const std::string&, vec3, const std::string&)>& visit) {
    auto on_its_sides = [&](const std::string& name, const std::string& parent, vec3 position,
                            const std::string& role) {
        if (name.find('#') == std::string::npos) return visit(name, parent, position, role);
        visit(replace_all(name, "#", "左"), replace_all(parent, "#", "左"), position,
              role.empty() ? "" : "left" + role);
        visit(replace_all(name, "#", "右"), replace_all(parent, "#", "右"), position * vec3(-1, 1, 1),
              role.empty() ? "" : "right" + role);
    };
    for (const auto& [name, parent, position, role] : BODY)
        on_its_sides(std::string(name), std::string(parent), position, std::string(role));
    vec3 knuckle = WRIST + 0.95f * ALONG_ARM + 0.3f * AXIS_Z;
    for (auto [finger, role] :
         {std::pair("#人指", "Index"), {"#中指", "Middle"}, {"#薬指", "Ring"}, {"#小指", "Little"}}) {
        std::string parent = "#手首";
        vec3 position = knuckle;
        for (auto [number, joint] : {std::pair("１", "Proximal"), {"２", "Intermediate"}, {"３", "Distal"}}) {
            const std::string name = std::string(finger) + number;
            on_its_sides(name, std::exchange(parent, name), position, std::string(role) + joint);
            position += 0.35f * ALONG_ARM;
        }
        knuckle -= 0.2f * AXIS_Z;
    }
}

}  // namespace

Humanoid standard_humanoid(const NodeTree& tree) {
    std::map<std::string, int> nodes;
    for (int node = 0; node < std::ssize(tree.nodes); ++node) nodes.emplace(folded(tree.nodes[node].name), node);
    Humanoid humanoid;
    for_each_standard_bone([&](const std::string& name, const std::string&, vec3, const std::string& role) {
        if (auto found = nodes.find(folded(name)); found != nodes.end() && !role.empty())
            humanoid.bones[role] = found->second;
    });
    // The hips must carry the whole body, and MMD's lower body carries only the legs. A waist would not do either,
    // since the legs cancel its turn.
    int hips = humanoid.node("spine");
    for (const char* limb : {"leftUpperLeg", "rightUpperLeg", "leftUpperArm", "rightUpperArm"}) {
        while (hips != NONE && (!is_within(tree, humanoid.node(limb), hips) || tree.nodes[hips].name == "腰"))
            hips = tree.nodes[hips].parent;
    }
    if (hips == NONE) return {};
    humanoid.bones["hips"] = hips;
    return humanoid;
}

void add_standard_skeleton(NodeTree& tree) {
    std::map<std::string, std::pair<int, vec3>> added{{"", {NONE, vec3(0)}}};
    for_each_standard_bone([&](const std::string& name, const std::string& parent, vec3 position, const std::string&) {
        const auto [above, origin] = added.at(parent);
        added[name] = {add_node(tree, name, above, {(position - origin) * MMD_UNIT}), position};
    });
    for (const std::string side : {"左", "右"}) {
        auto node = [&](const std::string& name) { return added.at(replace_all(name, "#", side)).first; };
        tree.drivers.push_back({.node = node("#目"), .source = node("両目"), .turn_share = 1});
        tree.drivers.push_back({.node = node("#肩C"), .source = node("#肩P"), .turn_share = -1});
        tree.drivers.push_back({.node = node("腰キャンセル#"), .source = node("腰"), .turn_share = -1});
        tree.drivers.push_back(
            {.node = node("#足ＩＫ"),
             .ik = IkChain{node("#足首"), {{node("#ひざ"), KNEE_LIMITS}, {node("#足"), {}}}, 40, 2}});
        tree.drivers.push_back(
            {.node = node("#つま先ＩＫ"), .ik = IkChain{node("#つま先"), {{node("#足首"), {}}}, 3, 4}});
    }
    tree.is_mmd = true;
    link_nodes(tree);
    tree.humanoid = standard_humanoid(tree);
}

}  // namespace ramptoon::mmd
