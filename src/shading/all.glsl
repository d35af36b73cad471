// The whole renderer, less its loops over vertices, tiles and fragments. Before including this, a back end defines
//   frame                              the FrameData
//   screen_points, fragments           its scratch arrays
//   shown_at(pixel, sample)            the nearest opaque face at a sample, or NONE
//   samples_showing(pixel, face)       the mask of the samples at which that is `face`
//   add_opaque, add_blended            append a fragment to one of the pixel's two lists
//   start_walk(probe), walk_on(walk, probe)   visit the casters that a probe meets: walk.caster, in the lanes walk.met
//   surely_blocked(from, to)           true only if a surface stops a pixel's rays between two projected points
// and includes common.glsl and probe.glsl, which the last of those need.
// These files are in the subset common to GLSL and C++; docs/architecture.md has its rules.

#include "shading/texture.glsl"

#include "shading/maps.glsl"

#include "shading/project.glsl"

#include "shading/raster.glsl"

#include "shading/fragments.glsl"

#include "shading/surface.glsl"

#include "shading/paint.glsl"

#include "shading/head.glsl"

#include "shading/beam.glsl"

#include "shading/shadows.glsl"

#include "shading/inner_lines.glsl"

#include "shading/ramp.glsl"

#include "shading/lights.glsl"

#include "shading/ramp_model.glsl"

#include "shading/three_point.glsl"

#include "shading/accents.glsl"

#include "shading/lighting.glsl"

#include "shading/shade.glsl"

#include "shading/finish.glsl"
