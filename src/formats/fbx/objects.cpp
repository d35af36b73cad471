#include "formats/fbx/objects.h"

#include <algorithm>

#include "core/text.h"

namespace ramptoon::fbx {
namespace {

constexpr size_t VALUE = 4;  // the field at which a property's value starts

Document parse(ModelSource& source) {
    Document document =
        as_text(source.bytes).starts_with("Kaydara FBX Binary") ? parse_binary(source) : parse_text(source);
    if (document.version > 0 && document.version < 7000) {
        fail(ErrorKind::Unsupported,
             "FBX files from before 2011 (version {}) are not supported; export it again as a newer FBX",
             document.version);
    }
    if (!document.root["Objects"] || !document.root["Connections"])
        fail("truncated or damaged: it has no {}", document.root["Objects"] ? "Connections" : "Objects");
    return document;
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
    for (const Record& property : owner["Properties70"].children) own_[property.text()] = &property;
}

const Record* Properties::find(std::string_view name) const {
    auto found = own_.find(name);
    if (found != own_.end() && found->second->fields.size() > VALUE) return found->second;
    return defaults_ ? defaults_->find(name) : nullptr;
}

double Properties::number(std::string_view name, double fallback) const {
    const Record* property = find(name);
    return property ? property->number(VALUE) : fallback;
}

int64_t Properties::integer(std::string_view name, int64_t fallback) const {
    const Record* property = find(name);
    return property ? property->integer(VALUE) : fallback;
}

dvec3 Properties::vector(std::string_view name, dvec3 fallback) const {
    const Record* property = find(name);
    if (!property) return fallback;
    const bool is_scalar = property->text(1) == "double" || property->text(1) == "Number";  // Mixamo pads those
    if (is_scalar || property->fields.size() < VALUE + 3) return dvec3(property->number(VALUE));
    return {property->number(VALUE), property->number(VALUE + 1), property->number(VALUE + 2)};
}

std::string_view Properties::text(std::string_view name) const {
    const Record* property = find(name);
    return property ? property->text(VALUE) : "";
}

std::vector<const Object*> Object::sources_that_are(std::string_view type, std::string_view of_kind) const {
    std::vector<const Object*> found;
    for (const auto& [object, property] : sources) {
        if (property.empty() && object->is(type, of_kind)) found.push_back(object);
    }
    return found;
}

const Object* Object::first_source(std::string_view type, std::string_view of_kind) const {
    auto found = std::ranges::find_if(
        sources, [&](const Connection& c) { return c.property.empty() && c.object->is(type, of_kind); });
    return found == sources.end() ? nullptr : found->object;
}

Scene::Scene(ModelSource& source)
    : source_(source), document_(parse(source)), settings_(document_.root["GlobalSettings"], nullptr) {
    for (const Record& type : document_.root["Definitions"].children)
        defaults_.try_emplace(type.text(), type["PropertyTemplate"], nullptr);
    read_objects();
    read_connections();
}

void Scene::read_objects() {
    for (const Record& record : document_.root["Objects"].children) {
        // A name comes with its type: after it in a binary file, and before it in an ASCII one.
        std::string_view name = record.text(1);
        name = name.substr(0, name.find(std::string_view("\0\1", 2)));
        if (!document_.is_binary && name.find("::") != std::string_view::npos) name.remove_prefix(name.find("::") + 2);
        source_.spend(4 * sizeof(Object));
        Object& object = objects_.emplace_back(
            Object{&record, decoded(name), record.text(2), Properties(record, &defaults_[record.name]), {}, {}});
        by_id_.emplace(record.integer(0), &object);
    }
}

void Scene::read_connections() {
    for (const Record& record : document_.root["Connections"].children) {
        const std::string_view kind = record.text(0);
        auto from = by_id_.find(record.integer(1));
        auto to = by_id_.find(record.integer(2));
        if ((kind != "OO" && kind != "OP") || from == by_id_.end() || to == by_id_.end()) continue;
        to->second->sources.push_back({from->second, record.text(3)});
        from->second->destinations.push_back({to->second, record.text(3)});
    }
}

std::vector<const Object*> Scene::all(std::string_view type) const {
    std::vector<const Object*> found;
    for (const Object& object : objects_) {
        if (object.is(type)) found.push_back(&object);
    }
    return found;
}

const Object* Scene::find(int64_t id) const {
    auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
}

std::string Scene::decoded(std::string_view text) const {
    constexpr size_t LONGEST = 4096;
    const std::string name = as_utf8(text.substr(0, LONGEST));
    return document_.is_binary ? name : replace_all(name, "&quot;", "\"");
}

}  // namespace ramptoon::fbx
