#version 460
#include "vulkan/shaders/bin.glsl"

void visit(int bin, int face) { atomicAdd(job.bins[bin].count, 1); }
