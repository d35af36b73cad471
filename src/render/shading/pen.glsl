// The width and the colour that a material asks of a stroke, at points of the mesh. Here a lane is such a point.
// Strokes are made on the host, so only the CPU's kernel includes this.

struct Pen {
    Float outline;  // in pixels
    Vec3 color;
};

// A line takes its colour from a patch of its triangle, this share of the way in and as wide.
CONSTANT float PEN_PATCH = 0.12f;

Pen pen_at(IN(Material) material, IN(Corners) corners, IN(Vec3) weights, IN(Vec2) pixel) {
    ShadingPoint point;
    point.corners = corners;
    point.pixel = pixel;
    point.offset = Vec2(0.0f);
    point.samples = ALL_SAMPLES;
    point.weights = mix(weights, Vec3(1.0f / 3.0f), PEN_PATCH);
    point.inside = point.weights;
    point.weights_dx = Vec3(0.5f, -0.5f, 0.0f) * PEN_PATCH;
    point.weights_dy = Vec3(0.25f, 0.25f, -0.5f) * PEN_PATCH;
    point.side = 1.0f;
    read_slots(material, point);
    Paint paint = paint_at(material, point);
    Vec3 shaded = paint.base;
    if (material.outline_lighting > 0.0f && material.unlit == 0) {
        Surface surface = surface_at(material, point);
        surface.normal = shading_normal(material, point, surface);
        Lighting lighting = light_surface(material, paint, point, surface, true);
        shaded = lit_layers(material, paint, point, surface, lighting, true).color;
    }

    Pen pen;
    pen.color = line_color(material, paint.base, shaded);
    Vec3 position = Vec3(blend(attribute_at(frame.positions, corners, 0), weights));
    Vec3 outward = Vec3(blend(attribute_at(frame.outline_normals, corners, 0), weights));
    pen.outline = outline_at(material, corners, weights, position, outward) / pixel_size_at(position);
    return pen;
}
