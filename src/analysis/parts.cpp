#include "analysis/parts.h"

#include <algorithm>

#include "core/text.h"

namespace ramptoon {
namespace {

constexpr int PART_BODY = -2;  // skin if the clothes have materials of their own

/// In lower case, and without the words that only happen to hold a part's name, as "chair" holds "hair".
std::string without_false_friends(const std::string& typed) {
    static const std::vector<std::string> FALSE_FRIENDS{
        "brown", "chair", "flash", "splash",  "slash", "surface", "interface", "skinned", "skinning",
        "that",  "what",  "chat",  "shatter", "hatch", "escape",  "landscape", "irish",   "全体"};
    std::string name = lower_case(typed);
    for (const std::string& word : FALSE_FRIENDS) {
        for (size_t at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
            bool spans_two_words = typed[at] == name[at] && typed[at + 1] != name[at + 1];  // as in "StrawHat"
            if (!spans_two_words) name.replace(at, word.size(), word.size(), ' ');
        }
    }
    return name;
}

int part_from_name(const std::string& typed) {
    // The first that the name holds wins.
    static const std::vector<std::pair<int, std::vector<std::string>>> WORDS{
        {PART_CLOTH, {"cloth",    "accessor",  "glasses",  "eyewear", "eyepatch", "hairpin", "hairband",
                      "hairclip", "headphone", "headband", "headset", "helmet",   "ribbon",  "眼鏡",
                      "メガネ",   "めがね",    "髪飾",     "髪留",    "リボン",   "帽"}},
        {PART_BROW,
         {"brow", "lash", "eyeline", "eye_line", "mayu", "matsuge", "matuge", "眉", "まゆ", "マユ", "まつ", "睫",
          "アイライン"}},
        {PART_EYE,
         {"eye", "iris", "pupil", "sclera", "cornea", "hitomi", "sirome", "shirome", "目", "瞳", "眼", "ハイライト",
          "ひとみ", "しろめ"}},
        {PART_HAIR,
         {"hair", "bangs", "fringe", "ponytail", "twintail", "ahoge", "kami", "maegami", "髪", "ヘア", "アホ毛",
          "かみ"}},
        {PART_FACE,
         {"face", "head", "mouth", "teeth", "tongue", "blush", "cheek", "kao", "顔", "頭", "口", "歯", "舌", "頬",
          "表情", "フェイス", "かお", "ほっぺ"}},
        {PART_SKIN, {"skin", "hada", "肌", "素体", "はだ"}},
        {PART_CLOTH,
         {"tops",     "bottoms", "shirt",  "skirt",  "pants",  "trouser",  "dress", "coat",  "jacket", "outfit",
          "costume",  "uniform", "suit",   "shoe",   "boot",   "sock",     "glove", "scarf", "cape",   "hat",
          "hood",     "belt",    "button", "armor",  "armour", "wear",     "fuku",  "服",    "衣",     "靴",
          "スカート", "シャツ",  "ズボン", "パンツ", "手袋",   "ソックス", "ふく"}},
        {PART_BODY, {"body", "体", "ボディ", "からだ"}}};
    const std::string name = without_false_friends(typed);
    for (const auto& [part, words] : WORDS) {
        if (std::ranges::any_of(words, [&](const std::string& word) { return name.find(word) != std::string::npos; }))
            return part;
    }
    return PART_OTHER;
}

/// For a material that is all on the head. `low` and `high` are the corners of its box, as shares of the head's: from
/// the figure's right, from its chin, and from its back.
int part_on_head(vec3 low, vec3 high) {
    const vec3 size = high - low;
    const bool spans_middle = low.x <= 0.45f && high.x >= 0.55f;
    if (!spans_middle) return PART_OTHER;  // an earring or a clip

    const bool covers_crown_and_back = high.y > 0.97f && low.z < 0.15f;
    const bool is_whole_skull = size.y > 0.95f && high.z > 0.97f && std::abs(low.y) < 0.02f;
    if (covers_crown_and_back) return is_whole_skull ? PART_FACE : PART_HAIR;

    const bool is_tall = size.y > 0.4f;
    const bool is_in_front = high.z > 0.75f && low.z > 0.2f;
    if (is_tall) return is_in_front ? PART_FACE : PART_HAIR;

    const bool reaches_back_half = low.z < 0.5f;
    if (reaches_back_half) return PART_OTHER;
    const bool is_narrower_than_eyes = size.x < 0.3f;  // a mouth or a nose
    if (is_narrower_than_eyes) return PART_FACE;
    const bool is_thin = size.y < 0.1f;
    return is_thin ? PART_BROW : PART_EYE;
}

int part_from_spread(const Spread& spread, const Survey& survey) {
    // Shares of its vertices.
    constexpr float NEARLY_WHOLLY = 0.9f;
    constexpr float MOSTLY = 0.5f;
    constexpr float HARDLY = 0.1f;
    if (spread.vertices == 0 || survey.head.empty()) return PART_OTHER;
    if (spread.on_eyes > MOSTLY * spread.vertices) return PART_EYE;
    auto is_this_or_off_head = [&](const Spread& other) { return &other == &spread || other.on_head == 0; };
    if (std::ranges::all_of(survey.materials, is_this_or_off_head)) return PART_OTHER;  // find_segments divides it
    if (spread.on_head >= NEARLY_WHOLLY * spread.vertices)
        return part_on_head(survey.head.share_of(spread.box.low), survey.head.share_of(spread.box.high));

    // Sleeves reach the hands too, but the skin has the fingers.
    bool has_fingers =
        spread.on_hands > 0 && spread.on_hands == std::ranges::max(survey.materials, {}, &Spread::on_hands).on_hands;
    if (has_fingers && spread.on_neck + spread.on_head > 0) return PART_BODY;
    bool is_on_body = spread.on_head < HARDLY * spread.vertices && spread.on_hands < MOSTLY * spread.vertices;
    return is_on_body ? PART_CLOTH : PART_OTHER;
}

/// A tool that merges materials into an atlas names it after any one of them.
bool outgrows(int part, const Spread& spread, const Box& head) {
    constexpr float TALLEST_FEATURE = 0.8f;  // of the head
    bool is_feature = part == PART_EYE || part == PART_BROW;
    if (is_feature && !head.empty() && spread.box.size().y > TALLEST_FEATURE * head.size().y) return true;
    return (is_feature || part == PART_FACE || part == PART_HAIR) && spread.on_hands > 0;
}

}  // namespace

bool PartsByName::make_a_figure() const {
    auto has = [&](int part) { return std::ranges::count(materials, part) + std::ranges::count(nodes, part) > 0; };
    return has(PART_HAIR) && (has(PART_FACE) || has(PART_EYE) || has(PART_SKIN));
}

PartsByName guess_parts_by_name(const Asset& asset) {
    PartsByName named;
    for (const AuthoredMaterial& material : asset.materials) named.materials.push_back(part_from_name(material.name));
    named.is_named_by_node.resize(asset.materials.size());
    for (const Node& node : asset.nodes) {
        int& part = named.nodes.emplace_back(PART_OTHER);
        if (node.mesh == NONE) continue;
        const Mesh& mesh = asset.meshes[node.mesh];
        if (mesh.submeshes.size() != 1) continue;  // a mesh called "Face" also holds the eyes and brows
        part = part_from_name(node.name + " " + mesh.name);
        if (part != PART_OTHER) named.is_named_by_node[mesh.submeshes[0].material] = true;
    }
    return named;
}

Survey survey_vertices(const Asset& asset, const Character& character) {
    const Humanoid& humanoid = character.humanoid;
    const int head_bone = humanoid.node("head");
    const int neck_bone = humanoid.node("neck");
    std::vector<bool> head = subtrees(asset, {head_bone});
    std::vector<bool> eyes = subtrees(asset, {humanoid.node("leftEye"), humanoid.node("rightEye")});
    std::vector<bool> hands = subtrees(asset, {humanoid.node("leftHand"), humanoid.node("rightHand")});
    Survey survey;
    survey.materials.resize(asset.materials.size());
    for_each_vertex(asset, rest_pose(asset, character.facing_root(asset)), [&](const PlacedVertex& vertex) {
        Spread& spread = survey.materials[vertex.material];
        spread.vertices += 1;
        spread.on_head += head[vertex.bone] ? 1 : 0;
        spread.on_eyes += eyes[vertex.bone] ? 1 : 0;
        spread.on_hands += hands[vertex.bone] ? 1 : 0;
        spread.on_neck += vertex.bone == neck_bone ? 1 : 0;
        spread.box.add(vertex.position);
        if (vertex.bone == head_bone) survey.head.add(vertex.position);
    });
    for (const Spread& spread : survey.materials) survey.whole.add(spread.box);
    return survey;
}

void settle_parts(PartsByName named, const Survey& survey, Character& character) {
    std::vector<int>& materials = named.materials;
    for (size_t i = 0; i < materials.size() && character.humanoid.node("head") != NONE; ++i) {
        if (outgrows(materials[i], survey.materials[i], survey.head)) materials[i] = PART_OTHER;
        if (materials[i] == PART_OTHER && !named.is_named_by_node[i])
            materials[i] = part_from_spread(survey.materials[i], survey);
    }
    // A body whose hair and clothes have no materials of their own holds them too.
    bool is_bare = std::ranges::count(materials, PART_CLOTH) > 0 && std::ranges::count(materials, PART_HAIR) > 0;
    std::ranges::replace(materials, PART_BODY, is_bare ? PART_SKIN : PART_OTHER);
    std::ranges::replace(named.nodes, PART_BODY, is_bare ? PART_SKIN : PART_OTHER);
    character.material_parts = std::move(materials);
    character.node_parts = std::move(named.nodes);
}

}  // namespace ramptoon
