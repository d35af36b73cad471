// The data of a frame, laid out alike in C++ and in GLSL's scalar layout. core/glsl.h explains the macros.
// Pointers come first in a record, and a record that holds one has an even number of words.

CONSTANT int SAMPLES = 16;
CONSTANT int ALL_SAMPLES = 0xffff;
CONSTANT float NUDGE = 0.25f;  // pixels; see trio.glsl in render/shading

CONSTANT float LOOK_HEIGHT_PIXELS = 1080.0f;  // widths in a look are pixels of a picture this high

// In the order of ramptoon::Pass.
CONSTANT int PASS_PICTURE = 0, PASS_RAMP = 1, PASS_SHADOW = 2, PASS_NORMALS = 3, PASS_LIGHT_DATA = 4,
             PASS_SPECULAR_DATA = 5, PASS_DEPTH = 6, PASS_ID = 7, PASS_SHADOW_MASK = 8, PASS_INK = 9, PASS_FLATS = 10,
             PASS_BASE = 11, PASS_SHADE = 12, PASS_HIGHLIGHT = 13, PASS_RIM = 14, PASS_EMISSION = 15, PASS_LINES = 16,
             PASS_BACKGROUND = 17;
// The library's own. These four are the steps from the flats to the picture, with no lines and no background.
CONSTANT int PASS_SHADED = 18, PASS_HIGHLIT = 19, PASS_RIMLIT = 20, PASS_PRINTED = 21;
CONSTANT int PASS_FEATURES = 22;  // the lightness of a face's paint, how much is a face, and how much is halftoned
CONSTANT int PASS_GLOW = 23;      // the emission alone, which the back end then blurs
CONSTANT int PASS_COUNT = 24;
CONSTANT int GLOW_PIXELS = 4;  // that `bloom_size` spans in PASS_GLOW

// How a pass samples the scene. Passes that do so alike are rasterised and shaded together.
CONSTANT int SAMPLING_PICTURE = 0;  // surfaces, their outlines, and what shows through hair
CONSTANT int SAMPLING_DATA = 1;     // surfaces alone
CONSTANT int SAMPLING_CENTRES = 2;  // at each pixel's centre, since a blend of two depths or two IDs would be neither
CONSTANT int SAMPLING_GLOW = 3;
CONSTANT int MAX_PASSES = 13;  // of one sampling

INLINE bool is_color_pass(int pass) { return pass == PASS_PICTURE || (pass >= PASS_INK && pass <= PASS_PRINTED); }

ALIGNED_RECORD(Float4) { vec4 v; };
RECORD(Word) { int v; };

POINTER_RECORD(Texture) {
    POINTER(Word) words;  // MipChain::words
    int width;
    int height;
    int levels;
    int is_color;
};

CONSTANT int MAX_MAPS = 28;

RECORD(Map) {
    int source;
    int image;    // in frame.textures
    int channel;  // NONE for all four
    int uv_set;
    ivec2 wrap;
    int nearest;
    int animated;
    int weigh_by_alpha;
    vec3 u_from_uv1;
    vec3 v_from_uv1;
    vec2 nudge;  // pixels from the fragment
    vec4 gain;
    vec4 bias;
};

// A ramp is kept as running sums, so that its mean over any span is one subtraction. It is cut into RAMP_CELLS equal
// cells, with one more at each end for its value at 0 and at 1. A row of the atlas is these Float4s:
//   0        x: the coordinate up to which the ramp keeps its first value
//   1 + 2i   the sum of colour * alpha over the first i cells
//   2 + 2i   the sum of colour * (1 - alpha) over them
CONSTANT int RAMP_CELLS = 1024;
CONSTANT int RAMP_ROW = 1 + 2 * (RAMP_CELLS + 3);

// How a triangle covers what is behind it, known from the alpha that its texels can have.
CONSTANT int COVER_NONE = 0, COVER_SOLID = 1, COVER_CUT = 2, COVER_BLEND = 3;

ALIGNED_RECORD(Triangle) {
    ivec3 corners;
    int tag;
};

INLINE int triangle_tag(int material, int cover) { return material * 4 + cover; }
INLINE int material_index(IN(Triangle) triangle) { return triangle.tag >> 2; }
INLINE int cover_kind(IN(Triangle) triangle) { return triangle.tag & 3; }

// A piece is a set of triangles that are connected. Vertices carry its tag in a float, which is never 0.
CONSTANT int MAX_PIECES = 1 << 24;  // that a float can tell apart; any more share tags
INLINE float piece_tag(int number, bool is_convex) {
    return float(number % MAX_PIECES + 1) * (is_convex ? 1.0f : -1.0f);
}
INLINE int piece_number(float tag) { return int(tag < 0.0f ? -tag : tag) - 1; }

// A node of the bounding volume hierarchy (BVH) that rays walk. The nodes are in depth-first order, so the first child
// follows its parent, and a walk needs no stack.
ALIGNED_RECORD(BvhNode) {
    vec3 low;
    int after;  // the next node that is not under this one
    vec3 high;
    int leaf;  // 0 unless it is one
};

CONSTANT int LEAF_COUNT_BITS = 3;
INLINE int leaf_tag(int first, int count) { return (first << LEAF_COUNT_BITS) + count; }
INLINE int leaf_first(IN(BvhNode) node) { return node.leaf >> LEAF_COUNT_BITS; }  // in bvh_triangles
INLINE int leaf_count(IN(BvhNode) node) { return node.leaf & ((1 << LEAF_COUNT_BITS) - 1); }

// The triangles that matter to a walk of the tree: those that can stop a ray, or those that also cast shadows.
CONSTANT int SEEKS_SURFACES = 0, SEEKS_SHADOWS = 1;

