// What an engine does differently from src/render/shading, and the two functions that its shader calls.
// A struct or a function here replaces the one of the same name there; exporters/shader_translator.h has the rules.

// Records. shader_text.cpp makes their fields uniforms or literals.

struct Material {};
struct Head {};

struct Light {
    int index;
};

Light light_at(int index) {
    Light light;
    light.index = index;
    return light;
}

// What the engine gives a fragment or a vertex.

struct Inputs {
    vec2 uv0;
    vec2 uv1;
    vec4 color;
    vec2 screen;  // in picture heights, from the top left
    float seconds;
    float height_pixels;
};

Inputs inputs;

struct ShadingPoint {
    vec2 pixel;
    float open;  // 0 where the engine's shadow falls, and otherwise 1
};

float picture_height() { return inputs.height_pixels; }
vec4 vertex_color_at(ShadingPoint point) { return inputs.color; }

// An engine draws the picture and no other pass.
bool draws_picture() { return true; }
bool draws_either(int pass, int other) { return false; }

// These are not carried. Calls of an empty function are dropped, so the export lists their parameters as lost.
void apply_face_map() {}
void add_hair_band() {}
void add_depth_rim() {}
void thin_with_distance() {}
void fade_fine_dots() {}

// Derivatives. A Trio comes from the neighbouring pixels, so a direction is needed at this one alone.

Trio trio_of(float x) { return Trio(x, x + dFdx(x) * NUDGE, x + dFdy(x) * NUDGE); }

struct Directions {
    vec3 here;
};

Directions everywhere(vec3 direction) { return Directions(direction); }
Directions halfway(Directions a, Directions b) { return Directions(unit(a.here + b.here)); }
Directions directions_to(vec3 offset, Surface surface) { return Directions(unit(offset)); }
Trio cosine(Directions a, Directions b) { return trio_of(dot(a.here, b.here)); }
Trio dots_at(vec2 p, float frequency) { return trio_of(pattern_at(SOURCE_DOTS, p)); }

Trio ring_cosine(Material material, Surface surface, vec3 halfway_vector) {
    return trio_of(ring_sine(material, surface.position, halfway_vector));
}

// The tangent is the direction in which u grows, since an engine's mesh may have none.
vec3 bumped(vec3 position, vec3 normal, vec2 uv, vec3 bump) {
    float turn = sign(dFdx(uv.x) * dFdy(uv.y) - dFdx(uv.y) * dFdy(uv.x));
    vec3 tangent = unit(dFdx(position) * dFdy(uv.y) - dFdy(position) * dFdx(uv.y)) * turn;
    vec3 upward = unit(dFdx(position) * dFdy(uv.x) - dFdy(position) * dFdx(uv.x)) * turn;
    tangent = unit(tangent - normal * dot(normal, tangent));
    vec3 bitangent = cross(normal, tangent) * sign(dot(cross(normal, tangent), upward));
    return unit(tangent * bump.x + bitangent * bump.y + normal * bump.z);
}

// Hardware textures.

vec4 read_map(int slot, vec2 uv0, vec2 uv1, vec4 vertex_color, vec2 screen, float seconds) {
    RETURN_MAP_IN_SLOT;
    return vec4(1.0);
}

vec4 slot_value(int slot) {
    return read_map(slot, inputs.uv0, inputs.uv1, inputs.color, inputs.screen, inputs.seconds);
}

Trio slot_trio(int slot, float unset) { return trio_of(slot == NONE ? unset : slot_value(slot).x); }

vec3 matcap_texel(Material material, int slot, Surface surface, vec2 uv) {
    return read_map(slot, uv, uv, inputs.color, inputs.screen, inputs.seconds).rgb;
}

CONSTANT int RAMP_TAPS = 6;

// The atlas is an image of the ramps and has no running sums, so this averages taps across the pixel.
Tones ramp_at(int row, Trio x) {
    Tones tones;
    tones.lit = vec3(0.0);
    tones.shade = vec3(0.0);
    for (int tap = 0; tap < RAMP_TAPS; tap++) {
        float u = saturate(x.x + spread(x) * ((float(tap) + 0.5) / float(RAMP_TAPS) - 0.5));
        vec2 uv = vec2((u * (atlas.width - 1.0) + 0.5) / atlas.width, (float(row) + 0.5) / atlas.height);
        vec4 texel = linear_texel(textureLod(atlas.image, uv, 0.0));
        vec3 color = texel.rgb * (atlas.gain / float(RAMP_TAPS));
        tones.lit += color * texel.a;
        tones.shade += color * (1.0 - texel.a);
    }
    return tones;
}

