// Which files a model may name. It may come from a stranger, and must not be able to show or probe the rest of a disk.
#pragma once

#include "files/files.h"

namespace ramptoon {

/// In lower case, with their dots.
using Extensions = std::span<const std::string_view>;

/// The name as a plain relative path. Throws unless it has one of the `extensions` and leads under the model's folder,
/// or under a folder of textures beside that. The disk is not asked.
Path own_name(std::string_view name, Extensions extensions);

/// As find_file, for a name that a model in `folder` gives. The same rule must hold with all links followed.
std::optional<Path> find_own_file(const Path& folder, std::string_view name, Extensions extensions);

/// Whether those two would accept the name: the second if there is a folder, and else the first.
bool is_own_file(const std::optional<Path>& folder, std::string_view name, Extensions extensions);

/// The files with those extensions that a model in `folder` may name, from there, and the nearest first. A subfolder
/// with a model of its own is that model's, and is passed over. In a huge folder it gives up.
std::vector<Path> list_own_files(const Path& folder, Extensions extensions);

}  // namespace ramptoon
