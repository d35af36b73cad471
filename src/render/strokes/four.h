// Four floats at once. Strokes spend their time on tests that no branch could predict, so these have no branches.
#pragma once

#include <array>
#include <cstring>

namespace ramptoon {

using Four = float __attribute__((vector_size(16)));
using FourFlags = int __attribute__((vector_size(16)));  // -1 or 0

inline Four load_four(const float* first) {
    Four four;
    std::memcpy(&four, first, sizeof four);
    return four;
}

inline FourFlags load_four(const int* first) {
    FourFlags four;
    std::memcpy(&four, first, sizeof four);
    return four;
}

inline void store_four(float* first, Four four) { std::memcpy(first, &four, sizeof four); }
inline void store_four(int* first, FourFlags four) { std::memcpy(first, &four, sizeof four); }

/// The first four floats at each of four addresses, as four vectors that hold the first of each, the second, and so on.
inline std::array<Four, 4> load_columns(const float* a, const float* b, const float* c, const float* d) {
    auto low = [](Four p, Four q) { return __builtin_shufflevector(p, q, 0, 4, 1, 5); };
    auto high = [](Four p, Four q) { return __builtin_shufflevector(p, q, 2, 6, 3, 7); };
    const Four first = low(load_four(a), load_four(c)), second = low(load_four(b), load_four(d));
    const Four third = high(load_four(a), load_four(c)), fourth = high(load_four(b), load_four(d));
    return {low(first, second), high(first, second), low(third, fourth), high(third, fourth)};
}

inline Four least_of(Four a, Four b) { return a < b ? a : b; }
inline Four greatest_of(Four a, Four b) { return a > b ? a : b; }

/// A bit each.
inline unsigned bits_of(FourFlags flags) {
    flags &= FourFlags{1, 2, 4, 8};
    flags |= __builtin_shufflevector(flags, flags, 2, 3, 0, 1);
    return flags[0] | flags[1];
}

}  // namespace ramptoon
