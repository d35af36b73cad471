#include "engines/bundle.h"

#include <zlib.h>

#include <algorithm>

#include "base/embedded.h"
#include "base/text.h"

namespace ramptoon {

EmbeddedFiles engine_files();

namespace {

std::string list_entry(const std::string& name, ByteSpan bytes) {
    return fmt::format("{:08x} {} {}\n", crc32_z(0, bytes.data(), bytes.size()), bytes.size(), name);
}

}  // namespace

void write_bundle(const Bundle& bundle, const Path& folder) {
    auto taken = [&](const std::string& name) {
        std::error_code missing;
        return std::filesystem::exists(std::filesystem::symlink_status(folder / name, missing));
    };
    const std::string list_name = ".ramptoon-export";
    std::string list = taken(list_name) ? std::string(as_text(read_file(folder / list_name))) : "";
    std::string entries;
    for (const auto& [name, contents] : bundle.files) {
        if (taken(name) && list.find(list_entry(name, read_file(folder / name))) == std::string::npos) {
            fail("{}: {}; move it away, or export somewhere else", (folder / name).string(),
                 list.find(" " + name + "\n") == std::string::npos ? "was not written by an export, and would be lost"
                                                                   : "has been changed since it was exported");
        }
        if (std::string entry = list_entry(name, as_bytes(contents)); list.find(entry) == std::string::npos)
            entries += entry;
    }
    // The list goes first and keeps the old entries, so that an export that is cut short can be run again.
    write_file(folder / list_name, as_bytes(list + entries));
    for (const auto& [name, contents] : bundle.files) write_file(folder / name, as_bytes(contents));
    for (const auto& [name, contents] : bundle.settings) {
        if (!taken(name)) write_file(folder / name, as_bytes(contents));
    }
}

std::string safe_name(size_t number, std::string_view name) {
    std::string safe;
    for (char c : lower_case(name.substr(0, 48))) {
        bool kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        if (kept || (!safe.empty() && safe.back() != '_')) safe += kept ? c : '_';
    }
    return fmt::format("{}{}{}", safe.empty() ? "item_" : safe, safe.empty() || safe.back() == '_' ? "" : "_", number);
}

std::string filled(std::string_view file, const std::map<std::string, std::string>& values) {
    std::string_view text = std::ranges::find(engine_files(), file, &EmbeddedFile::name)->contents;
    std::string result;
    while (!text.empty()) {
        auto value = text[0] == '@' ? values.find(std::string(text.substr(1, text.find('@', 1) - 1))) : values.end();
        result += value == values.end() ? text.substr(0, 1) : value->second;
        text.remove_prefix(value == values.end() ? 1 : value->first.size() + 2);
    }
    return result;
}

}  // namespace ramptoon
