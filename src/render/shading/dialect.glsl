// What makes the shared files valid GLSL; core/glsl.h and render/cpu/lanes.h are its twins for C++.
// A capitalised type holds one value a lane. A GPU runs each lane as a thread, so here they are the plain types.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require

#define CONSTANT const
#define INLINE
#define assert(condition)
#define RECORD(name) layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer name
#define ALIGNED_RECORD(name) layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer name
#define POINTER_RECORD(name) layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer name
#define SCRATCH_RECORD(name) layout(buffer_reference, scalar, buffer_reference_align = 16) buffer name
#define POINTER(type) type
#define IN(type) type
#define INOUT(type) inout type
#define UNROLL [[unroll]]
#define EXACT precise

#define Bool bool
#define Int int
#define Float float
#define Vec2 vec2
#define Vec3 vec3
#define Vec4 vec4

const int LANES = 1;

#define select(condition, yes, no) ((condition) ? (yes) : (no))
#define any_lane(condition) (condition)
#define lane_bits(condition) ((condition) ? 1 : 0)
#define lane_sum(value) (value)
#define lane_least(value) (value)
#define lane_number() 0
#define load_lanes(array, first) array[first]
#define gather(records, index) records[index].v

const int NONE = -1;

#include "parameters/records.glsl"

#include "frame/records.glsl"
