#version 460
// One thread a pixel.
#include "render/vulkan/shaders/prelude.glsl"

layout(local_size_x = GROUP_THREADS) in;

void main() {
    int pixel = item_number();
    ivec2 at = ivec2(pixel % frame.size.x, pixel / frame.size.x);
    if (at.y >= band.rows || !entries_fit()) return;
    bool busy = is_busy(at / GPU_TILE);
    int opaque = busy ? CELL(band.heads, 2 * pixel) : NONE;
    int blended = busy ? in_blending_order(CELL(band.heads, 2 * pixel + 1)) : NONE;
    PixelInk ink = ink_at(at.x, at.x, at.y + band.top);
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) {
        int pass = frame.passes[pass_index];
        vec4 under = composite(opaque, blended, pass_index, is_inked_pass(pass) ? ink.open : ALL_SAMPLES);
        vec4 color = finished(pass, inked(pass, under, ink.color), at.x, at.y + band.top);
        int place = pass_index * frame.size.x * band.rows + pixel;
        if (band.float_pixels != 0) {
            FLOAT_CELL(band.pixels, place) = color;
        } else {
            CELL(band.pixels, place) = packed_pixel(pass, color);
        }
    }
}
