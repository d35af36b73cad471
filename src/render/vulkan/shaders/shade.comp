#version 460
// One thread a fragment.
#include "render/vulkan/shaders/prelude.glsl"

layout(local_size_x = GROUP_THREADS) in;

void main() {
    if (item_number() >= min(band.counters.fragments, band.fragment_capacity)) return;
    Fragment fragment = fragments[item_number()];
    int primitive = fragment.primitive;

    shade_fragment(frame.materials[material_of(primitive)], corners_of(triangle_at(primitive)), is_hull(primitive),
                   fragment.pixel, marked_samples(fragment.samples, primitive));
}
