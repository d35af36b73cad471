#version 460
#include "vulkan/shaders/blur.glsl"

void main() { blur(job.pixels, job.half_blurred, ivec2(1, 0)); }
