#version 460
#include "vulkan/shaders/blur.glsl"

void main() { blur(job.half_blurred, job.pixels, ivec2(0, 1)); }
