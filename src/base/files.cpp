#include "base/files.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <memory>
#include <set>

#include "base/fail.h"
#include "base/text.h"

namespace ramptoon {
namespace {

namespace fs = std::filesystem;

std::optional<Path> find_entry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    std::optional<Path> found;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        Path candidate = folder / entry.path().filename();
        bool matches = lower_case(candidate.filename().string()) == lower_case(name.string());
        if (matches && (!found || candidate < *found)) found = candidate;
    }
    return found;
}

}  // namespace

std::string last_error() { return std::generic_category().message(errno); }

Bytes read_file(const Path& path, size_t limit) {
    std::error_code error;
    if (fs::is_directory(path, error)) fail("{}: is a folder, not a file", path.string());
    size_t size = fs::file_size(path, error);
    if (error) fail("{}: cannot read it: {}", path.string(), error.message());
    if (size > limit) fail("{}: larger than the limit of {} MB", path.string(), limit >> 20);
    File file(std::fopen(path.c_str(), "rbe"));
    Bytes bytes(size);
    if (!file || (size > 0 && std::fread(bytes.data(), size, 1, file.get()) != 1)) {
        fail("{}: cannot read it: {}", path.string(), last_error());
    }
    return bytes;
}

std::string read_part(const Path& path, int64_t offset, size_t count) {
    std::error_code error;
    auto size = static_cast<int64_t>(fs::file_size(path, error));
    if (error) return "";
    std::ifstream file(path, std::ios::binary);
    file.seekg(offset < 0 ? std::max<int64_t>(size + offset, 0) : offset);
    std::string part(count, '\0');
    part.resize(file.read(part.data(), std::ssize(part)).gcount());
    return part;
}

std::optional<Path> find_file(const Path& folder, std::string_view name) {
    std::optional<Path> found = folder;
    for (const Path& part : Path(replace_all(std::string(name), "\\", "/"))) {
        found = find_entry(*found, part);
        if (!found) return std::nullopt;
    }
    std::error_code error;
    return fs::is_regular_file(*found, error) ? found : std::nullopt;
}

std::optional<Path> find_own_file(const Path& folder, std::string_view name,
                                  std::initializer_list<std::string_view> extensions) {
    auto is_own = [](const Path& relative) {
        static const std::set<std::string> SHARED_FOLDERS{"textures", "texture", "tex", "images", "maps", "materials"};
        auto part = relative.begin();
        if (part != relative.end() && *part == ".." &&
            (++part == relative.end() || !SHARED_FOLDERS.contains(lower_case(part->string()))))
            return false;
        return !relative.empty() && relative.is_relative() &&
               std::none_of(part, relative.end(), [](const Path& step) { return step.string().starts_with('.'); });
    };
    // The name is judged before the disk is asked, so that the answer cannot tell what exists elsewhere.
    Path path = Path(replace_all(std::string(name), "\\", "/")).lexically_normal();
    bool allowed =
        is_own(path) && name.find("://") == std::string_view::npos && name.find('\0') == std::string_view::npos;
    if (allowed && std::ranges::count(extensions, extension_of(path)) == 0)
        fail("{} is not a kind of file that a model may name there", in_quotes(name));
    std::optional<Path> found = allowed ? find_file(folder, path.string()) : std::nullopt;
    std::error_code error;
    if (!allowed ||
        (found && !is_own(fs::canonical(*found, error).lexically_relative(fs::canonical(folder / ".", error))))) {
        fail(
            "{} is not the model's own: it may name only files under its folder, or under a folder such as ../textures",
            in_quotes(name));
    }
    return found;
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

}  // namespace ramptoon
