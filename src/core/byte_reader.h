#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "core/bytes.h"
#include "core/fail.h"
#include "core/math.h"

namespace ramptoon {

/// Reads a binary file from start to end, and throws where it ends too soon.
class ByteReader {
public:
    explicit ByteReader(ByteSpan bytes, std::endian order = std::endian::little) : bytes_(bytes), order_(order) {}

    /// Names what comes next, for the messages.
    void enter(std::string_view section) { section_ = section; }
    [[nodiscard]] std::string_view section() const { return section_; }

    [[nodiscard]] size_t offset() const { return offset_; }
    [[nodiscard]] size_t left() const { return bytes_.size() - offset_; }

    ByteSpan take(uint64_t count) {
        need(count);
        offset_ += count;
        return bytes_.subspan(offset_ - count, count);
    }

    template <typename T>
    T get() {
        std::array<uint8_t, sizeof(T)> raw{};
        std::copy_n(take(raw.size()).begin(), raw.size(), raw.begin());
        if (order_ != std::endian::native) std::ranges::reverse(raw);
        return std::bit_cast<T>(raw);
    }

    float number() { return static_cast<float>(tamed(get<float>())); }

    template <int N>
    glm::vec<N, float> numbers() {
        glm::vec<N, float> values;
        for (int i = 0; i < N; ++i) values[i] = number();
        return values;
    }

    /// Enters a list that starts with its length, once the file is seen to have room for that many items.
    template <typename Length = uint32_t>
    size_t list(std::string_view section, uint64_t least_item_bytes, uint64_t limit = UINT64_MAX) {
        enter(section);
        const uint64_t length = get<Length>();
        need(length * least_item_bytes);
        if (length > limit) fail(ErrorKind::OverLimit, "more than the limit of {} {}", limit, section);
        return length;
    }

private:
    void need(uint64_t count) const {
        if (count > left()) fail("truncated or damaged: it ends within its {}", section_);
    }

    ByteSpan bytes_;
    std::endian order_;
    size_t offset_ = 0;
    std::string_view section_ = "header";
};

}  // namespace ramptoon
