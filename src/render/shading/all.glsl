// The whole renderer, less its loops over vertices, tiles and fragments. These files are in the subset common to GLSL
// and C++; docs/architecture.md has its rules.
//
// A back end first includes common.glsl and probe.glsl, then defines the following, and then includes this file.
//   frame                               the FrameData
//   screen_points, fragments            its scratch arrays
//   shown_at(pixel, sample)             the nearest opaque primitive at a sample, or NONE
//   samples_showing(pixel, primitive)   the mask of the samples at which that is `primitive`
//   add_opaque, add_blended             append a fragment to one of the pixel's two lists
//   set_color(pass_index, color)        keeps the colour of the fragment being shaded, for frame.passes[pass_index]
//   color_of(fragment, pass_index)      reads that back
//   start_walk(probe)                   a Walk through the triangles that a probe meets
//   walk_on(walk, probe)                moves to the next: walk.triangle, met in the lanes walk.met
//   surely_blocked(from, to)            true only if a surface stops a pixel's rays between two projected points

// Each file uses only those above it.
// clang-format off
#include "render/shading/trio.glsl"
#include "render/shading/corners.glsl"
#include "render/shading/texture.glsl"
#include "render/shading/maps.glsl"

// From vertices to fragments, and from shaded fragments to pixels.
#include "render/shading/project.glsl"
#include "render/shading/hull.glsl"
#include "render/shading/raster.glsl"
#include "render/shading/fragments.glsl"
#include "render/shading/blending.glsl"

// What is at a fragment.
#include "render/shading/shading_point.glsl"
#include "render/shading/slots.glsl"
#include "render/shading/surface.glsl"
#include "render/shading/paint.glsl"
#include "render/shading/head.glsl"

// What is around it.
#include "render/shading/beam.glsl"
#include "render/shading/shadows.glsl"
#include "render/shading/view_rays.glsl"

// Its colour.
#include "render/shading/ramp.glsl"
#include "render/shading/lights.glsl"
#include "render/shading/ramp_model.glsl"
#include "render/shading/three_point.glsl"
#include "render/shading/accents.glsl"
#include "render/shading/halftone.glsl"
#include "render/shading/lighting.glsl"
#include "render/shading/layers.glsl"
#include "render/shading/shade.glsl"

#include "render/shading/ink.glsl"
#include "render/shading/finish.glsl"
// clang-format on
