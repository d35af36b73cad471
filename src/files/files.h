#pragma once

#include <optional>

#include "core/bytes.h"
#include "core/limits.h"
#include "platform/file_system.h"

namespace ramptoon {

/// Reads a regular file. The error names the file.
Bytes read_file(const Path& path, uint64_t limit = limits::FILE_BYTES);

/// Up to `count` bytes from `offset`, or if that is negative from so far before the end. Empty if it cannot be read.
std::string read_part(const Path& path, int64_t offset, size_t count);

/// Finds `name` from `folder` as Windows would: either slash, any letter case, and also any Unicode form. An exact
/// match wins.
std::optional<Path> find_file(const Path& folder, std::string_view name);

/// One step of that, which may be to a folder or to a broken link.
std::optional<Path> find_entry(const Path& folder, const Path& name);

/// Parts `FILE#NAME` at the first # that follows the name of a file. If there is none, it is all the file.
std::pair<Path, std::string> split_reference(const std::string& reference, const Path& folder = {});

/// Likewise by the name alone, after ".zip".
std::pair<Path, std::string> split_zip_reference(const std::string& reference);

/// The stem of the file, or of the one that it names within a zip.
std::string stem_of_reference(const std::string& reference);

/// Text from a format that does not say how it is encoded: UTF-8, or else Shift JIS, as Japanese Windows saves it.
std::string as_utf8(std::string_view bytes);

/// What follows any byte order mark. UTF-16 is refused.
std::string_view without_bom(std::string_view text);

/// A whole text file, through both of those.
std::string text_in(ByteSpan file);

/// The same for every way to name one file, whether or not it exists, and in any letter case.
std::string identity_of(const Path& path);

/// Where a write to `path` goes, with its links followed. It may exist though `path` does not, as in `missing/../file`.
Path destination_of(const Path& path);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

}  // namespace ramptoon
