#pragma once

#include <string>

#include "base/files.h"

namespace ramptoon {

/// Another program, started with no shell. If it is still running when this is destroyed, it is killed.
class Process {
public:
    struct Result {
        bool succeeded;
        Bytes output;
        std::string errors;
        std::string ending;  // how it failed, as in "exited with status 1"
    };

    explicit Process(const std::vector<std::string>& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Writes to its standard input. False if it no longer reads.
    bool send(ByteSpan bytes);

    /// Closes its input and waits for it.
    Result finish();

private:
    void close_input();

    int id_ = 0;
    int input_ = -1;
    File output_{std::tmpfile()};  // files rather than pipes, so that it never waits for us to read
    File errors_{std::tmpfile()};
};

}  // namespace ramptoon
