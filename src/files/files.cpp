#include "files/files.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <memory>

#include "core/fail.h"
#include "core/text.h"
#include "platform/system.h"

namespace ramptoon {

namespace fs = std::filesystem;

std::optional<Path> find_entry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = folded(name.string());
    std::optional<Path> found;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        Path candidate = folder / entry.path().filename();
        bool matches = folded(candidate.filename().string()) == wanted;
        if (matches && (!found || candidate < *found)) found = candidate;
    }
    return found;
}

Bytes read_file(const Path& path, uint64_t limit) {
    std::error_code error;
    if (fs::is_directory(path, error)) fail(ErrorKind::CannotRead, "{}: is a folder, not a file", path.string());
    uint64_t size = fs::file_size(path, error);
    if (error) fail(ErrorKind::CannotRead, "{}: cannot read it: {}", path.string(), error.message());
    if (size > limit) fail(ErrorKind::OverLimit, "{}: larger than the limit of {} MB", path.string(), limit >> 20);
    File file = open_file(path, Access::Read);
    Bytes bytes(size);
    if (!file || (size > 0 && std::fread(bytes.data(), size, 1, file.get()) != 1)) {
        fail(ErrorKind::CannotRead, "{}: cannot read it: {}", path.string(), last_error());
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

std::pair<Path, std::string> split_reference(const std::string& reference, const Path& folder) {
    if (auto whole = find_file(folder, reference)) return {*whole, ""};
    for (size_t at = reference.find('#'); at != std::string::npos; at = reference.find('#', at + 1)) {
        if (auto file = find_file(folder, reference.substr(0, at))) return {*file, reference.substr(at + 1)};
    }
    return {reference, ""};
}

std::pair<Path, std::string> split_zip_reference(const std::string& reference) {
    const size_t at = lower_case(reference).find(".zip#");
    if (at == std::string::npos) return {reference, ""};
    return {reference.substr(0, at + 4), reference.substr(at + 5)};
}

std::string stem_of_reference(const std::string& reference) {
    const auto [file, entry] = split_zip_reference(reference);
    return (entry.empty() ? file : Path(replace_all(entry, "\\", "/"))).stem().string();
}

std::string as_utf8(std::string_view bytes) {
    return is_utf8(bytes) ? std::string(bytes) : utf8_from(Encoding::ShiftJis, bytes);
}

std::string_view without_bom(std::string_view text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) fail("this is UTF-16 text; save it as UTF-8");
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string text_in(ByteSpan file) { return as_utf8(without_bom(as_text(file))); }

Path destination_of(const Path& path) {
    std::error_code error;
    // The first round stops following links at a folder that is missing.
    Path real = fs::weakly_canonical(fs::weakly_canonical(fs::absolute(path, error), error), error);
    return error ? path : real;
}

std::string identity_of(const Path& path) { return folded(destination_of(path).string()); }

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

}  // namespace ramptoon
