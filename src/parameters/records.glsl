// The parameters as a shader reads them, laid out alike in C++ and in GLSL.

// The choices of material.def, scene.def and light.def, in the order of their lists.
CONSTANT int MODEL_RAMP = 0, MODEL_THREE_POINT = 1;
CONSTANT int PART_OTHER = 0, PART_SKIN = 1, PART_FACE = 2, PART_EYE = 3, PART_BROW = 4, PART_HAIR = 5, PART_CLOTH = 6;
CONSTANT int ALPHA_OPAQUE = 0, ALPHA_MASK = 1, ALPHA_BLEND = 2;
CONSTANT int ALPHA_AUTO = 3;  // the material table makes it one of those
CONSTANT int SPHERE_MULTIPLY = 0, SPHERE_ADD = 1;
CONSTANT int BLEND_ADD = 0, BLEND_MAX = 1, BLEND_SUM = 2;
CONSTANT int OUTLINE_PIXELS = 0, OUTLINE_WORLD = 1, OUTLINE_SCREEN = 2;
CONSTANT int SPECULAR_SPOT = 0, SPECULAR_RING = 1;
CONSTANT int LINE_CREASES = 0, LINE_BORDERS = 1, LINE_EDGES = 2, LINE_INTERSECTIONS = 3, LINE_CUTOUTS = 4;
CONSTANT int LINES_HULL = 0, LINES_STROKES = 1;
CONSTANT int LIGHT_DIRECTIONAL = 0, LIGHT_POINT = 1, LIGHT_SPOT = 2;
CONSTANT int ROLE_KEY = 0, ROLE_FILL = 1, ROLE_KICK = 2;
CONSTANT int SPACE_WORLD = 0, SPACE_CAMERA = 1;

// The choices of a map.
CONSTANT int SOURCE_IMAGE = 0, SOURCE_VERTEX = 1, SOURCE_NOISE = 2, SOURCE_DOTS = 3, SOURCE_HATCHING = 4;
CONSTANT int SOURCE_PEN = 5, SOURCE_PRESSURE = 6, SOURCE_PENCIL = 7;  // the built-in brushes
CONSTANT int WRAP_REPEAT = 0, WRAP_CLAMP = 1, WRAP_MIRROR = 2;
CONSTANT int UV_SCREEN = -1;

// Makes a table of parameters into the fields of a record.
// A ramp is its row in the frame's atlas; a map is its slot, or NONE.
#define NumberField float
#define IntegerField int
#define FlagField int
#define ChoiceField int
#define SetField int
#define ColorField vec3
#define BackdropField vec4
#define DirectionField vec3
#define PositionField vec3
#define DiffuseRampField int
#define SpecularRampField int
#define TextureField int
#define MatcapField int
#define MaskField int
#define SharpMaskField int
#define OffsetMapField int
#define FaceMapField int
#define NormalMapField int
#define BrushField int
#define GROUP(title)
#define PARAMETER(kind, name, initial, least, greatest, detail, help) kind##Field name;

RECORD(Material) {
#include "parameters/material.def"
    int owner;   // which model it belongs to
    int number;  // equal for the draws of one of that model's materials
    int is_ground;
    int is_faint;    // blended, and nowhere opaque enough to stop a ray
    int first_map;   // slot i is frame.maps[first_map + i]
    int pixel_maps;  // this many slots are read at every fragment; the rest only where they are used
};

RECORD(Light){
#include "parameters/light.def"
};

struct Output {
#include "parameters/output.def"
};

#undef PARAMETER
#undef GROUP
