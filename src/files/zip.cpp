#include "files/zip.h"

#include <unzip.h>

#include <algorithm>

#include "core/deflate.h"
#include "core/fail.h"
#include "core/text.h"

namespace ramptoon {

/// What minizip reads in place of a file.
struct MemoryStream {
    Bytes bytes;
    uint64_t at = 0;
};

namespace {

MemoryStream& stream_of(void* stream) { return *static_cast<MemoryStream*>(stream); }

zlib_filefunc64_def functions_for(MemoryStream& memory) {
    zlib_filefunc64_def functions{};
    functions.opaque = &memory;
    functions.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
    functions.zclose_file = functions.zerror_file = [](void*, void*) { return 0; };
    functions.ztell64_file = [](void*, void* stream) -> ZPOS64_T { return stream_of(stream).at; };
    functions.zread_file = [](void*, void* stream, void* to, uLong wanted) -> uLong {
        auto& [bytes, at] = stream_of(stream);
        const uint64_t count = std::min<uint64_t>(wanted, bytes.size() - at);
        std::copy_n(bytes.data() + at, count, static_cast<uint8_t*>(to));
        at += count;
        return count;
    };
    functions.zseek64_file = [](void*, void* stream, ZPOS64_T offset, int origin) -> long {
        auto& [bytes, at] = stream_of(stream);
        offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? at : origin == ZLIB_FILEFUNC_SEEK_END ? bytes.size() : 0;
        if (offset > bytes.size()) return -1;
        at = offset;
        return 0;
    };
    return functions;
}

bool is_clutter(const std::string& name) {
    auto is_hidden = [](const std::string& step) { return step.starts_with('.') || step == "__MACOSX"; };
    return name.empty() || name.ends_with('/') || std::ranges::any_of(split(name, '/'), is_hidden);
}

}  // namespace

struct Zip::Archive {
    MemoryStream stream;
    std::unique_ptr<void, decltype(&unzClose)> zip{nullptr, unzClose};
};

Zip::Zip(Bytes file) : archive_(std::make_unique<Archive>()) {
    archive_->stream.bytes = std::move(file);
    zlib_filefunc64_def functions = functions_for(archive_->stream);
    archive_->zip.reset(unzOpen2_64("", &functions));
    unzFile zip = archive_->zip.get();
    unz_global_info64 whole{};
    if (!zip || unzGetGlobalInfo64(zip, &whole) != UNZ_OK)
        fail("truncated or damaged: the zip has no directory at its end; download it again");
    if (whole.number_entry >= limits::ZIP_FILES)
        fail(ErrorKind::OverLimit, "the zip has more than the limit of {} files", limits::ZIP_FILES - 1);
    for (uint64_t i = 0; i < whole.number_entry; ++i) {
        std::array<char, 1024> raw{};
        unz_file_info64 info{};
        if ((i > 0 && unzGoToNextFile(zip) != UNZ_OK) ||
            unzGetCurrentFileInfo64(zip, &info, raw.data(), raw.size() - 1, nullptr, 0, nullptr, 0) != UNZ_OK)
            fail("damaged: the zip's directory cannot be read");
        const std::string name =
            Path(replace_all(as_utf8(raw.data()), "\\", "/")).lexically_normal().relative_path().generic_string();
        if (!is_clutter(name)) {
            entries_.push_back({name, !is_utf8(raw.data()), info.uncompressed_size, (info.flag & 1) != 0,
                                static_cast<int>(info.compression_method), unzGetOffset64(zip)});
        }
    }
}

Zip::~Zip() = default;

Bytes Zip::read(const Entry& entry) {
    const std::string name = in_quotes(entry.name);
    if (entry.is_encrypted) fail(ErrorKind::Unsupported, "{} has a password; unpack the zip first", name);
    if (entry.method != 0 && entry.method != Z_DEFLATED)
        fail(ErrorKind::Unsupported, "{} is packed by another method than deflate; unpack the zip first", name);
    if (entry.bytes >= limits::FILE_BYTES)
        fail(ErrorKind::OverLimit, "{} unpacks to more than the limit of {} MB", name, limits::FILE_BYTES >> 20);
    unzFile zip = archive_->zip.get();
    if (entry.bytes / BEST_DEFLATE_RATIO > archive_->stream.bytes.size() ||
        unzSetOffset64(zip, entry.place) != UNZ_OK || unzOpenCurrentFile(zip) != UNZ_OK)
        fail("damaged: {} is not as the zip's directory says", name);
    Bytes bytes(entry.bytes);
    const int count = bytes.empty() ? 0 : unzReadCurrentFile(zip, bytes.data(), bytes.size());
    if (unzCloseCurrentFile(zip) != UNZ_OK || count != std::ssize(bytes))
        fail("damaged: {} does not unpack to its length and checksum", name);
    return bytes;
}

}  // namespace ramptoon
