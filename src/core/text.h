#pragma once

#include <ramptoon/text.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"

namespace ramptoon {

/// Changes ASCII letters only, so UTF-8 passes through.
std::string lower_case(std::string_view text);

/// The same for names that differ only in letter case, Unicode form or the width of their letters. Not for showing.
std::string folded(std::string_view name);

bool is_utf8(std::string_view bytes);

/// Passes over spaces and line ends.
Bytes base64_decoded(std::string_view text);

std::string trimmed(std::string_view text);

/// A name as people may type it, in lower case and with underscores for its hyphens and spaces.
std::string plain_name(std::string_view name);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> words, std::string_view separator = ", ");
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// The end of an error message: `; did you mean "nearest"?`, or nothing when there are no candidates.
std::string suggestion(std::string_view typed, std::span<const std::string> candidates);

}  // namespace ramptoon
