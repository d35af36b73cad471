#include "formats/fbx/records.h"

#include <zlib.h>

#include "core/byte_reader.h"
#include "core/deflate.h"
#include "core/words.h"

namespace ramptoon::fbx {
namespace {

template <typename T>
T converted(double number) {
    if constexpr (std::is_floating_point_v<T>) return static_cast<T>(tamed(number));
    return static_cast<T>(static_cast<int64_t>(tamed(number)));
}

template <typename T>
std::vector<T> numbers_in_text(std::string_view text, std::string_view name) {
    std::vector<T> values;
    Words words(text, ", \t\r\n");
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
        if (const size_t comment = word.find(';'); comment != std::string_view::npos) {
            words.until("\r\n");
            if (word = word.substr(0, comment); word.empty()) continue;
        }
        int64_t whole = 0;
        if (std::is_integral_v<T> &&
            std::from_chars(word.data(), word.data() + word.size(), whole).ptr == word.data() + word.size()) {
            values.push_back(static_cast<T>(whole));
            continue;
        }
        const std::optional<double> number = decimal_from(word);
        const bool is_windows_nan = word.find_first_of("#(") != std::string_view::npos;
        if (!number && !is_windows_nan)
            fail("damaged: its {} hold \"{}\", which is no number", name, word.substr(0, 40));
        values.push_back(converted<T>(number.value_or(0)));
    }
    return values;
}

template <typename T, typename Stored>
std::vector<T> numbers_stored_as(const Array& array, std::string_view name, ModelSource& source) {
    const uint64_t length = uint64_t{array.count} * sizeof(Stored);
    if (length > array.data.size() * (array.is_deflated ? BEST_DEFLATE_RATIO : 1))
        fail("damaged: its {} are too few", name);
    source.spend(length);
    Bytes inflated(array.is_deflated ? length : 0);
    uLongf size = inflated.size();
    if (size > 0 &&
        (uncompress(inflated.data(), &size, array.data.data(), array.data.size()) != Z_OK || size != length))
        fail("damaged: its {} cannot be decompressed", name);
    ByteReader reader(array.is_deflated ? ByteSpan(inflated) : array.data, array.order);
    std::vector<T> values(array.count);
    for (T& value : values) {
        if constexpr (std::is_integral_v<Stored>) {
            value = static_cast<T>(reader.get<Stored>());
        } else {
            value = converted<T>(reader.get<Stored>());
        }
    }
    return values;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record MISSING;
    auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? MISSING : *found;
}

std::string_view Record::text(size_t field) const {
    const auto* value = field < fields.size() ? std::get_if<std::string_view>(&fields[field]) : nullptr;
    return value ? *value : "";
}

int64_t Record::integer(size_t field) const {
    const auto* value = field < fields.size() ? std::get_if<int64_t>(&fields[field]) : nullptr;
    return value ? *value : converted<int64_t>(number(field));
}

double Record::number(size_t field) const {
    if (field >= fields.size()) return 0;
    if (const auto* whole = std::get_if<int64_t>(&fields[field])) return tamed(static_cast<double>(*whole));
    const auto* value = std::get_if<double>(&fields[field]);
    return value ? tamed(*value) : 0;
}

template <typename T>
std::vector<T> Record::numbers(ModelSource& source) const {
    const Array* array = fields.empty() ? nullptr : std::get_if<Array>(&fields.front());
    if (!array) {  // some programs list them as fields
        std::vector<T> values;
        source.spend(sizeof(T) * fields.size());
        for (size_t i = 0; i < fields.size(); ++i)
            values.push_back(std::is_integral_v<T> ? static_cast<T>(integer(i)) : converted<T>(number(i)));
        return values;
    }
    switch (array->type) {
        case 'f': return numbers_stored_as<T, float>(*array, name, source);
        case 'd': return numbers_stored_as<T, double>(*array, name, source);
        case 'i': return numbers_stored_as<T, int32_t>(*array, name, source);
        case 'l': return numbers_stored_as<T, int64_t>(*array, name, source);
        case 0: source.spend(array->data.size()); return numbers_in_text<T>(as_text(array->data), name);
        default: return numbers_stored_as<T, uint8_t>(*array, name, source);
    }
}

template std::vector<int> Record::numbers(ModelSource&) const;
template std::vector<int64_t> Record::numbers(ModelSource&) const;
template std::vector<float> Record::numbers(ModelSource&) const;
template std::vector<double> Record::numbers(ModelSource&) const;

}  // namespace ramptoon::fbx
