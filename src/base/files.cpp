#include "base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>
#include <set>

#include "base/fail.h"
#include "base/text.h"

namespace ramptoon {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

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

PendingFile::PendingFile(Path path) : path_(std::move(path)) {
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path_, error), error);  // write through a link rather than over it
    if (!error) fs::create_directories(target_.parent_path(), error);
    if (error) give_up(error.message());
    fs::file_status existing = fs::status(target_, error);
    if (fs::exists(existing) && !fs::is_regular_file(existing)) give_up("not a file");
    temporary_ = target_.parent_path() / fmt::format(".ramptoon-{:08x}.tmp", std::random_device()());
    file_.reset(std::fopen(temporary_.c_str(), "wbxe"));
    if (!file_) give_up(last_error());
}

PendingFile::~PendingFile() {
    std::error_code already_gone;
    fs::remove(temporary_, already_gone);
}

void PendingFile::give_up(const std::string& reason) const { fail("{}: cannot write it: {}", path_.string(), reason); }

void PendingFile::write(ByteSpan bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) give_up(last_error());
}

void PendingFile::commit() {
    std::error_code error;
    fs::file_status existing = fs::status(target_, error);
    if (fs::exists(existing)) fs::permissions(temporary_, existing.permissions(), error);
    // Replacing a file with data that has not reached the disk could lose both to a power cut.
    bool flushed = std::fflush(file_.get()) == 0 && (!fs::exists(existing) || fsync(fileno(file_.get())) == 0);
    if (!flushed || std::fclose(file_.release()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0)
        give_up(last_error());
}

void write_file(const Path& path, ByteSpan bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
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
