// Which samples a primitive covers, and how near it is there. Here a lane is a sample.
// The edge functions are homogeneous, so a triangle that goes behind the camera needs no clipping: Olano and Greer,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997).

CONSTANT int SAMPLE_GROUPS = SAMPLES / LANES;

// Negative unless the primitive is a fin.
int fin_of(int primitive) { return triangle_of(primitive) - frame.triangle_count; }
IN(Triangle) triangle_at(int primitive) {
    return fin_of(primitive) < 0 ? frame.triangles[triangle_of(primitive)] : frame.fins[fin_of(primitive)];
}

int material_of(int primitive) { return material_index(triangle_at(primitive)); }
int cover_of(int primitive) { return cover_kind(triangle_at(primitive)); }
int surface_of(int primitive) { return primitive_of(triangle_of(primitive), false); }

struct ScreenTriangle {
    vec4 a;
    vec4 b;
    vec4 c;
};

ScreenTriangle screen_triangle(int primitive) {
    ScreenTriangle triangle;
    int fin = fin_of(primitive);
    if (fin >= 0) {
        triangle.a = frame.fin_points[3 * fin].v;
        triangle.b = frame.fin_points[3 * fin + 1].v;
        triangle.c = frame.fin_points[3 * fin + 2].v;
        return triangle;
    }
    ivec3 corners = triangle_at(primitive).corners + (is_hull(primitive) ? frame.vertex_count : 0);
    triangle.a = screen_points[corners.x].v;
    triangle.b = screen_points[corners.y].v;
    triangle.c = screen_points[corners.z].v;
    return triangle;
}

// (x, y, w) from a nearby origin, where floats are fine enough.
vec3 seen_from(vec2 origin, vec4 point) {
    EXACT vec3 result = vec3(point.x - origin.x * point.w, point.y - origin.y * point.w, point.w);
    return result;
}

// Swapping p and q negates this exactly, so no sample slips between two triangles.
vec3 edge_through(vec3 p, vec3 q) {
    EXACT vec3 edge = vec3(p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x);
    return edge;
}

// Grows `box` (low x and y, then high) by the end `p` of an edge, or by where the edge leaves the near plane.
vec4 with_point(vec4 box, vec4 p, vec4 q) {
    if (p.z > p.w) {  // nearer than the near plane
        if (q.z > q.w) return box;
        p = mix(p, q, (p.z - p.w) / ((p.z - p.w) - (q.z - q.w)));
    }
    vec2 point = vec2(p) / max(p.w, TINY);
    return vec4(min(vec2(box), point), max(vec2(box.z, box.w), point));
}

CONSTANT float POINT_SIZE = 2e-5f;  // in picture heights: a fiftieth of a pixel at 1080 lines

// Whether a primitive's own triangle is a mere point, as are those of a part that was shrunk to hide it.
bool is_point(int primitive) {
    ScreenTriangle t = screen_triangle(surface_of(primitive));
    vec4 extent = max(abs(t.b - t.a), abs(t.c - t.a));
    return max(extent.x, extent.y) < POINT_SIZE * picture_height() * t.a.w;
}

// Negative if its front is seen.
float area_of(IN(ScreenTriangle) t, vec2 origin) {
    return dot(seen_from(origin, t.a), edge_through(seen_from(origin, t.b), seen_from(origin, t.c)));
}

// The first and last pixel that a primitive may cover. The last is less than the first if it is culled.
ivec4 pixel_bounds(int primitive) {
    ivec4 culled = ivec4(0, 0, -1, -1);
    IN(Material) material = frame.materials[material_of(primitive)];
    if (cover_of(primitive) == COVER_NONE || (is_hull(primitive) && !has_outline(material))) return culled;
    ScreenTriangle t = screen_triangle(primitive);
    vec4 box = vec4(FAR_AWAY, FAR_AWAY, -FAR_AWAY, -FAR_AWAY);
    box = with_point(with_point(with_point(box, t.a, t.b), t.b, t.c), t.c, t.a);
    bool passes_eye = t.a.z > t.a.w || t.b.z > t.b.w || t.c.z > t.c.w;
    if (passes_eye) box = with_point(with_point(with_point(box, t.b, t.a), t.c, t.b), t.a, t.c);
    vec2 size = vec2(frame.size);
    if (!(box.x < size.x && box.y < size.y && box.z > 0.0f && box.w > 0.0f)) return culled;

    vec2 low = max(vec2(box), vec2(0.0f));
    // The hull of a vast floor rises over the eye at its far end, and its underside would hide the sky.
    if (is_hull(primitive) && passes_eye && area_of(screen_triangle(surface_of(primitive)), low) < 0.0f) return culled;
    float area = area_of(t, low);
    bool shown = is_hull(primitive) ? area > 0.0f && !is_point(primitive)
                                    : area < 0.0f || (area > 0.0f && material.double_sided != 0);
    return shown ? ivec4(ivec2(low), ivec2(min(vec2(box.z, box.w), size - 1.0f))) : culled;
}

