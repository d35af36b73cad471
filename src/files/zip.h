#pragma once

#include <memory>

#include "files/files.h"

namespace ramptoon {

/// A zip archive in memory. Nothing is unpacked until it is asked for, and nothing ever to a disk.
class Zip {
public:
    struct Entry {
        std::string name;  // in UTF-8, with forward slashes
        bool was_shift_jis;
        uint64_t bytes;
        bool is_encrypted;
        int method;
        uint64_t place;  // in the archive's directory
    };

    explicit Zip(Bytes file);
    ~Zip();

    /// Its files, without those that are hidden or that macOS adds.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    /// The error names the entry.
    Bytes read(const Entry& entry);

private:
    struct Archive;
    std::unique_ptr<Archive> archive_;
    std::vector<Entry> entries_;
};

}  // namespace ramptoon
