#include "image/pixel_lines.h"

#include <utility>

#include <vector>

namespace ramptoon {
namespace {

constexpr size_t SHORTEST_LINE = 4;  // pixels

/// Clockwise from above.
constexpr std::array<ivec2, 8> AROUND{{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

class PixelLines {
public:
    PixelLines(const Picture& bare, const Picture& ink)
        : bare_(bare), ink_(ink), size_(ink.width(), ink.height()), roles_(size_t{1} * size_.x * size_.y) {
        each_pixel([&](ivec2 at) {
            role(at) = is_rim(at) ? Role::Rim : is_opaque(ink_, at) ? Role::Line : Role::None;
        });
        thin();
        drop_strays();
    }

    template <typename Visit>
    void each_pixel(Visit visit) const {
        for (int y = 0; y < size_.y; ++y) {
            for (int x = 0; x < size_.x; ++x) visit(ivec2(x, y));
        }
    }

    [[nodiscard]] bool is_line(ivec2 at) const { return holds(at) && roles_[index_of(at)] != Role::None; }

    /// The ink at a pixel, or else within two of it. Clear if there is none.
    [[nodiscard]] Rgba ink_near(ivec2 at) const {
        if (is_opaque(ink_, at)) return {glm::u8vec3(rgba_at(ink_, at)), 255};
        for (int reach : {1, 2}) {
            for (ivec2 step : AROUND) {
                if (is_opaque(ink_, at + step * reach)) return ink_near(at + step * reach);
            }
        }
        return Rgba(0);
    }

private:
    /// The rim is the silhouette's line, which is never thinned.
    enum class Role : uint8_t { None, Line, Rim };

    [[nodiscard]] bool holds(ivec2 at) const { return glm::clamp(at, ivec2(0), size_ - 1) == at; }
    [[nodiscard]] size_t index_of(ivec2 at) const { return size_t{1} * at.y * size_.x + at.x; }
    [[nodiscard]] bool is_opaque(const Picture& picture, ivec2 at) const {
        return holds(at) && rgba_at(picture, at).a >= 128;
    }
    Role& role(ivec2 at) { return roles_[index_of(at)]; }

    /// The pixels that share a side with the figure make a line round it that has no gap and no doubled corner.
    [[nodiscard]] bool is_rim(ivec2 at) const {
        bool touches = false;
        for (size_t i = 0; i < AROUND.size(); i += 2) touches = touches || is_opaque(bare_, at + AROUND[i]);
        return touches && !is_opaque(bare_, at) && ink_near(at).a > 0;
    }

    /// Whether it is no end of a line, and its neighbours hold together without it: Yokoi's connectivity number is 1.
    [[nodiscard]] bool is_spare(ivec2 at) const {
        auto is_set = [&](size_t i) { return is_line(at + AROUND[i % 8]); };
        int groups = 0;
        for (size_t i = 0; i < 8; i += 2) groups += !is_set(i) && (is_set(i + 1) || is_set(i + 2)) ? 1 : 0;
        int neighbours = 0;
        int in_a_row = 0;
        for (size_t i = 0; i < 8; ++i) {
            neighbours += is_set(i) ? 1 : 0;
            in_a_row += is_set(i) && is_set(i + 1) ? 1 : 0;
        }
        const bool is_end = neighbours <= 1 || (neighbours == 2 && in_a_row == 1);  // the second, of a staircase
        return groups == 1 && !is_end;
    }

    /// From each side in turn, so that a line keeps to its middle.
    void thin() {
        for (bool has_changed = true; std::exchange(has_changed, false);) {
            for (size_t side : {0, 4, 2, 6}) {
                std::vector<ivec2> border;
                each_pixel([&](ivec2 at) {
                    if (role(at) == Role::Line && !is_line(at + AROUND[side])) border.push_back(at);
                });
                for (ivec2 at : border) {
                    if (!is_spare(at)) continue;
                    role(at) = Role::None;
                    has_changed = true;
                }
            }
        }
    }

    void drop_strays() {
        std::vector<bool> is_seen(roles_.size());
        each_pixel([&](ivec2 start) {
            std::vector<ivec2> line;
            auto reach = [&](ivec2 at) {
                if (!holds(at) || role(at) != Role::Line || is_seen[index_of(at)]) return;
                is_seen[index_of(at)] = true;
                line.push_back(at);
            };
            reach(start);
            for (size_t next = 0; next < line.size(); ++next) {
                for (ivec2 step : AROUND) reach(line[next] + step);
            }
            if (line.size() >= SHORTEST_LINE) return;
            for (ivec2 at : line) role(at) = Role::None;
        });
    }

    const Picture& bare_;
    const Picture& ink_;
    ivec2 size_;
    std::vector<Role> roles_;
};

}  // namespace

void draw_pixel_lines(const Picture& picture, const Picture& bare, const Picture& ink, Rgba background) {
    const PixelLines lines(bare, ink);
    lines.each_pixel([&](ivec2 at) {
        if (lines.is_line(at)) {
            rgba_at(picture, at) = lines.ink_near(at);
        } else if (rgba_at(ink, at).a > 0) {
            rgba_at(picture, at) = rgba_at(bare, at).a >= 128 ? rgba_at(bare, at) : background;
        }
    });
}

}  // namespace ramptoon
