// Between the library's values, Qt's, and a look file's text.
#pragma once

#include <ramptoon/ramptoon.h>

#include <QColor>
#include <QImage>
#include <algorithm>
#include <cmath>

namespace studio {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }
inline std::string toml_text(const QString& text) { return ramptoon::in_quotes(text.toStdString()); }
inline std::string toml_number(double value) { return QString::number(value, 'g', 5).toStdString(); }
inline std::string toml_vector(double x, double y, double z) {
    return "[" + toml_number(x) + ", " + toml_number(y) + ", " + toml_number(z) + "]";
}

/// "shadow_color" as "Shadow color".
inline QString title_of(std::string_view name) {
    QStringList words = qt(name).split('_');
    for (QString& word : words) word = word == "ao" || word == "uv" || word == "id" ? word.toUpper() : word;
    return words.join(' ').replace(0, 1, words[0].left(1).toUpper());
}

inline float decoded(float srgb) { return srgb <= 0.04045f ? srgb / 12.92f : std::pow((srgb + 0.055f) / 1.055f, 2.4f); }
inline float encoded(float linear) {
    return linear <= 0.0031308f ? 12.92f * std::max(linear, 0.0f)
                                : std::min(1.055f * std::pow(linear, 1 / 2.4f) - 0.055f, 1.0f);
}
inline QColor color_of(std::span<const float> linear) {
    return QColor::fromRgbF(encoded(linear[0]), encoded(linear[1]), encoded(linear[2]));
}

inline QImage image_of(const ramptoon::Picture& picture) {
    return QImage(picture.bytes().data(), picture.width(), picture.height(), QImage::Format_RGBA8888).copy();
}

}  // namespace studio
