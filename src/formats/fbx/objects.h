// What an FBX's records mean: objects with properties, joined by connections.
#pragma once

#include <deque>

#include "formats/fbx/records.h"

namespace ramptoon::fbx {

/// Each is a record of its name, two types and flags, and then its value.
class Properties {
public:
    Properties() = default;
    /// Those of `owner`, over the file's `defaults` for its kind of object.
    Properties(const Record& owner, const Properties* defaults);

    [[nodiscard]] double number(std::string_view name, double fallback = 0) const;
    [[nodiscard]] int64_t integer(std::string_view name, int64_t fallback = 0) const;
    /// A single number stands for all three.
    [[nodiscard]] dvec3 vector(std::string_view name, dvec3 fallback = dvec3(0)) const;
    [[nodiscard]] std::string_view text(std::string_view name) const;

    /// Without the defaults.
    [[nodiscard]] const std::map<std::string_view, const Record*>& own() const { return own_; }

private:
    [[nodiscard]] const Record* find(std::string_view name) const;

    std::map<std::string_view, const Record*> own_;
    const Properties* defaults_ = nullptr;
};

struct Object;

struct Connection {
    const Object* object;
    std::string_view property;  // of the destination, if it is connected to one
};

struct Object {
    const Record* record;
    std::string name;
    std::string_view kind;  // within its type, as a Deformer may be a "Skin"
    Properties properties;
    std::vector<Connection> sources;       // what is connected to it, such as a model's children and its geometry
    std::vector<Connection> destinations;  // what it is connected to

    [[nodiscard]] bool is(std::string_view type, std::string_view of_kind = "") const {
        return record->name == type && (of_kind.empty() || kind == of_kind);
    }
    const Record& operator[](std::string_view child) const { return (*record)[child]; }

    /// Of those that are connected to the object itself, and not to a property.
    [[nodiscard]] std::vector<const Object*> sources_that_are(std::string_view type,
                                                              std::string_view of_kind = "") const;
    /// Null if there is none.
    [[nodiscard]] const Object* first_source(std::string_view type, std::string_view of_kind = "") const;
};

class Scene {
public:
    explicit Scene(ModelSource& source);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    /// In the order of the file.
    [[nodiscard]] std::vector<const Object*> all(std::string_view type) const;
    /// Null if there is none.
    [[nodiscard]] const Object* find(int64_t id) const;

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const Properties& settings() const { return settings_; }
    [[nodiscard]] ModelSource& source() const { return source_; }

    /// A string of the file, in UTF-8.
    [[nodiscard]] std::string decoded(std::string_view text) const;

private:
    void read_objects();
    void read_connections();

    ModelSource& source_;
    Document document_;
    Properties settings_;
    std::map<std::string_view, Properties> defaults_;
    std::deque<Object> objects_;
    std::map<int64_t, Object*> by_id_;
};

}  // namespace ramptoon::fbx
