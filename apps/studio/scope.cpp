#include "scope.h"

namespace studio {
namespace {

using ramptoon::KeyPath;
using ramptoon::LookText;
using ramptoon::Table;
using ramptoon::Values;

/// A glob that selects the same, for a second rule where a later one in the user's file overrules the first.
std::string respelt(const std::string& name) {
    if (name == "*") return "**";
    auto letter = std::ranges::find_if(name, [](unsigned char c) { return c < 128 && std::isalnum(c) != 0; });
    size_t at = letter - name.begin();
    return letter == name.end() ? name + "*" : name.substr(0, at) + "[" + *letter + "]" + name.substr(at + 1);
}

std::vector<Values> among(const std::vector<ramptoon::MaterialValues>& materials, const QStringList& names) {
    std::vector<Values> values;
    for (const ramptoon::MaterialValues& material : materials) {
        if (names.empty() || names.contains(qt(material.name))) values.push_back(material.values);
    }
    return values;
}

}  // namespace

std::vector<KeyPath> Scope::paths(std::string_view key) const {
    std::string name(key);
    if (table_ == Table::Light) return {{"lights", session_.selected_light().toStdString(), name}};
    if (table_ == Table::Model) return {{"models", "*", name}};
    if (table_ != Table::Material)
        return {{table_ == Table::Camera ? "camera" : table_ == Table::Scene ? "scene" : "output", name}};
    QStringList patterns = session_.selected_materials();
    if (patterns.empty()) {
        patterns << "*";
        for (const ramptoon::MaterialValues& material : session_.materials()) patterns << qt(material.name);
    }
    std::vector<KeyPath> all;
    for (const QString& pattern : patterns)
        all.insert(all.end(),
                   {{"materials", pattern.toStdString(), name}, {"materials", respelt(pattern.toStdString()), name}});
    return all;
}

std::vector<Values> Scope::values_under(const ramptoon::Look& look) const {
    if (table_ == Table::Light) {
        for (const ramptoon::NamedValues& light : ramptoon::lights_of(look)) {
            if (qt(light.name) == session_.selected_light()) return {light.values};
        }
        return {};
    }
    return {ramptoon::values_of(look, table_)};
}

std::vector<Values> Scope::values() const {
    return table_ == Table::Material ? among(session_.materials(), session_.selected_materials())
                                     : values_under(session_.look());
}

bool Scope::overrides(std::string_view key) const {
    return std::ranges::any_of(paths(key), [&](const KeyPath& path) { return session_.text().has(path); });
}

std::string Scope::written(std::string_view key) const {
    for (const KeyPath& path : paths(key)) {
        if (session_.text().has(path)) return session_.text().value(path);
    }
    return "";
}

LookText Scope::without(LookText text, std::string_view key) const {
    for (const KeyPath& path : paths(key)) text = text.without(path);
    return text;
}

LookText Scope::with(LookText text, std::string_view key, const std::string& value) const {
    const QStringList& selected = session_.selected_materials();
    std::vector<KeyPath> all = paths(key);
    if (table_ != Table::Material) {
        LookText changed = text.with(all[0], value);
        LookText bare = without(text, key);
        return values_under(session_.parse(changed)) == values_under(session_.parse(bare)) ? bare : changed;
    }
    if (!session_.stage()) return text;
    auto materials_under = [&](const LookText& trial) {
        return ramptoon::materials_of(*session_.stage(), session_.parse(trial));
    };
    auto inherited = materials_under(without(text, key));
    auto wanted = materials_under(without(text, key).with({"materials", "?*", std::string(key)}, value));
    auto differs = [&](const auto& materials, size_t place) {
        QStringList names = selected.empty() ? selected : QStringList{selected[static_cast<qsizetype>(place / 2)]};
        return place < 2 * std::max<size_t>(selected.size(), 1) && among(materials, names) != among(wanted, names);
    };
    for (size_t i = 0; i < all.size(); i += 2)
        text = (differs(inherited, i) ? text.with(all[i], value) : text.without(all[i])).without(all[i + 1]);
    auto reached = materials_under(text);
    for (size_t i = 0; i < all.size(); i += 2)
        text = differs(reached, i) ? text.without(all[i]).with(all[i + 1], value) : text;
    return text;
}

void Scope::set(std::string_view key, const std::string& value) const {
    session_.edit(title_of(key), [&](const LookText& text) { return with(text, key, value); });
}

void Scope::reset(std::string_view key) const {
    session_.edit("Reset " + title_of(key).toLower(), [&](const LookText& text) { return without(text, key); });
}

}  // namespace studio
