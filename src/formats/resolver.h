#pragma once

#include <ramptoon/model.h>

#include <map>

#include "core/fail.h"
#include "files/own_files.h"

namespace ramptoon {

/// The one way in which a reader gets at the files that a model names. It holds them to the rule in own_files.h,
/// whether they come from the disk, from a zip or from the library's caller.
class Resolver {
public:
    explicit Resolver(Path folder) : folder_(std::move(folder)) {}
    /// `archived` is all that `fetch` has, if that is known. Those came with the model, so all may be its textures.
    explicit Resolver(FileResolver fetch, std::optional<std::vector<Path>> archived = {})
        : fetch_(std::move(fetch)), archived_(std::move(archived)) {}

    /// Nothing if there is no such file. Throws if the model may not name it.
    std::optional<Bytes> read(std::string_view name, Extensions extensions);

    /// Likewise, but one that it may not name is as good as missing.
    std::optional<Bytes> read_if_own(const Path& name, Extensions extensions);

    /// As `read`, but a texture is seldom where its model says. So this goes on to look for it in other folders and
    /// with other extensions.
    std::optional<Bytes> find_texture(std::string_view name, Warnings& warnings);

    /// Notes a name that the model gives, read or not, so that no output takes that file's place.
    void note(std::string_view name);

    /// Likewise for a texture that will not be read, and for the file that `find_texture` would take for it. One that
    /// is embedded needs no file, so a picture that ramptoon drew under its name is no input.
    void note_texture(std::string_view name, bool is_embedded = false);

    /// For a message.
    [[nodiscard]] std::string place_of(std::string_view name) const { return (folder_.value_or("") / name).string(); }

    [[nodiscard]] const std::vector<Path>& files_read() const { return files_read_; }
    [[nodiscard]] const std::vector<Path>& files_named() const { return files_named_; }

private:
    std::vector<Path> best_matches(const Path& wanted);

    std::optional<Path> folder_;
    FileResolver fetch_;
    std::optional<std::vector<Path>> archived_;
    std::optional<std::map<std::string, std::vector<Path>>> images_;  // near the model, by their bare names
    std::vector<Path> files_read_;
    std::vector<Path> files_named_;
};

}  // namespace ramptoon
