#include "animation/expression_names.h"

#include <algorithm>

#include "core/text.h"

namespace ramptoon {
namespace {

using Synonyms = std::vector<std::string>;

/// Any of a row stands for any other, and the first that a model has is taken.
const std::vector<Synonyms> SAME{
    {"aa", "あ", "Fcl_MTH_A", "MTH_A", "viseme_aa", "vrc.v_aa", "jawOpen", "あ2", "ワ"},
    {"ih", "い", "Fcl_MTH_I", "MTH_I", "viseme_I", "vrc.v_ih"},
    {"ou", "う", "Fcl_MTH_U", "MTH_U", "viseme_U", "vrc.v_ou"},
    {"ee", "え", "Fcl_MTH_E", "MTH_E", "viseme_E", "vrc.v_e"},
    {"oh", "お", "Fcl_MTH_O", "MTH_O", "viseme_O", "vrc.v_oh"},
    {"blink", "まばたき", "Fcl_EYE_Close", "EYE_DEF_C", "eyesClosed", "笑い", "なごみ", "はぅ"},
    {"blinkLeft", "ウィンク2", "ウィンク", "ウインク", "Fcl_EYE_Close_L", "eyeBlinkLeft"},
    {"blinkRight", "ウィンク2右", "ウィンク右", "ウインク右", "Fcl_EYE_Close_R", "eyeBlinkRight"},
};

/// MMD has only parts of these, such as a brow. The whole may stand for the part, but not the part for the whole.
const std::vector<Synonyms> MOODS{{"happy", "Fcl_ALL_Joy", "笑い"},
                                  {"angry", "Fcl_ALL_Angry", "怒り"},
                                  {"sad", "Fcl_ALL_Sorrow", "困る"},
                                  {"surprised", "Fcl_ALL_Surprised", "びっくり"}};

bool shows(const Expression& expression) {
    return expression.morphs.size() + expression.colors.size() + expression.uvs.size() + expression.bones.size() > 0;
}

}  // namespace

std::string expression_like(const Asset& asset, const std::string& name, bool is_prefix) {
    auto first_where = [&](const auto& matches) {
        auto found = std::ranges::find_if(asset.rig.expressions,
                                          [&](const Expression& e) { return shows(e) && matches(e.name); });
        return found == asset.rig.expressions.end() ? "" : found->name;
    };
    std::string own =
        first_where([&](const std::string& other) { return is_prefix ? other.starts_with(name) : other == name; });
    if (!own.empty()) return own;

    const std::string wanted = folded(name);
    auto row = std::ranges::find_if(
        SAME, [&](const Synonyms& names) { return std::ranges::count(names, wanted, folded) > 0; });
    auto mood = std::ranges::find(MOODS, wanted, [](const Synonyms& names) { return names.front(); });
    for (const std::string& synonym : row != SAME.end() ? *row : mood != MOODS.end() ? *mood : Synonyms()) {
        const std::string ending = folded(synonym);
        // VRoid puts its mesh's name first.
        own = first_where([&](const std::string& other) {
            return folded(other) == ending || (ending.starts_with("fcl_") && folded(other).ends_with(ending));
        });
        if (!own.empty()) break;
    }
    return own;
}

}  // namespace ramptoon
