#pragma once

#include <fmt/core.h>
#include <ramptoon/error.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ramptoon {

using Warnings = std::vector<std::string>;

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `subject` before the message of any error that it raises.
template <typename Work>
decltype(auto) concerning(std::string_view subject, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const Error& error) {
        fail("{}: {}", subject, error.what());
    }
}

}  // namespace ramptoon
