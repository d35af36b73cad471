// Finds a humanoid by the names that VRoid, Mixamo, Rigify, Unreal, 3ds Max, Daz, MMD and motion capture give to bones.
#include "analysis/humanoid.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/text.h"

namespace ramptoon {
namespace {

constexpr std::array FINGERS{"Thumb", "Index", "Middle", "Ring", "Little"};

std::array<const char*, 3> joints_of(const std::string& finger) {
    if (finger == "Thumb") return {"Metacarpal", "Proximal", "Distal"};
    return {"Proximal", "Intermediate", "Distal"};
}

/// VRM's 55 bones.
std::vector<std::string> humanoid_bones() {
    std::vector<std::string> bones{"hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};
    for (const std::string side : {"left", "right"}) {
        for (const char* bone :
             {"Eye", "UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand"})
            bones.push_back(side + bone);
        for (const std::string finger : FINGERS) {
            for (const char* joint : joints_of(finger)) bones.push_back(side + finger + joint);
        }
    }
    return bones;
}

/// Splits at signs, digits and capitals: "mixamorig:LeftUpLeg_012" gives mixamorig, left, up, leg.
std::vector<std::string> words_of(std::string name) {
    for (auto [japanese, english] : std::initializer_list<std::pair<const char*, const char*>>{
             {"左", " left "},     {"右", " right "},      {"捩", " twist "},      {"ＩＫ", " ik "},
             {"下半身", " hips "}, {"手首", " hand "},     {"足首", " foot "},     {"つま先", " toes "},
             {"先", " end "},      {"首", " neck "},       {"頭", " head "},       {"肩", " shoulder "},
             {"腕", " upperarm "}, {"ひじ", " lowerarm "}, {"ひざ", " lowerleg "}, {"足", " upperleg "},
             {"目", " eye "},      {"親指", " thumb "},    {"人指", " index "},    {"中指", " middle "},
             {"薬指", " ring "},   {"小指", " little "}}) {
        name = replace_all(name, japanese, english);
    }
    auto is_upper = [&](size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
    auto is_lower = [&](size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    std::vector<std::string> words;
    for (size_t i = 0; i < name.size(); ++i) {
        if (!is_upper(i) && !is_lower(i)) continue;
        bool goes_on =
            i > 0 && (is_lower(i) ? is_upper(i - 1) || is_lower(i - 1) : is_upper(i - 1) && !is_lower(i + 1));
        if (!goes_on) words.emplace_back();
        words.back() += lower_case(name.substr(i, 1));
    }
    return words;
}

/// The side and the kind of bone, as in "leftUpperArm" or "leftIndex"; empty for anything else.
std::string bone_kind(const std::string& name) {
    static const std::set<std::string> HELPERS{"ik",     "twist",    "roll",    "end",   "nub",    "top",   "tip",
                                               "pole",   "target",   "control", "ctrl",  "mch",    "org",   "sec",
                                               "slot",   "handslot", "hair",    "skirt", "sleeve", "tweak", "fk",
                                               "socket", "aim",      "share",   "palm"};
    // The first that the name holds wins.
    static const std::vector<std::pair<std::string, std::vector<std::string>>> KINDS{
        {"Thumb", {"thumb"}},
        {"Index", {"index"}},
        {"Middle", {"middle", "mid"}},
        {"Ring", {"ring"}},
        {"Little", {"little", "pinky", "pinkie"}},
        {"Toes", {"toe", "toes", "ball"}},
        {"Foot", {"foot", "ankle"}},
        {"Hand", {"hand", "wrist"}},
        {"Eye", {"eye"}},
        {"LowerArm", {"lowerarm", "lowarm", "forearm", "elbow", "radius"}},
        {"UpperArm", {"upperarm", "uparm", "shldr", "humerus"}},
        {"Shoulder", {"shoulder", "clavicle", "collar"}},
        {"LowerLeg", {"lowerleg", "lowleg", "calf", "shin", "knee", "tibia"}},
        {"UpperLeg", {"upperleg", "upleg", "thigh", "femur"}},
        {"Arm", {"arm"}},
        {"Leg", {"leg"}},
        {"Hip", {"hip"}},
        {"head", {"head"}},
        {"neck", {"neck"}},
        {"jaw", {"jaw"}},
        {"hips", {"hips", "hip", "pelvis"}}};
    std::vector<std::string> words = words_of(name);
    for (const std::string side : {"left", "right", "l", "r"}) {  // as in "lfemur", which has no capital to part it at
        if (words.size() != 1 || !words[0].starts_with(side)) continue;
        const std::string rest = words[0].substr(side.size());
        if (std::ranges::any_of(KINDS, [&](const auto& kind) { return std::ranges::count(kind.second, rest) > 0; }))
            words = {side, rest};
    }
    std::set<std::string> held(words.begin(), words.end());
    for (size_t i = 0; i + 1 < words.size(); ++i) held.insert(words[i] + words[i + 1]);
    if (std::ranges::any_of(words, [](const std::string& word) { return HELPERS.contains(word); })) return "";
    if (held.contains("metacarpal") && !held.contains("thumb")) return "";
    std::string side = held.contains("left") || held.contains("l")    ? "left"
                       : held.contains("right") || held.contains("r") ? "right"
                                                                      : "";
    for (const auto& [kind, names] : KINDS) {
        bool sided = std::isupper(kind[0]) != 0;
        if (sided != side.empty() && std::ranges::any_of(names, [&](const std::string& n) { return held.contains(n); }))
            return side + kind;
    }
    return "";
}

class HumanoidFinder {
public:
    explicit HumanoidFinder(const NodeTree& tree) : tree_(tree) {
        // Joints are preferred to the meshes and groups that often share their names.
        bool has_joints = std::ranges::any_of(tree.nodes, &Node::is_joint);
        for (bool joints : {true, false}) {
            for (int index : tree.order) {
                const Node& node = tree.nodes[index];
                bool may_be_bone = node.is_joint || node.mesh == NONE || !has_joints;
                if (node.is_joint == joints && may_be_bone) candidates_[bone_kind(node.name)].push_back(index);
            }
        }
    }

    Humanoid find() {
        for (const std::string side : {"left", "right"}) {
            find_limb(side, "Arm", "Hand");
            find_limb(side, "Leg", "Foot");
            // A rig for IK hangs the feet from its root.
            if (node(side + "LowerLeg") != NONE) take(side + "Foot", first(side + "Foot"));
            take(side + "Toes", under(side + "Toes", node(side + "Foot")));
            for (int shoulder : candidates_[side + "Shoulder"]) {
                if (shoulder != node(side + "UpperArm") && is_within(tree_, node(side + "UpperArm"), shoulder))
                    take(side + "Shoulder", shoulder);
            }
            for (const std::string finger : FINGERS) {
                int joint = node(side + "Hand");
                for (const char* name : joints_of(finger)) {
                    joint = under(side + finger, joint);
                    take(side + finger + name, joint);
                }
            }
        }
        find_trunk();
        for (const char* bone : {"leftEye", "rightEye", "jaw"}) take(bone, under(bone, node("head")));
        return found_;
    }

private:
    [[nodiscard]] int node(const std::string& bone) const { return found_.node(bone); }

    void take(const std::string& bone, int node) {
        if (node != NONE) found_.bones.emplace(bone, node);
    }

    int first(const std::string& kind) { return candidates_[kind].empty() ? NONE : candidates_[kind].front(); }

    int under(const std::string& kind, int ancestor) {
        auto found = std::ranges::find_if(candidates_[kind], [&](int n) {
            return n != ancestor && ancestor != NONE && is_within(tree_, n, ancestor);
        });
        return found == candidates_[kind].end() ? NONE : *found;
    }

    /// The nearest of that kind among a node's ancestors.
    int last_above(const std::string& kind, int node) {
        while (node != NONE && std::ranges::count(candidates_[kind], node) == 0) node = tree_.nodes[node].parent;
        return node;
    }

    /// A bare "arm" or "leg" stands for whichever part of the limb has no name of its own. Motion capture often names
    /// joints and not bones, and then the limb starts at the "shoulder" or the "hip".
    void find_limb(const std::string& side, const std::string& limb, const std::string& end) {
        int above = NONE;
        for (const std::string& bone : {side + "Upper" + limb, side + "Lower" + limb, side + end}) {
            int found = NONE;
            for (const std::string& kind : {bone, side + limb}) {
                if (found == NONE) found = above == NONE ? first(kind) : under(kind, above);
            }
            if (found == NONE && above == NONE)
                found = last_above(side + (limb == "Arm" ? "Shoulder" : "Hip"), first(side + "Lower" + limb));
            if (found == NONE) return;
            take(bone, above = found);
        }
    }

    /// The spine is named in too many ways, so it is read from the hierarchy.
    void find_trunk() {
        int arms = common_ancestor(tree_, node("leftUpperArm"), node("rightUpperArm"));
        take("neck", first("neck"));
        take("head", first("head") != NONE ? first("head") : under("neck", node("neck")));
        take("hips", common_ancestor(tree_, common_ancestor(tree_, node("leftUpperLeg"), node("rightUpperLeg")), arms));
        std::vector<int> spine;
        for (int n = arms; n != NONE && n != node("hips"); n = tree_.nodes[n].parent) {
            if (n != node("neck")) spine.insert(spine.begin(), n);
        }
        // Rigify's neck and head are just more of the spine.
        if (std::vector<int> above = spine_above(arms); node("head") == NONE && above.size() >= 2) {
            take("neck", above.front());
            take("head", above.back());
        }
        if (!spine.empty()) take("spine", spine.front());
        if (spine.size() > 1) take("chest", spine[spine.size() / 2]);
        if (spine.size() > 2) take("upperChest", spine.back());
    }

    [[nodiscard]] std::vector<int> spine_above(int node) const {
        std::vector<int> chain;
        while (node != NONE) {
            const std::vector<int>& children = tree_.nodes[node].children;
            auto next = std::ranges::find_if(children, [&](int child) {
                return lower_case(tree_.nodes[child].name).find("spine") != std::string::npos;
            });
            node = next == children.end() ? NONE : chain.emplace_back(*next);
        }
        return chain;
    }

    const NodeTree& tree_;
    std::map<std::string, std::vector<int>> candidates_;  // by kind, the best first
    Humanoid found_;
};

/// Four-legged animals have the same names.
bool stands_upright(const NodeTree& tree, const Humanoid& humanoid) {
    Pose pose = rest_pose(tree, tree.root);
    vec3 rise(0);
    for (const std::string side : {"left", "right"}) {
        if (humanoid.node(side + "UpperArm") == NONE || humanoid.node(side + "UpperLeg") == NONE) return false;
        rise += pose.position(humanoid.node(side + "UpperArm")) - pose.position(humanoid.node(side + "UpperLeg"));
    }
    constexpr float UPRIGHT_COSINE = 0.6f;  // the back leans less than 53 degrees
    return unit_or(rise, vec3(0)).y > UPRIGHT_COSINE;
}

}  // namespace

Humanoid bones_by_name(const NodeTree& tree) { return HumanoidFinder(tree).find(); }

std::vector<int> twins_of_bone(const NodeTree& tree, const Pose& pose, int bone) {
    std::vector<int> twins{bone};
    const std::string& name = tree.nodes[bone].name;
    const vec3 place = pose.position(bone);
    const float rounding = 1e-4f * (1 + glm::length(place));
    for (int n = 0; n < std::ssize(tree.nodes) && !name.empty(); ++n) {
        if (!(glm::distance(pose.position(n), place) < rounding) || is_within(tree, n, bone) ||
            is_within(tree, bone, n))
            continue;
        if (tree.nodes[n].name == name ||
            (tree.nodes[n].is_joint && !bone_kind(name).empty() && bone_kind(tree.nodes[n].name) == bone_kind(name)))
            twins.push_back(n);
    }
    return twins;
}

Humanoid find_humanoid(const NodeTree& tree) {
    if (!tree.humanoid.bones.empty()) return tree.humanoid;
    Humanoid found = bones_by_name(tree);
    return stands_upright(tree, found) ? found : Humanoid{};
}

void name_bones(const NodeTree& tree, const BoneNames& chosen, Humanoid& humanoid) {
    if (chosen.empty()) return;
    const std::vector<std::string> bones = humanoid_bones();
    std::vector<std::string> nodes;
    for (const Node& node : tree.nodes) nodes.push_back(node.name);
    for (const auto& [typed, name] : chosen) {
        std::string plain = replace_all(plain_name(typed), "_", "");
        auto bone = std::ranges::find(bones, plain, lower_case);
        if (bone == bones.end()) fail("bones: unknown bone \"{}\"{}", typed, suggestion(typed, bones));
        humanoid.bones.erase(*bone);
        if (name.empty()) continue;
        auto node = std::ranges::find(nodes, name);
        if (node == nodes.end()) fail("bones: {} has no node \"{}\"{}", tree.name, name, suggestion(name, nodes));
        humanoid.bones[*bone] = static_cast<int>(node - nodes.begin());
    }
}

}  // namespace ramptoon
