#include "output/svg.h"

#include <fmt/core.h>

#include <map>

#include "core/text.h"
#include "frame/seen.h"
#include "image/pixels.h"
#include "output/svg_path.h"
#include "render/painted_lines.h"
#include "render/strokes/strokes.h"

namespace ramptoon {
namespace {

// A path has one colour, so a stroke becomes several where its colour or its opacity changes by more than this.
constexpr float COLOR_DRIFT = 0.09f, OPACITY_DRIFT = 0.2f;

/// The paths of each model, by the name of their group.
using Groups = std::map<int, std::map<std::string, std::string>>;

std::string attribute_text(const std::string& text) {
    std::string escaped = printable(text);
    for (auto [plain, entity] : {std::pair("&", "&amp;"),
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\uffff", "\ufffd"},
                                 {"\ufffe", "\ufffd"}})
        escaped = replace_all(escaped, plain, entity);
    return escaped;
}

/// `color` is sRGB.
std::string path_element(const std::string& data, vec4 color) {
    const Rgba bytes = bytes_of(color);
    return fmt::format("<path fill=\"#{:02x}{:02x}{:02x}\"{} d=\"{}\"/>\n", bytes.r, bytes.g, bytes.b,
                       bytes.a < 250 ? fmt::format(" fill-opacity=\"{:.2f}\"", color.a) : "", data);
}

void add_stroke(const Frame& frame, std::span<const StrokePoint> points, Groups& groups) {
    auto material = [&](size_t i) -> const Material& {
        return (*frame.material_table.materials)[material_index((*frame.triangles)[points[i].triangle])];
    };
    // Of the segment that ends at a point.
    auto color = [&](size_t i) {
        const StrokePoint &a = points[i - 1], &b = points[i];
        return vec4(srgb_from_linear(graded(frame.data.finish, (a.color + b.color) / 2.0f)),
                    (a.opacity + b.opacity) / 2);
    };
    for (size_t first = 1; first < points.size();) {
        size_t end = first;
        vec4 sum(0);
        auto goes_on = [&] {
            const vec4 drift = glm::abs(color(end) - color(first));
            return is_inked(points[end - 1], points[end]) && material(end).owner == material(first).owner &&
                   material(end).part == material(first).part && std::max({drift.r, drift.g, drift.b}) <= COLOR_DRIFT &&
                   drift.a <= OPACITY_DRIFT;
        };
        for (; end < points.size() && goes_on(); ++end) sum += color(end);
        if (end > first)
            groups[material(first).owner][part_name(material(first).part)] += path_element(
                stroke_path(points.subspan(first - 1, end - first + 1)), sum / static_cast<float>(end - first));
        first = std::max(end, first + 1);
    }
}

/// Inkscape shows these groups as layers, and other programs go by the ID.
std::string layer_element(const std::string& id, const std::string& label, const std::string& contents) {
    return fmt::format("<g id=\"{}\" inkscape:groupmode=\"layer\" inkscape:label=\"{}\">\n{}</g>\n", id,
                       attribute_text(label), contents);
}

}  // namespace

std::string encode_svg(const Frame& frame, const Picture& features, std::span<const std::string> names) {
    Groups groups;
    for (const PaintedLines& lines : find_painted_lines(frame, features)) {
        if (const std::string data = coverage_path(lines.coverage, lines.size, lines.corner); !data.empty())
            groups[lines.model]["features"] = path_element(data, {srgb_from_linear(lines.color), 1});
    }
    for (const Stroke& stroke : find_strokes(frame)) add_stroke(frame, stroke, groups);

    auto length = [&](int pixels) {
        return features.dpi() > 0 ? fmt::format("{:.3f}mm", 25.4 * pixels / features.dpi()) : std::to_string(pixels);
    };
    std::string svg = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
        "xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {} "
        "{}\">\n",
        length(features.width()), length(features.height()), features.width(), features.height());
    for (const auto& [model, parts] : groups) {
        std::string contents;
        for (const auto& [part, paths] : parts)
            contents += layer_element(fmt::format("model{}-{}", model + 1, part), part, paths);
        svg += layer_element(fmt::format("model{}", model + 1), names[model], contents);
    }
    return svg + "</svg>\n";
}

}  // namespace ramptoon
