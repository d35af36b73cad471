// The syntax of FBX: a tree of named records, each with a list of values. Records point into the file's bytes.
#pragma once

#include <bit>
#include <variant>

#include "formats/model_source.h"

namespace ramptoon::fbx {

/// It is decoded only if it is asked for.
struct Array {
    ByteSpan data;
    char type;  // of the elements, by the binary format's letter; or 0 for text
    uint32_t count = 0;
    bool is_deflated = false;
    std::endian order = std::endian::little;
};

using Field = std::variant<int64_t, double, std::string_view, Array>;

struct Record {
    std::string_view name;
    std::vector<Field> fields;
    std::vector<Record> children;

    /// The first child of that name, or else an empty record.
    [[nodiscard]] const Record& operator[](std::string_view child) const;
    explicit operator bool() const { return !name.empty(); }

    /// Each gives zero or nothing for a field that is missing or of another kind.
    [[nodiscard]] std::string_view text(size_t field = 0) const;
    [[nodiscard]] int64_t integer(size_t field = 0) const;
    [[nodiscard]] double number(size_t field = 0) const;

    /// Its array, as `int`, `int64_t`, `float` or `double`.
    template <typename T>
    [[nodiscard]] std::vector<T> numbers(ModelSource& source) const;
};

struct Document {
    Record root;
    int64_t version;
    bool is_binary;
};

/// What a record or a field takes in memory, with room for its vector to grow.
constexpr uint64_t RECORD_BYTES = 2 * sizeof(Record);
constexpr uint64_t FIELD_BYTES = 2 * sizeof(Field);

Document parse_binary(ModelSource& source);
Document parse_text(ModelSource& source);

}  // namespace ramptoon::fbx
