// One thread a primitive. This runs twice: to count each bin's primitives, and once the bins have room, to list them.
#include "render/vulkan/shaders/prelude.glsl"

layout(local_size_x = GROUP_THREADS) in;

void visit(int bin, int primitive);

void main() {
    int primitive = item_number();
    if (primitive >= 2 * (frame.triangle_count + frame.fin_count)) return;
    ivec4 bounds = pixel_bounds(primitive) - ivec4(0, band.top, 0, band.top);
    if (bounds.z < bounds.x || bounds.w < 0 || bounds.y >= band.rows) return;
    ivec4 range = clamp(bounds, ivec4(0), ivec2(frame.size.x, band.rows).xyxy - 1) / GPU_TILE;
    bool large = (range.z - range.x + 1) * (range.w - range.y + 1) > REGION_TILES * REGION_TILES / 2;
    if (large) range /= REGION_TILES;
    for (int y = range.y; y <= range.w; ++y) {
        for (int x = range.x; x <= range.z; ++x)
            visit(large ? region_bin(ivec2(x, y)) : tile_bin(ivec2(x, y)), primitive);
    }
}
