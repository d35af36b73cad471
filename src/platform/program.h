// What only a program may do to its own process. This is linked into ramptoon's programs, and not into the library.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace ramptoon {

bool is_terminal(std::FILE* stream);

/// From now on the first Ctrl-C or request to end only sets `stop_signal`. A second ends the program at once.
void catch_stop_signals();
/// 0 until one has come.
int stop_signal();

/// Becomes another program that is installed beside this one. It returns only if that cannot be started.
void switch_to_program(const std::filesystem::path& name, std::vector<std::string> arguments);

}  // namespace ramptoon
