// Paint programs blend in sRGB, and the renderer in linear light. So each layer is solved for: it is whatever takes the
// layers below it, as a paint program would blend them, to the next step of the picture.
#include "output/paint_layers.h"

#include "core/parallel.h"
#include "image/pixels.h"
#include "image/psd_writer.h"

namespace ramptoon {
namespace {

// Colours here are sRGB with straight alpha, from 0 to 1.

constexpr float LEVEL = 1.0f / 255;

float greatest_channel(vec3 color) { return std::max({color.r, color.g, color.b}); }

/// Rounds a layer's pixel to what is stored.
vec4 stored(Rgba& place, vec4 color) { return shares_of(place = bytes_of(color)); }

vec4 laid_over(vec4 top, vec4 under) {
    const float alpha = top.a + under.a * (1 - top.a);
    return {glm::mix(vec3(under), vec3(top), alpha > 0 ? top.a / alpha : 0), alpha};
}

/// What turns `under` into `target` when it is laid over it. It is as opaque as `alpha` if it can be.
vec4 layer_between(vec4 under, vec4 target, float alpha) {
    const vec3 change = vec3(target) - vec3(under);
    if (under.a < 1) {
        // The alphas all but settle it.
        const float needed = (target.a - under.a) / (1 - under.a), slack = LEVEL / (1 - under.a);
        alpha = std::clamp(alpha, needed - slack, needed + slack);
    } else {
        const vec3 room = glm::mix(vec3(under), 1.0f - vec3(under), glm::greaterThan(change, vec3(0)));
        alpha = std::max(alpha, greatest_channel(glm::max(glm::abs(change) - LEVEL, 0.0f) / glm::max(room, LEVEL)));
    }
    alpha = std::round(std::min(alpha, 1.0f) * 255) * LEVEL;
    if (alpha <= 0) return vec4(0);
    return {(vec3(target) * target.a - vec3(under) * (under.a * (1 - alpha))) / alpha, alpha};
}

/// At a soft edge, the alpha that comes nearest to `target` with the colour as it is. A paler colour would reach it
/// too, but would show as a fringe once the artist had painted under it.
float alpha_in_srgb(vec4 color, vec4 under, vec3 target) {
    const vec3 step = vec3(color) - vec3(under);
    const vec3 change = target - vec3(under);
    if (under.a < 1 || glm::length(step) < 0.1f || glm::length(change) < 2 * LEVEL) return color.a;
    return std::clamp(glm::dot(change, step) / glm::dot(step, step), 0.0f, 1.0f);
}

/// One pixel of each picture, which holds its pass at first and its layer in the end.
struct LayerPixel {
    Rgba &picture, &ink, &flats, &shade, &highlight, &rim, &tones, &features;
};

/// Shade, highlight, rim and tones, all clipped to the flats. Returns the colour that they make.
vec3 solve_colors(const LayerPixel& pixel) {
    auto step = [&](Rgba pass) { return vec3(shares_of(pass)); };
    vec3 color = shares_of(pixel.flats);
    const vec3 multiplier = glm::min((step(pixel.shade) + 1e-4f) / (color + 1e-4f), 1.0f);
    color *= vec3(stored(pixel.shade, {multiplier, greatest_channel(1.0f - multiplier) > LEVEL / 2 ? 1 : 0}));
    for (Rgba* layer : {&pixel.highlight, &pixel.rim}) {
        const vec3 light = glm::max(step(*layer) - color, 0.0f) / glm::max(1.0f - color, LEVEL);
        const bool shows = greatest_channel(step(*layer) - color) > LEVEL * 0.75f;
        color += (1.0f - color) * vec3(stored(*layer, shows ? vec4(light, 1) : vec4(0)));
    }
    const bool is_printed = pixel.features.b > 0;
    const vec3 printed = stored(pixel.tones, is_printed ? vec4(step(pixel.tones), 1) : vec4(0));
    return is_printed ? printed : color;
}

/// Returns what the layers make together. Leaves the ground's shadow in place of the features.
vec4 solve_pixel(const LayerPixel& pixel, vec4 background) {
    vec4 so_far = background;
    // Ink that covers the figure's side of an edge leaves less of the figure than a soft edge has.
    if (background.a == 0 && pixel.ink.a > 0 && pixel.ink.a < 255 && pixel.picture.a < 255) {
        const float left =
            std::max(shares_of(pixel.picture).a - shares_of(pixel.ink).a, 0.0f) / (1 - shares_of(pixel.ink).a);
        pixel.tones.a = std::min(pixel.tones.a, bytes_of(vec4(left)).a);
        pixel.flats.a = std::min(pixel.flats.a, pixel.tones.a);
    }
    if (const vec4 printed = shares_of(pixel.tones); printed.a > 0) {
        vec4 figure = printed;
        if (background.a > 0 && printed.a < 1) {
            const vec3 target = srgb_from_linear(
                glm::mix(linear_from_srgb(vec3(background)), linear_from_srgb(vec3(printed)), printed.a));
            figure = layer_between(background, {target, 1}, alpha_in_srgb(printed, background, target));
        }
        const float own = figure.a * std::min(shares_of(pixel.flats).a / printed.a, 1.0f);
        // Programs disagree on how layers blend over a soft edge, so there the flats hold the finished colour.
        if (pixel.flats.a < 255) stored(pixel.flats, {vec3(figure), own});
        const vec3 color = pixel.flats.a < 255 ? vec3(figure) : solve_colors(pixel);
        so_far = laid_over(stored(pixel.features, {vec3(figure), (figure.a - own) / std::max(1 - own, LEVEL)}), so_far);
        so_far = laid_over({color, shares_of(pixel.flats).a}, so_far);
    } else {
        pixel.flats = pixel.features = Rgba(0);
    }
    if (pixel.flats.a < 255) pixel.shade = pixel.highlight = pixel.rim = pixel.tones = Rgba(0);
    if (pixel.ink.a == 0) return so_far;
    const vec4 target = shares_of(pixel.picture);
    return laid_over(
        stored(pixel.ink, layer_between(so_far, target, alpha_in_srgb(shares_of(pixel.ink), so_far, target))), so_far);
}

}  // namespace

Bytes encode_paint_layers(std::span<const Picture> pictures, const Output& finish) {
    const Picture &picture = pictures[0], &ink = pictures[1], &flats = pictures[2], &shade = pictures[3],
                  &highlight = pictures[4], &rim = pictures[5], &tones = pictures[6], &ground = pictures[7];
    const bool has_background = finish.background.a > 0;
    const Rgba paper = has_background ? bytes_of({srgb_from_linear(vec3(finish.background)), 1}) : Rgba(255);
    const Picture background(picture.width(), picture.height(), PixelFormat::Bytes);
    const Picture glow = finish.bloom > 0 ? Picture(picture.width(), picture.height(), PixelFormat::Bytes) : Picture();
    std::atomic<bool> has_ground = false;
    parallel_for(picture.height(), [&](size_t y) {
        for (ivec2 at(0, y); at.x < picture.width(); ++at.x) {
            rgba_at(background, at) = paper;
            const vec4 made =
                solve_pixel({rgba_at(picture, at), rgba_at(ink, at), rgba_at(flats, at), rgba_at(shade, at),
                             rgba_at(highlight, at), rgba_at(rim, at), rgba_at(tones, at), rgba_at(ground, at)},
                            has_background ? shares_of(paper) : vec4(0));
            if (rgba_at(ground, at).a > 0 && rgba_at(flats, at).a == 0)
                has_ground.store(true, std::memory_order_relaxed);
            if (finish.bloom > 0) stored(rgba_at(glow, at), layer_between(made, shares_of(rgba_at(picture, at)), 0));
        }
    });

    std::vector<PsdLayer> layers{{.name = "background", .pixels = background, .is_hidden = !has_background}};
    if (has_ground) layers.push_back({"ground shadow", ground});
    layers.insert(layers.end(), {{"flats", flats},
                                 {"shade", shade, "mul ", true},
                                 {"highlight", highlight, "scrn", true},
                                 {"rim", rim, "scrn", true},
                                 {"tones", tones, "norm", true},
                                 {"ink", ink}});
    if (finish.bloom > 0) layers.push_back({"glow", glow});
    return encode_psd(layers, picture);
}

}  // namespace ramptoon
