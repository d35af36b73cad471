#include "formats/download.h"

#include <algorithm>

#include "core/text.h"
#include "files/file_kinds.h"
#include "files/zip.h"

namespace ramptoon {
namespace {

struct Packed {
    std::shared_ptr<Zip> zip;
    const Zip::Entry* entry;
    Path name;
};

/// By their folded names.
using PackedFiles = std::map<std::string, Packed>;

void add_files(const std::shared_ptr<Zip>& zip, const Path& folder, PackedFiles& files) {
    for (const Zip::Entry& entry : zip->entries()) {
        const Path name = folder / entry.name;
        files.emplace(folded(name.generic_string()), Packed{zip, &entry, name});
    }
    if (files.size() >= limits::ZIP_FILES)
        fail(ErrorKind::OverLimit, "the zip has more than the limit of {} files", limits::ZIP_FILES - 1);
}

std::vector<std::string> names_where(const PackedFiles& files, const std::function<bool(const Path&)>& test) {
    std::vector<std::string> names;
    for (const auto& [key, file] : files) {
        if (test(file.name)) names.push_back(file.name.generic_string());
    }
    return names;
}

/// Sketchfab puts the author's own zip within its own, so one that has no model is opened one level further.
PackedFiles list_download(ModelSource& source) {
    PackedFiles files;
    add_files(std::make_shared<Zip>(std::move(source.bytes)), "", files);
    if (!names_where(files, is_named_as_a_model).empty()) return files;
    for (const auto& [key, file] : PackedFiles(files)) {
        if (extension_of(file.name) != ".zip") continue;
        source.spend(file.entry->bytes);
        add_files(concerning(file.entry->name, [&] { return std::make_shared<Zip>(file.zip->read(*file.entry)); }),
                  file.name.parent_path(), files);
    }
    return files;
}

std::string listed(std::vector<std::string> names) {
    constexpr size_t MOST = 40;
    const std::string more = names.size() > MOST ? fmt::format(", and {} more", names.size() - MOST) : "";
    names.resize(std::min(names.size(), MOST));
    for (std::string& name : names) name = in_quotes(name);
    return join(names) + more;
}

/// The whole path counts for more than its end, and that for more than the name without its extension.
std::vector<std::string> those_called(const std::string& typed, const std::vector<std::string>& names) {
    const std::string wanted = folded(replace_all(typed, "\\", "/"));
    std::array<std::vector<std::string>, 3> matches;
    for (const std::string& name : names) {
        const std::string path = folded(name);
        if (path == wanted) matches[0].push_back(name);
        if (path.ends_with("/" + wanted)) matches[1].push_back(name);
        if (Path(path).stem() == wanted) matches[2].push_back(name);
    }
    return !matches[0].empty() ? matches[0] : !matches[1].empty() ? matches[1] : matches[2];
}

std::string choose_entry(const PackedFiles& files, const Path& zip, const std::string& typed, Wanted wanted) {
    std::vector<std::string> names =
        names_where(files, wanted == Wanted::Model ? is_named_as_a_model : is_named_as_a_motion);
    const std::vector<std::string> all =
        names_where(files, [](const Path& name) { return is_named_as_a_model(name) || is_named_as_a_motion(name); });
    if (all.empty()) {
        for (const auto& [key, file] : files)
            concerning(file.name.string(), [&] { refuse_other_model_format(file.name); });
        const std::vector<std::string> held = names_where(files, [](const Path&) { return true; });
        if (held.empty()) fail("the zip is empty or damaged");
        fail("the zip holds no model or motion that ramptoon reads, but only: {}", listed(held));
    }
    if (!typed.empty()) {
        names = those_called(typed, names);
        if (names.empty()) names = those_called(typed, all);
        if (names.empty()) fail("the zip has no model or motion of that name; it has: {}", listed(all));
    }
    if (names.empty()) names = all;
    if (names.size() > 1) {
        fail("the zip holds several, so choose one as in {}. They are: {}",
             in_quotes(zip.string() + "#" + names.front()), listed(names));
    }
    return names.front();
}

}  // namespace

bool is_zip(const ModelSource& source) {
    const std::string_view start = as_text(source.bytes).substr(0, 4);
    if (start != "PK\3\4" && start != "PK\5\6") return false;
    refuse_other_model_format(source.name);  // some of which are zips inside
    return true;
}

void open_download(ModelSource& source, const std::string& entry, Wanted wanted) {
    auto files = std::make_shared<const PackedFiles>(list_download(source));
    source.name = choose_entry(*files, source.name, entry, wanted);
    const Path folder = source.name.parent_path();
    auto fetch = [files, folder](const std::string& name) -> std::optional<Bytes> {
        auto found = files->find(folded((folder / name).lexically_normal().generic_string()));
        if (found == files->end()) return std::nullopt;
        return found->second.zip->read(*found->second.entry);
    };
    std::vector<Path> archived;
    for (const auto& [key, file] : *files) {
        archived.push_back(file.name.lexically_relative(folder));
        if (file.entry->was_shift_jis) source.has_shift_jis = true;
    }
    source.bytes = fetch(source.name.filename().string()).value_or(Bytes());
    source.resolver = Resolver(fetch, std::move(archived));
}

}  // namespace ramptoon
