#pragma once

#include <chrono>
#include <utility>

namespace ramptoon {

class Stopwatch {
public:
    /// Milliseconds since the last lap.
    double lap() {
        auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(start_, now)).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ramptoon
