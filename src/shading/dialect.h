// What makes the .glsl files valid C++; dialect.glsl is its twin for GLSL. Including this gives the frame's records.
#pragma once

#include "base/math.h"

#define CONSTANT static constexpr
#define RECORD(name) struct name
#define QUAD_RECORD(name) struct name
#define POINTER_RECORD(name) struct name
#define SCRATCH_RECORD(name) struct name
#define POINTER(type) const type*
#define IN(type) const type&
#define INOUT(type) type&
#define UNROLL _Pragma("GCC unroll 16")
#define EXACT  // the build turns off fused multiply-add

namespace ramptoon {
#include "shading/records.glsl"
}  // namespace ramptoon
