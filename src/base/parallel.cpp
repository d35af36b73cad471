#include "base/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <atomic>

namespace ramptoon {

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
    tbb::parallel_for(size_t{0}, count, work, tbb::simple_partitioner());
}

void parallel_in_order(size_t count, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    parallel_for(count, [&](size_t) { work(next++); });
}

void parallel_ranges(size_t count, size_t step, const std::function<void(size_t, size_t)>& work) {
    parallel_for((count + step - 1) / step, [&](size_t i) { work(i * step, std::min(count, (i + 1) * step)); });
}

void parallel_pair(const std::function<void()>& first, const std::function<void()>& second) {
    tbb::parallel_invoke(first, second);
}

}  // namespace ramptoon
