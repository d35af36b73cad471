#include "files/own_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.h"
#include "core/text.h"
#include "files/file_kinds.h"

namespace ramptoon {
namespace {

namespace fs = std::filesystem;

/// `relative` is in normal form, from the model's folder.
bool stays_near_model(const Path& relative) {
    static const std::set<std::string> SHARED_FOLDERS{"textures", "texture", "tex", "images", "maps", "materials"};
    if (relative.empty() || !relative.is_relative()) return false;
    auto step = relative.begin();
    if (*step == "..") {
        ++step;
        if (step == relative.end() || !SHARED_FOLDERS.contains(lower_case(step->string()))) return false;
    }
    auto is_hidden_or_up = [](const Path& name) { return name.string().starts_with('.'); };
    return std::none_of(step, relative.end(), is_hidden_or_up);
}

[[noreturn]] void refuse_foreign(std::string_view name) {
    fail("{} is not the model's own: it may name only files under its folder, or under a folder such as ../textures",
         in_quotes(name));
}

}  // namespace

Path own_name(std::string_view name, Extensions extensions) {
    Path path = Path(replace_all(std::string(name), "\\", "/")).lexically_normal();
    bool is_url = name.find("://") != std::string_view::npos;
    if (is_url || name.find('\0') != std::string_view::npos || !stays_near_model(path)) refuse_foreign(name);
    if (std::ranges::count(extensions, extension_of(path)) == 0)
        fail("{} is not a kind of file that a model may name there", in_quotes(name));
    return path;
}

std::optional<Path> find_own_file(const Path& folder, std::string_view name, Extensions extensions) {
    // The name, and each link on its way, is judged before the disk is asked for more, so that the answer cannot tell
    // what exists elsewhere.
    std::error_code error;
    std::optional<Path> found = folder;
    for (const Path& step : own_name(name, extensions)) {
        found = find_entry(*found, step);
        if (!found) return found;
        if (!fs::is_symlink(*found, error)) continue;
        const Path real_folder = fs::canonical(folder / ".", error);
        if (!stays_near_model(fs::canonical(*found, error).lexically_relative(real_folder))) refuse_foreign(name);
    }
    return fs::is_regular_file(*found, error) ? found : std::nullopt;
}

bool is_own_file(const std::optional<Path>& folder, std::string_view name, Extensions extensions) try {
    own_name(name, extensions);
    if (folder) find_own_file(*folder, name, extensions);
    return true;
} catch (const Error&) {
    return false;
}

std::vector<Path> list_own_files(const Path& folder, Extensions extensions) {
    constexpr size_t MOST_ENTRIES = 20'000;
    std::vector<Path> files;
    std::vector<Path> folders{"", ".."};
    for (size_t next = 0, seen = 0; next < folders.size() && seen < MOST_ENTRIES; ++next) {
        std::map<Path, bool> entries;  // in order, with whether each is a folder
        std::error_code error;
        for (fs::directory_iterator entry(folder / "." / folders[next], error), end;
             entry != end && seen < MOST_ENTRIES; entry.increment(error)) {
            const Path name = folders[next] / entry->path().filename();
            if (!stays_near_model(name)) continue;  // nor does it count, for a server has many uploads above
            entries[name] = entry->is_directory(error) && !entry->is_symlink(error);
            ++seen;
        }
        if (next > 1 &&
            std::ranges::any_of(entries, [](const auto& entry) { return is_named_as_a_model(entry.first); }))
            continue;
        for (const auto& [name, is_folder] : entries) {
            if (is_folder) folders.push_back(name);
            if (!is_folder && std::ranges::count(extensions, extension_of(name)) > 0) files.push_back(name);
        }
    }
    return files;
}

}  // namespace ramptoon
