#version 460
// One thread a fragment.
#include "vulkan/shaders/prelude.glsl"

layout(local_size_x = GROUP_THREADS) in;

void main() {
    if (item_number() >= min(job.counters.fragments, job.fragment_capacity)) return;
    Fragment fragment = fragments[item_number()];
    int face = fragment.face;
    fragment.color = shade_fragment(frame.materials[material_of(face)], corners_of(frame.triangles[face >> 1]),
                                    is_hull(face), fragment.pixel, marked_samples(fragment.samples, face));
}