// Linear functions of (x, y, 1), in pixels from the corner of a tile.
struct Planes {
    vec3 edges[3];  // positive inside; each is proportional to the weight of the opposite corner
    vec3 limits;    // the least value of each that counts, so that a sample on a shared edge has one owner
    vec3 depth;
};

CONSTANT float JUST_INSIDE = 1e-36f;  // makes >= act as > 0

Planes planes_of(int primitive, ivec2 origin) {
    ScreenTriangle t = screen_triangle(primitive);
    vec3 a = seen_from(vec2(origin), t.a);
    vec3 b = seen_from(vec2(origin), t.b);
    vec3 c = seen_from(vec2(origin), t.c);
    float area = dot(a, edge_through(b, c));
    float side = area < 0.0f ? -1.0f : 1.0f;
    Planes planes;
    planes.edges[0] = edge_through(b, c) * side;
    planes.edges[1] = edge_through(c, a) * side;
    planes.edges[2] = edge_through(a, b) * side;
    for (int i = 0; i < 3; ++i) {
        vec3 edge = planes.edges[i];
        bool leaves_ties = (edge.x != 0.0f ? edge.x : edge.y) <= 0.0f;  // the top-left rule
        planes.limits[i] = float(leaves_ties) * JUST_INSIDE;
    }
    // Only the small differences from one corner's depth pass through the badly conditioned division by the area.
    float depth = t.c.z / max(t.a.w, max(t.b.w, t.c.w));  // the corners share either z or w
    planes.depth = (planes.edges[0] * (t.a.z - depth * t.a.w) + planes.edges[1] * (t.b.z - depth * t.b.w) +
                    planes.edges[2] * (t.c.z - depth * t.c.w)) /
                       max(area * side, 1e-30f) +
                   vec3(0.0f, 0.0f, depth);
    return planes;
}

Float plane_at(vec3 plane, IN(Vec2) point) {
    EXACT Float value = point.x * plane.x + (point.y * plane.y + plane.z);
    return value;
}

// The three edges and the depth. A sample's are the sum of these two, so that each can be worked out once.
Vec4 planes_at(IN(Planes) planes, IN(Vec2) point) {
    return Vec4(plane_at(planes.edges[0], point), plane_at(planes.edges[1], point), plane_at(planes.edges[2], point),
                plane_at(planes.depth, point));
}

Float change_along(vec3 plane, IN(Vec2) step) {
    EXACT Float change = step.x * plane.x + step.y * plane.y;
    return change;
}

// From a pixel's centre to its samples `group * LANES` onwards.
Vec4 change_to_samples(IN(Planes) planes, int group) {
    Vec2 step = Vec2(load_lanes(SAMPLE_X, group * LANES), load_lanes(SAMPLE_Y, group * LANES)) * frame.footprint;
    return Vec4(change_along(planes.edges[0], step), change_along(planes.edges[1], step),
                change_along(planes.edges[2], step), change_along(planes.depth, step));
}

Bool is_inside(vec3 limits, IN(Vec4) at) {
    return at.x >= limits.x && at.y >= limits.y && at.z >= limits.z && at.w <= 1.0f;
}

Bool is_uncut(int primitive, IN(Vec3) edges) {
    return survives_cut(frame.materials[material_of(primitive)], corners_of(triangle_at(primitive)),
                        edges * reciprocal(total(edges)));
}

// Depths this close, as a share of their size, are one plane: a decal stays on its surface from every side.
CONSTANT float SAME_DEPTH = 2e-5f;

Bool blends_over(Float depth, Float opaque_depth) { return depth > opaque_depth * (1.0f - SAME_DEPTH); }

// Whether a primitive's hidden samples become a VEILED fragment.
bool shows_through(int primitive) {
    IN(Material) material = frame.materials[material_of(primitive)];
    return material.through_hair > 0.0f && !is_hull(primitive) && draws_picture();
}
