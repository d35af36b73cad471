#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace ramptoon {

using Path = std::filesystem::path;
using Bytes = std::vector<uint8_t>;
using ByteSpan = std::span<const uint8_t>;

inline std::string_view as_text(ByteSpan bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline ByteSpan as_bytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

struct CloseFile {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Reads a regular file. The error names the file.
Bytes read_file(const Path& path, size_t limit = limits::FILE_BYTES);

/// Up to `count` bytes from `offset`, or if that is negative from so far before the end. Empty if it cannot be read.
std::string read_part(const Path& path, int64_t offset, size_t count);

/// Why the last call to the system failed.
std::string last_error();

/// Finds `name` from `folder` as Windows would: either slash, any letter case. An exact match wins.
std::optional<Path> find_file(const Path& folder, std::string_view name);

/// As find_file, for a file that a model in `folder` names. A model may come from a stranger, so it throws unless the
/// file has one of the `extensions` and, with all links followed, lies under that folder or a folder of textures beside
/// it.
std::optional<Path> find_own_file(const Path& folder, std::string_view name,
                                  std::initializer_list<std::string_view> extensions);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

}  // namespace ramptoon
