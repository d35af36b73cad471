#include "core/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/fail.h"

namespace ramptoon {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// Bytes that are not UTF-8 become U+FFFD.
std::string as_json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

std::string folded(std::string_view name) {
    const std::string ended(name);
    const std::unique_ptr<uint8_t, decltype(&std::free)> result(utf8proc_NFKC_Casefold(as_bytes(ended).data()),
                                                                std::free);
    return result ? std::string(reinterpret_cast<const char*>(result.get())) : lower_case(name);
}

bool is_utf8(std::string_view bytes) {
    return utf8proc_decompose(as_bytes(bytes).data(), std::ssize(bytes), nullptr, 0, utf8proc_option_t{}) >= 0;
}

Bytes base64_decoded(std::string_view text) {
    static const auto DIGITS = [] {
        std::array<int8_t, 256> digits{};
        digits.fill(-1);
        std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        for (size_t i = 0; i < alphabet.size(); ++i) digits[static_cast<uint8_t>(alphabet[i])] = static_cast<int8_t>(i);
        return digits;
    }();
    Bytes bytes;
    bytes.reserve(text.size() / 4 * 3);
    uint32_t bits = 0;
    int count = 0;
    for (char c : text.substr(0, text.find('='))) {
        int8_t digit = DIGITS[static_cast<uint8_t>(c)];
        if (digit < 0 && (c == '\n' || c == '\r' || c == ' ')) continue;
        if (digit < 0) fail("its data is not valid base64");
        bits = bits << 6 | static_cast<uint8_t>(digit);
        count += 6;
        if (count >= 8) bytes.push_back(bits >> (count -= 8));
    }
    return bytes;
}

std::string trimmed(std::string_view text) {
    constexpr std::string_view BLANK = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(BLANK), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(BLANK) + 1));
}

std::string plain_name(std::string_view name) {
    return replace_all(replace_all(lower_case(trimmed(name)), "-", "_"), " ", "_");
}

bool same_name(std::string_view a, std::string_view b) { return plain_name(a) == plain_name(b); }

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (char c : text) {
        if (c == separator) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    return parts;
}

std::string join(std::span<const std::string> words, std::string_view separator) {
    return fmt::to_string(fmt::join(words, separator));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string suggestion(std::string_view typed, std::span<const std::string> candidates) {
    std::string lower = lower_case(typed.substr(0, 100));
    auto nearest = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
        std::string name = lower_case(candidate.substr(0, 100));
        return lower.size() > 2 && name.starts_with(lower) ? 1 : edit_distance(lower, name);
    });
    return nearest == candidates.end() ? "" : fmt::format("; did you mean \"{}\"?", *nearest);
}

std::string in_quotes(std::string_view text) { return printable(as_json_string(text)); }

std::string printable(std::string_view text) {
    // Those of ASCII and Latin-1, and the marks that turn text round.
    auto is_control = [](uint32_t code) {
        return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
               (code >= 0x2066 && code <= 0x2069);
    };
    const std::string valid = nlohmann::json::parse(as_json_string(text));
    std::string shown;
    for (size_t at = 0, length = 0; at < valid.size(); at += length) {
        auto lead = static_cast<uint8_t>(valid[at]);
        length = std::max(std::countl_one(lead), 1);
        uint32_t code = lead & (length == 1 ? 0x7f : 0x7f >> length);
        for (size_t i = 1; i < length; ++i) code = code << 6 | (valid[at + i] & 0x3f);
        shown += is_control(code) ? fmt::format("\\u{:04x}", code) : valid.substr(at, length);
    }
    return shown;
}

}  // namespace ramptoon
