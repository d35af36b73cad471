// All that is made from the .def files, in which each parameter is declared once.
#pragma once

#include <ramptoon/parameters.h>

#include <variant>
#include <vector>

#include "core/glsl.h"

namespace ramptoon {

#include "parameters/records.glsl"

// The choices that no shader reads, in the order of their lists.
constexpr int SHOT_FULL = 0, SHOT_BUST = 1, SHOT_FACE = 2;
constexpr int FACING_FILE = 0, FACING_AUTO = 1;
constexpr int POSE_REST = 0, POSE_RELAXED = 1;

constexpr size_t TABLE_COUNT = 6;

/// Null if there is none of that name.
const Parameter* find_parameter(Table table, std::string_view name);

std::vector<std::string> choices_of(const Parameter& parameter);

/// Of one of the PART_ constants, as a look file writes it.
const std::string& part_name(int part);

inline bool is_ramp(Kind kind) { return kind == Kind::DiffuseRamp || kind == Kind::SpecularRamp; }
inline bool is_map(Kind kind) { return kind >= Kind::Texture; }
inline bool holds_color(Kind kind) { return kind == Kind::Texture || kind == Kind::Matcap || kind == Kind::Brush; }

template <typename Record>
using Field = std::variant<float Record::*, int Record::*, vec3 Record::*, vec4 Record::*>;

/// Where a parameter is in its table's record: Material, Light or Output.
template <typename Record>
Field<Record> field_of(const Parameter& parameter);

/// For code that treats many parameters alike. Throws if the field is of another type.
template <typename T, typename Record>
auto& field(Record& record, const Parameter& parameter) {
    using Plain = std::remove_const_t<Record>;
    return record.*std::get<T Plain::*>(field_of<Plain>(parameter));
}

/// A field of any type, as its one to four numbers.
template <typename Record>
std::vector<float> numbers_of(const Record& record, const Parameter& parameter) {
    auto numbers = [&]<typename T>(T Record::*member) -> std::vector<float> {
        const T& value = record.*member;
        if constexpr (std::is_arithmetic_v<T>) {
            return {static_cast<float>(value)};
        } else {
            return {&value.x, &value.x + T::length()};
        }
    };
    return std::visit(numbers, field_of<Record>(parameter));
}

}  // namespace ramptoon
