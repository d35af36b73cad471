// The start of every pass: the frame, the job, and the shading source.

#include "shading/dialect.glsl"

#include "vulkan/job.glsl"

layout(binding = 0, scalar) uniform Uniforms {
    FrameData frame;
    Job job;
};

ScreenPoint screen_points = job.screen_points;
Fragment fragments = job.fragments;

#define CELL(cells, i) cells[(i) >> 2].v[(i)&3]

int group_number() { return int(gl_WorkGroupID.y * GROUPS_ACROSS + gl_WorkGroupID.x); }
int item_number() { return group_number() * GROUP_THREADS + int(gl_LocalInvocationIndex); }

int tile_bin(ivec2 tile) { return tile.y * job.tiles.x + tile.x; }
int region_bin(ivec2 region) { return job.tiles.x * job.tiles.y + region.y * job.regions.x + region.x; }
bool is_busy(ivec2 tile) {
    return job.bins[tile_bin(tile)].count + job.bins[region_bin(tile / REGION_TILES)].count > 0;
}
bool entries_fit() { return job.counters.entries <= job.entry_capacity; }

// Only the rasteriser defines and calls these.
int shown_at(int pixel, int index);
int samples_showing(int pixel, int face);
void add_opaque(int pixel, int face, int samples);
void add_blended(int pixel, int face, int samples, float depth);

#include "shading/common.glsl"

#include "shading/probe.glsl"

#include "vulkan/shaders/walk.glsl"

#include "shading/all.glsl"