// The surface.

struct Surface {
    vec3 position;
    Directions normal;
    Directions view;
    vec3 vertex_normal;
    float on_face;
};

// An engine's vertices do not say how much they move with the head. A material that may also be the body's is
// therefore cut off under the chin and outside the head, at distances in the head's radii that are chosen by eye.
float share_of_head(Material material, Head head, vec3 position) {
    if (material.part != PART_SKIN && material.part != PART_OTHER) return 1.0;
    vec3 p = in_head(head, position);
    return smoothstep(-1.05, -0.85, p.y) * (1.0 - smoothstep(1.4, 1.6, length(p)));
}

Surface surface_at(Material material, vec3 position, vec3 vertex_normal, vec3 view) {
    Surface surface;
    surface.position = position;
    surface.view = Directions(view);
    surface.vertex_normal = vertex_normal;
    surface.on_face = 0.0;
    vec3 normal = vertex_normal;
    if (material.normal_map != NONE) normal = bumped(position, normal, inputs.uv0, slot_color(material.normal_map));
    if (has_head(material)) {
        Head head;
        float on_head = share_of_head(material, head, position);
        surface.on_face = material.face_shading * on_head;
        normal = unit(proxy_normal(material, position, normal, on_head));
    }
    surface.normal = Directions(normal);
    return surface;
}

// The engine's shadow. Its shader calls toon_color for each side and mixes the two, so no edge crosses a fragment.

float clear_of(LightSum sum) { return 1.0; }

Tones ramp_across_shadow(int row, Trio blocked, Trio open, float clear) {
    return ramp_at(row, clear > 0.0 ? open : blocked);
}

// A shadow map knows nothing of a body's own dark side, so there the ramp works alone. The engine's bias keeps it true
// for some way past the terminator, and it fades out only then, or light would leak along that line.
CONSTANT float SHADOW_FADES_COSINE = -0.02, SHADOW_ENDS_COSINE = -0.08;  // of N.L

void trace_light(inout Incident incident, inout vec3 rim_light, Material material, Paint paint, ShadingPoint point,
                 Surface surface, Light light) {
    float facing = max(dot(surface.vertex_normal, incident.direction.here), incident.n_dot_l.x);
    float blocked = (1.0 - point.open) * float(light.shadows) * material.receive_shadows;
    blocked *= smoothstep(SHADOW_ENDS_COSINE, SHADOW_FADES_COSINE, facing);
    blocked *= 1.0 - surface.on_face;  // a shadow map is ragged on a face
    incident.clear = blocked > 0.0 ? 0.0 : 1.0;
    incident.shadow = 1.0 - blocked;
}

// The entry points, in world space.

// Straight alpha, which the caller may blend or cut by.
vec4 toon_color(vec3 position, vec3 vertex_normal, vec3 view, vec2 uv0, vec2 uv1, vec4 vertex_color, vec2 screen,
                float seconds, bool hull, float open) {
    Material material;
    Inputs inputs = Inputs(uv0, uv1, vertex_color, screen, seconds, 1.0 / abs(dFdy(screen.y)));
    ShadingPoint point = ShadingPoint(screen * picture_height(), open);
    Paint paint = paint_at(material, point);
    vec3 color = paint.base;
    if (material.unlit == 0) {
        Surface surface = surface_at(material, position, vertex_normal, view);
        if (!hull) paint_sphere(paint, material, surface);
        Lighting lighting = light_surface(material, paint, point, surface, hull);
        Layers layers = lit_layers(material, paint, point, surface, lighting, hull);
        color = layers.color;
    }
    if (hull) {
        color = line_color(material, paint.base, color);
    } else if (material.halftone > 0.0) {
        color = halftoned(material, point, paint.base, color);
    }
    return vec4(max(graded(color), vec3(0.0)), painted_alpha(material, vertex_tint(material, point)));
}

// Where a vertex of the outline goes. `height` is how many metres the picture's height spans there.
vec3 toon_hull(vec3 position, vec3 outward, vec3 view, vec2 uv0, vec2 uv1, vec4 vertex_color, float height) {
    Material material;
    Inputs inputs = Inputs(uv0, uv1, vertex_color, vec2(0.0), 0.0, LOOK_HEIGHT_PIXELS);
    float pixel_size = height / picture_height();
    float width = outline_metres(material, position, pixel_size) * slot_mask(material.outline_width_map);
    return grown_position(material, position, outward, view, width, pixel_size);
}
