#pragma once

#include <string>
#include <string_view>

namespace ramptoon {

/// Empty if it is not set.
std::string environment_variable(const char* name);

std::string host_name();

enum class Encoding { Utf16, ShiftJis };  // little-endian, and as Windows extends it

/// What is not valid in that encoding becomes U+FFFD, and a last character that is cut in two is left out.
std::string utf8_from(Encoding encoding, std::string_view bytes);

/// `*`, `?` and `[abc]`, in any letter case. A name always matches itself, whatever signs it holds.
bool glob_matches(const std::string& pattern, const std::string& name);

}  // namespace ramptoon
