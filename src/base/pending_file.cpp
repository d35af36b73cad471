#include "base/pending_file.h"

#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <random>
#include <set>

#include "base/fail.h"

namespace ramptoon {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view TEMPORARY_PREFIX = ".ramptoon-";

/// How the names of this machine's temporary files start.
std::string local_prefix() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format("{}{:04x}-", TEMPORARY_PREFIX, std::hash<std::string_view>()(host.data()) & 0xffff);
}

void remove_if_abandoned(const Path& temporary) {
    // Some network file systems keep a lock to one machine, so another machine's file must also have lain still.
    constexpr std::chrono::hours STILL(1);
    std::error_code gone;
    if (!temporary.filename().string().starts_with(local_prefix()) &&
        fs::last_write_time(temporary, gone) + STILL > fs::file_time_type::clock::now())
        return;
    File file(std::fopen(temporary.c_str(), "r+e"));
    if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0) fs::remove(temporary, gone);
}

/// Removes what killed runs left in a folder. A process looks once, since it may write a million frames there.
void sweep(const Path& folder) {
    static std::mutex mutex;
    static std::set<Path> swept;
    std::scoped_lock lock(mutex);
    if (!swept.insert(folder).second) return;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        std::string name = entry.path().filename();
        if (name.starts_with(TEMPORARY_PREFIX) && name.ends_with(".tmp") && entry.is_regular_file(unreadable))
            remove_if_abandoned(entry.path());
    }
}

void wait_for_lock(std::FILE* file) {
    while (flock(fileno(file), LOCK_EX) != 0 && errno == EINTR) continue;
}

}  // namespace

Path destination_of(const Path& path) {
    std::error_code error;
    // The first round stops following links at a folder that is missing.
    Path real = fs::weakly_canonical(fs::weakly_canonical(fs::absolute(path, error), error), error);
    return error ? path : real;
}

PendingFile::PendingFile(Path path) : path_(std::move(path)), target_(destination_of(path_)) {
    std::error_code error;
    fs::create_directories(target_.parent_path(), error);
    if (error) give_up(error.message());
    fs::file_status existing = fs::status(target_, error);
    if (fs::exists(existing) && !fs::is_regular_file(existing)) give_up("not a file");
    sweep(target_.parent_path());
    do {  // another process's sweep may take the file before it is locked
        temporary_ = target_.parent_path() / fmt::format("{}{:08x}.tmp", local_prefix(), std::random_device()());
        lock_.reset(std::fopen(temporary_.c_str(), "wbxe"));
        if (!lock_) give_up(last_error());
        wait_for_lock(lock_.get());
    } while (!fs::exists(temporary_, error));
    file_.reset(std::fopen(temporary_.c_str(), "abe"));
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

void PendingFile::commit_as(const Path& target) {
    std::error_code error;
    fs::file_status existing = fs::status(target, error);
    if (fs::exists(existing)) fs::permissions(temporary_, existing.permissions(), error);
    // Replacing a file with data that has not reached the disk could lose both to a power cut.
    bool flushed = std::fflush(file_.get()) == 0 && (!fs::exists(existing) || fsync(fileno(file_.get())) == 0);
    if (!flushed || std::fclose(file_.release()) != 0 || std::rename(temporary_.c_str(), target.c_str()) != 0)
        give_up(last_error());
}

void write_file(const Path& path, ByteSpan bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
}

File open_exclusively(const Path& path) {
    std::error_code reported_below;
    fs::create_directories(path.parent_path(), reported_below);
    File file(std::fopen(path.c_str(), "abe"));
    if (!file) fail("{}: cannot write it: {}", path.string(), last_error());
    wait_for_lock(file.get());
    return file;
}

}  // namespace ramptoon
