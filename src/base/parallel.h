#pragma once

#include <cstddef>
#include <functional>

namespace ramptoon {

/// Calls `work(i)` for each i below `count`, on all threads and in no fixed order.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// Likewise, but starts them in order, for a few items of which the first take longest.
void parallel_in_order(size_t count, const std::function<void(size_t)>& work);

/// Likewise for `work(begin, end)` over ranges of `step` items. The ranges do not depend on the number of threads.
void parallel_ranges(size_t count, size_t step, const std::function<void(size_t, size_t)>& work);

void parallel_pair(const std::function<void()>& first, const std::function<void()>& second);

}  // namespace ramptoon
