#pragma once

#include <string>
#include <vector>

#include "core/math.h"

namespace ramptoon {

/// A little-endian file, made value by value.
struct Binary {
    std::string bytes;

    template <typename... Values>
    Binary& add(const Values&... values) {
        (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
        return *this;
    }

    /// Padded or cut to `size`, if that is given.
    Binary& text(std::string text, size_t size = 0) {
        if (size > 0) text.resize(size);
        bytes += text;
        return *this;
    }
};

/// Names are written as they are given. Every other file is deflated.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files);

std::string in_encoding(const char* encoding, std::string utf8);

}  // namespace ramptoon