CONSTANT float PLANE_ROUNDING = 2.8e-6f;  // of a height over a triangle, for each metre of its corner and sides

// A triangle as a ray meets it, with the corner a and the sides from there.
ALIGNED_RECORD(BvhTriangle) {
    vec3 a;
    int triangle;  // in frame.triangles
    vec3 ab;
    float piece;  // its tag
    vec3 ac;
    int padding;
    vec3 normal;     // ab x ac
    float rounding;  // more than a dot product with that can be wrong by
};

// An ellipsoid fitted to a model's face, in world space. The radii are 0 if it has none.
RECORD(Head) {
    vec3 centre;
    vec3 right;  // as seen from the front: the character's left
    vec3 up;
    vec3 forward;
    vec3 radii;
    float lean;  // how far forward its axis is at the chin, in radii
};

// A hidden brow fades in between these cosines of the view with the head's forward, which are chosen by eye.
CONSTANT float BROW_HIDDEN_COSINE = 0.1f, BROW_SHOWN_COSINE = 0.5f;

// A straight piece of a stroke, with round ends. Lengths are in pixels.
RECORD(InkSegment) {
    vec4 color;  // with straight alpha
    vec2 from;
    vec2 to;
    vec2 radii;
    vec2 along;   // where its ends are on the model, in metres, which holds a brush's image in place
    float scale;  // pixels a metre, over the width of the line at its fullest
    float seed;   // moves the grain from one drawing to the next
    int brush;    // in frame.maps; NONE unless it has a grain or an image
    int padding;
};

CONSTANT float INK_REACH = 0.71f;  // pixels past its edge: from the centre of one to its corner
CONSTANT int INK_CELL = 16;        // pixels a side; segments and fins are listed for each cell that they touch

struct Camera {
    vec3 eye;
    vec3 right;
    vec3 up;
    vec3 back;
    vec2 centre;  // the pixel on its axis
    float focal;  // pixels that a metre spans, at a depth of one metre if in perspective
    float near;
    float far;  // beyond the scene; it scales orthographic depths, and those of an 8-bit pass
    int orthographic;
};

struct FrameData {
    // One Float4 a vertex, in world space.
    POINTER(Float4) positions;        // w: its piece's tag
    POINTER(Float4) normals;          // w: the material
    POINTER(Float4) outline_normals;  // alike at one position, and longer at corners; w: its share of the head
    POINTER(Float4) tangents;         // w: handedness, or 0 if the mesh has none
    POINTER(Float4) colors;
    POINTER(Float4) uvs;  // two sets in each; sets 2 and 3 follow all of sets 0 and 1

    POINTER(Triangle) triangles;
    POINTER(BvhNode) bvh_nodes;
    POINTER(BvhTriangle) bvh_triangles;
    POINTER(Material) materials;
    POINTER(Map) maps;
    POINTER(Texture) textures;
    POINTER(Float4) ramps;
    POINTER(Light) lights;  // in world space

    POINTER(Head) heads;  // one a model
    POINTER(Float4) glow;

    // A fin fills the space between an edge of the mesh and the curve that a stroke takes past it. It is rasterised as
    // one more triangle, and shaded as the edge from the first corner of its Triangle to the second.
    POINTER(Triangle) fins;
    POINTER(Float4) fin_points;  // three ScreenPoints each
    POINTER(Word) fin_cells;     // as ink_cells
    POINTER(InkSegment) ink;     // from far to near
    POINTER(Word) ink_cells;     // where each cell's list starts, in this array; where the last ends; and the lists

    int vertex_count;
    int triangle_count;
    int fin_count;
    int has_ink;
    int bvh_node_count;
    int light_count;
    int model_count;
    int has_tangents;
    ivec2 glow_size;  // 0 without bloom
    ivec2 size;
    float time;
    Camera camera;
    Output finish;

    int sampling;
    int passes[MAX_PASSES];  // each has a colour for every fragment, and a picture
    int pass_count;
    int pass_bits;      // the same passes, a bit each
    float footprint;    // of a pixel's samples: 1, or nearly 0 without antialiasing
    float depth_scale;  // these two fit depths and IDs into the picture's format
    float id_scale;
    // For a fragment's colour: what 8 bits would clip must not swamp its neighbours in an edge pixel.
    float picture_ceiling;
    float layer_ceiling;
    int has_hull;  // else strokes draw the outline
};

// The rest is what a back end keeps while it draws.

// The rasteriser's primitives are each triangle, and the copy of it in the outline's hull. The fins are numbered as
// triangles after those of the mesh.
INLINE int primitive_of(int triangle, bool hull) { return 2 * triangle + (hull ? 1 : 0); }
INLINE int triangle_of(int primitive) { return primitive >> 1; }
INLINE bool is_hull(int primitive) { return (primitive & 1) != 0; }

INLINE int pixel_tag(int x, int y) { return (y << 16) | x; }

SCRATCH_RECORD(ScreenPoint) { vec4 v; };  // (x * w, y * w, depth * w, w); x and y in pixels; depth 1 near, 0 far

// Marks above a fragment's samples.
CONSTANT int VEILED = 1 << 16;  // the samples are hidden, but may show through hair
CONSTANT int ON_FIN = 1 << 17;

SCRATCH_RECORD(Fragment) {
    vec4 color;  // premultiplied, in the first pass; by that alpha it hides what is behind it in all
    int primitive;
    int pixel;  // see pixel_tag
    int samples;
    int next;  // in the same pixel
    float depth;
    int batch_key;  // on a CPU, those with the same are shaded together
    int queue;      // of a blended one, while it is sorted
    int turn;       // on a CPU, when it is shaded
};
