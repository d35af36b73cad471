// All of the library's threads. parallel_tbb.cpp has them, and parallel_serial.cpp is for a build without.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace ramptoon {

/// Calls `work(i)` for each i below `count`, on all threads and in no fixed order.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

void parallel_pair(const std::function<void()>& first, const std::function<void()>& second);

/// For `std::async`.
std::launch in_background();

/// As parallel_for, but starts them in order, for a few items of which the first take longest.
inline void parallel_in_order(size_t count, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    parallel_for(count, [&](size_t) { work(next++); });
}

/// Calls `work(begin, end)` over ranges of `step` items. The ranges do not depend on the number of threads.
inline void parallel_ranges(size_t count, size_t step, const std::function<void(size_t, size_t)>& work) {
    parallel_for((count + step - 1) / step, [&](size_t i) { work(i * step, std::min(count, (i + 1) * step)); });
}

/// As parallel_ranges, with a list for `work` to add to as its third argument. Returns those lists joined in order.
template <typename T, typename Work>
std::vector<T> parallel_collect(size_t count, size_t step, Work work) {
    std::vector<std::vector<T>> lists((count + step - 1) / step);
    parallel_ranges(count, step, [&](size_t begin, size_t end) { work(begin, end, lists[begin / step]); });
    size_t total = 0;
    for (const std::vector<T>& list : lists) total += list.size();
    std::vector<T> all;
    all.reserve(total);
    for (std::vector<T>& list : lists) std::ranges::move(list, std::back_inserter(all));
    return all;
}

}  // namespace ramptoon
