#include "platform/system.h"

#include <fnmatch.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "core/fail.h"

namespace ramptoon {

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string host_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::string utf8_from(Encoding encoding, std::string_view bytes) {
    const size_t unit = encoding == Encoding::Utf16 ? 2 : 1;
    const char* name = encoding == Encoding::Utf16 ? "UTF-16LE" : "CP932";
    iconv_t converter = iconv_open("UTF-8", name);
    if (reinterpret_cast<intptr_t>(converter) == -1)
        fail(ErrorKind::Unsupported, "this system cannot read text in {}", name);
    std::string text(3 * bytes.size(), '\0');
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    size_t left = bytes.size();
    size_t room = text.size();
    while (left > 0 && iconv(converter, &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ) {
        constexpr std::string_view REPLACEMENT = "\uFFFD";
        to = std::ranges::copy(REPLACEMENT, to).out;
        room -= REPLACEMENT.size();
        from += unit;
        left -= unit;
    }
    iconv_close(converter);
    text.resize(text.size() - room);
    return text;
}

bool glob_matches(const std::string& pattern, const std::string& name) {
    return pattern == name || fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD | FNM_NOESCAPE) == 0;
}

}  // namespace ramptoon
