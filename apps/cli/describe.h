#pragma once

#include <CLI/CLI.hpp>

namespace cli {

/// These are made from the grammar when ramptoon is built, so they cannot fall behind it.
std::string man_page(const CLI::App& app);
std::string bash_completion(const CLI::App& app);

}  // namespace cli
