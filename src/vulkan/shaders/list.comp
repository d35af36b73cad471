#version 460
#include "vulkan/shaders/bin.glsl"

void visit(int bin, int face) {
    if (!entries_fit()) return;
    int entry = atomicAdd(job.bins[bin].end, 1);
    CELL(job.entries, entry) = face;
}
