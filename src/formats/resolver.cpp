#include "formats/resolver.h"

#include <algorithm>

#include "core/text.h"
#include "files/seal.h"

namespace ramptoon {
namespace {

/// The best first, where a texture has been converted to several. MMD's sphere maps are BMPs named .sph or .spa.
/// TIFFs are not decoded, but Unity projects are full of them, so they are looked for in order to say that.
constexpr auto SOUGHT_EXTENSIONS = std::to_array<std::string_view>(
    {".png", ".tga", ".webp", ".bmp", ".jpg", ".jpeg", ".dds", ".psd", ".sph", ".spa", ".tif", ".tiff"});
constexpr auto IMAGE_EXTENSIONS = std::span(SOUGHT_EXTENSIONS).first<SOUGHT_EXTENSIONS.size() - 2>();

/// These are read only where they are named, mostly to say what they are.
constexpr auto OTHER_IMAGE_EXTENSIONS =
    std::to_array<std::string_view>({"", ".ktx2", ".avif", ".tif", ".tiff", ".gif", ".exr"});

Path with_forward_slashes(std::string_view name) { return replace_all(std::string(name), "\\", "/"); }

/// The same for "My skin.tga" and for "my_skin.tga.png", as Sketchfab would have it.
std::string bare_name(const Path& file) {
    const Path stem = file.stem();
    const bool is_converted = std::ranges::count(SOUGHT_EXTENSIONS, extension_of(stem)) > 0;
    return replace_all(folded((is_converted ? stem.stem() : stem).string()), " ", "_");
}

/// Less is better: a format that can be decoded, then the same file name, then more of the same folders, then nearer
/// to the model, then a better format.
auto mismatch_of(const Path& found, const Path& wanted) {
    const std::vector<std::string> a = split(folded(found.generic_string()), '/');
    const std::vector<std::string> b = split(folded(wanted.generic_string()), '/');
    const auto same_folders = std::mismatch(a.rbegin() + 1, a.rend(), b.rbegin() + 1, b.rend()).first - a.rbegin();
    const auto rank = std::ranges::find(SOUGHT_EXTENSIONS, extension_of(found)) - SOUGHT_EXTENSIONS.begin();
    return std::tuple(rank >= std::ssize(IMAGE_EXTENSIONS), a.back() != b.back(), -same_folders,
                      std::ranges::count(a, ".."), a.size(), rank);
}

/// Where to ask a caller, whose files cannot be listed: each ending of the path, and the usual folders.
std::vector<Path> likely_places(const Path& wanted) {
    constexpr size_t MOST_FOLDERS = 4;
    std::vector<Path> places{wanted.filename()};
    for (Path rest = wanted.parent_path();
         rest.has_filename() && !rest.string().ends_with(':') && places.size() <= MOST_FOLDERS;
         rest = rest.parent_path())
        places.insert(places.begin(), rest.filename() / places.front());
    for (const char* folder : {"textures", "../textures"}) places.push_back(folder / wanted.filename());
    return places;
}

}  // namespace

std::optional<Bytes> Resolver::read(std::string_view name, Extensions extensions) {
    if (!folder_) {
        Path own = own_name(name, extensions);
        return fetch_ ? fetch_(own.generic_string()) : std::nullopt;
    }
    std::optional<Path> file = find_own_file(*folder_, name, extensions);
    if (!file) return std::nullopt;
    return read_file(files_read_.emplace_back(*file));
}

std::optional<Bytes> Resolver::read_if_own(const Path& name, Extensions extensions) {
    return is_own_file(folder_, name.string(), extensions) ? read(name.string(), extensions) : std::nullopt;
}

std::vector<Path> Resolver::best_matches(const Path& wanted) {
    constexpr size_t MOST_NAMESAKES = 64;
    if (!images_) {
        images_.emplace();
        for (const Path& file : folder_ ? list_own_files(*folder_, SOUGHT_EXTENSIONS) : archived_.value()) {
            if (std::ranges::count(SOUGHT_EXTENSIONS, extension_of(file)) == 0) continue;
            std::vector<Path>& namesakes = (*images_)[bare_name(file)];
            if (namesakes.size() < MOST_NAMESAKES) namesakes.push_back(file);
        }
    }
    std::vector<Path> best;
    decltype(mismatch_of(wanted, wanted)) least;
    for (const Path& found : (*images_)[bare_name(wanted)]) {
        const auto mismatch = mismatch_of(found, wanted);
        if (!best.empty() && mismatch > least) continue;
        if (folder_ && !is_own_file(folder_, found.string(), SOUGHT_EXTENSIONS)) continue;
        // A picture of the model, drawn beside it, is no conversion of a texture that has the same stem.
        const bool is_renamed = std::get<1>(mismatch);
        if (folder_ && is_renamed && !found.has_parent_path() && is_sealed(*folder_ / found)) continue;
        if (mismatch != least) best.clear();
        best.push_back(found);
        least = mismatch;
    }
    return best;
}

std::optional<Bytes> Resolver::find_texture(std::string_view name, Warnings& warnings) {
    if (name.find("://") != std::string_view::npos && !name.starts_with("file:"))
        return read(name, {});  // which refuses it
    const Path wanted = with_forward_slashes(name).lexically_normal();
    if (auto bytes = read_if_own(wanted, IMAGE_EXTENSIONS)) return bytes;
    if (!folder_ && !archived_) {
        for (const Path& place : likely_places(wanted)) {
            if (auto bytes = place == wanted ? std::nullopt : read_if_own(place, IMAGE_EXTENSIONS)) return bytes;
        }
    } else if (const std::vector<Path> found = best_matches(wanted); !found.empty()) {
        if (found.size() > 1) {
            warnings.push_back(fmt::format("the texture {} may be {} or {}, and the first is taken", in_quotes(name),
                                           in_quotes(found[0].string()), in_quotes(found[1].string())));
        }
        return folder_ ? read_if_own(found.front(), SOUGHT_EXTENSIONS) : fetch_(found.front().generic_string());
    }
    if (std::ranges::count(IMAGE_EXTENSIONS, extension_of(wanted)) == 0) return read(name, OTHER_IMAGE_EXTENSIONS);
    // A path on its author's disk is only missing. One that leads out of the model's folder is refused by name.
    if (folder_ && wanted.is_relative() && name.find(':') == std::string_view::npos)
        return read(name, IMAGE_EXTENSIONS);
    return std::nullopt;
}

void Resolver::note(std::string_view name) {
    constexpr std::string_view FILE_URL = "file://";
    if (name.starts_with(FILE_URL)) name.remove_prefix(FILE_URL.size());
    if (folder_ && !name.empty()) files_named_.push_back(*folder_ / with_forward_slashes(name));
}

void Resolver::note_texture(std::string_view name, bool is_embedded) {
    if (!folder_ || name.empty()) return;
    const bool is_own = is_own_file(folder_, name, IMAGE_EXTENSIONS);
    const std::optional<Path> exact = is_own ? find_file(*folder_, name) : std::nullopt;
    if (!is_embedded || (exact && !is_sealed(*exact))) note(name);
    if (exact) return;
    for (const Path& found : best_matches(with_forward_slashes(name))) {
        if (!is_embedded || !is_sealed(*folder_ / found)) note(found.string());
    }
}

}  // namespace ramptoon
