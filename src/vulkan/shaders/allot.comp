#version 460
// One thread a bin: gives it room for its faces, and lists the tiles that have any.
#include "vulkan/shaders/prelude.glsl"

layout(local_size_x = GROUP_THREADS) in;

void main() {
    int bin = item_number();
    if (bin >= region_bin(job.regions - 1) + 1) return;
    if (job.bins[bin].count > 0) job.bins[bin].end = atomicAdd(job.counters.entries, job.bins[bin].count);
    if (bin >= region_bin(ivec2(0)) || !is_busy(ivec2(bin % job.tiles.x, bin / job.tiles.x))) return;
    int place = atomicAdd(job.counters.busy_tiles, 1);
    CELL(job.busy_tiles, place) = bin;
    if (place % GROUPS_ACROSS == 0) atomicMax(job.counters.tile_groups.y, place / GROUPS_ACROSS + 1);
}
