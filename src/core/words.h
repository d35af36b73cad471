#pragma once

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/fail.h"
#include "core/math.h"

namespace ramptoon {

/// Nothing unless all of it is one. What is huge or not a number becomes 0.
inline std::optional<double> decimal_from(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error == std::errc::invalid_argument || end != word.data() + word.size()) return std::nullopt;
    return tamed(number);
}

/// Reads a text word by word, and names the line where it is not as expected.
class Words {
public:
    Words(std::string_view text, std::string_view separators) : text_(text) {
        for (char separator : separators) separates_[static_cast<uint8_t>(separator)] = true;
    }

    /// Empty at the end.
    std::string_view next() {
        while (at_ < text_.size() && separates_[static_cast<uint8_t>(text_[at_])]) ++at_;
        const size_t start = at_;
        while (at_ < text_.size() && !separates_[static_cast<uint8_t>(text_[at_])]) ++at_;
        return text_.substr(start, at_ - start);
    }

    /// Up to the first of `ends`, or to the end.
    std::string_view until(std::string_view ends) {
        const size_t start = std::exchange(at_, std::min(text_.find_first_of(ends, at_), text_.size()));
        return text_.substr(start, at_ - start);
    }

    double number(std::string_view what) {
        const std::string_view word = next();
        const std::optional<double> value = decimal_from(word);
        if (!value) reject(word, what);
        return *value;
    }

    [[nodiscard]] size_t left() const { return text_.size() - at_; }

    [[noreturn]] void reject(std::string_view found, std::string_view expected) const {
        if (found.empty()) fail("truncated: it ends where it should have {}", expected);
        fail("damaged: line {} has \"{}\" where it should have {}", 1 + std::ranges::count(text_.substr(0, at_), '\n'),
             found.substr(0, 40), expected);
    }

private:
    std::string_view text_;
    size_t at_ = 0;
    std::array<bool, 256> separates_{};
};

}  // namespace ramptoon
