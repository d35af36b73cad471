// One thread a face. This runs twice: to count each bin's faces, and once the bins have room, to list them.
#include "vulkan/shaders/prelude.glsl"

layout(local_size_x = GROUP_THREADS) in;

void visit(int bin, int face);

void main() {
    int face = item_number();
    if (face >= 2 * frame.triangle_count) return;
    ivec4 bounds = pixel_bounds(face) - ivec4(0, job.top, 0, job.top);
    if (bounds.z < bounds.x || bounds.w < 0 || bounds.y >= job.rows) return;
    ivec4 range = clamp(bounds, ivec4(0), ivec2(frame.size.x, job.rows).xyxy - 1) / GPU_TILE;
    bool large = (range.z - range.x + 1) * (range.w - range.y + 1) > REGION_TILES * REGION_TILES / 2;
    if (large) range /= REGION_TILES;
    for (int y = range.y; y <= range.w; ++y) {
        for (int x = range.x; x <= range.z; ++x) visit(large ? region_bin(ivec2(x, y)) : tile_bin(ivec2(x, y)), face);
    }
}
