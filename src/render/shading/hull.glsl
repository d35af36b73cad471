// The outline, as an inverted hull: the mesh grown along its normals and seen from inside.

CONSTANT float LEAST_PUSH_PIXELS = 0.1f;  // keeps a hull of no width from fighting its own surface

bool has_outline(IN(Material) material) {
    return frame.has_hull != 0 && material.outline_width > 0.0f && draws_picture();
}

// Beyond `outline_distance`, a width on screen shrinks as things do.
void thin_with_distance(INOUT(Float) width, IN(Material) material, IN(Vec3) position) {
    float distance = material.outline_distance;
    if (distance <= 0.0f && material.outline_mode == OUTLINE_SCREEN) {
        distance = 2.0f * frame.camera.focal / picture_height();  // where the picture is two metres high
    }
    if (distance > 0.0f && frame.camera.orthographic == 0) {
        width *= min(distance / max(depth_of(position), TINY), 1.0f);
    }
}

// The line's width before any map, at a position where a pixel spans `pixel_size` metres.
Float outline_metres(IN(Material) material, IN(Vec3) position, Float pixel_size) {
    Float width = material.outline_width;
    if (material.outline_mode != OUTLINE_WORLD) {
        width *= pixel_size * (material.outline_mode == OUTLINE_PIXELS ? look_pixel() : picture_height());
        thin_with_distance(width, material, position);
    }
    if (material.outline_mode != OUTLINE_PIXELS) {
        width = max(width, pixel_size * (material.outline_thinnest * look_pixel()));
        if (material.outline_thickest > 0.0f)
            width = min(width, pixel_size * (material.outline_thickest * look_pixel()));
    }
    return width;
}

// Moves a vertex outwards by the line's width, and away from the eye by its taper.
Vec3 grown_position(IN(Material) material, IN(Vec3) position, IN(Vec3) outward, IN(Vec3) view, Float width,
                    Float pixel_size) {
    Float push = width * material.outline_taper + LEAST_PUSH_PIXELS * pixel_size;
    return position + outward * width - view * push;
}

Vec3 towards_first_key(IN(Vec3) position) {
    for (int i = 0; i < frame.light_count; ++i) {
        IN(Light) light = frame.lights[i];
        if (light.role != ROLE_KEY) continue;
        return light.type == LIGHT_DIRECTIONAL ? Vec3(light.direction) : unit(light.position - position);
    }
    return Vec3(0.0f);
}

// In metres, at a point of a triangle. Strokes take their width from here too.
Float outline_at(IN(Material) material, IN(Corners) corners, IN(Vec3) weights, IN(Vec3) position, IN(Vec3) outward) {
    Float pixel_size = pixel_size_at(position);
    Float width = max(outline_metres(material, position, pixel_size), pixel_size * material.line_least_pixels);
    width *= slot_channel(material, material.outline_width_map, 0, corners, weights);
    if (material.outline_shading > 0.0f)
        width *= 1.0f - material.outline_shading * dot(unit(outward), towards_first_key(position));
    return width;
}

// Where a vertex of the mesh lies in the hull.
Vec3 hull_position(IN(Material) material, Int vertex, IN(Vec3) position) {
    Corners corners;
    corners.a = vertex;
    corners.b = vertex;
    corners.c = vertex;
    corners.in_all_lanes = ivec3(NONE);
    Vec3 outward = Vec3(gather(frame.outline_normals, vertex));
    Float width = outline_at(material, corners, Vec3(1.0f, 0.0f, 0.0f), position, outward);
    if (material.outline_mode == OUTLINE_SCREEN) {  // MToon moves these across the screen only
        Float facing = dot(unit(outward), frame.camera.back);
        outward = unit(outward - dot(outward, frame.camera.back) * Vec3(frame.camera.back)) *
                  (length(outward) * (1.0f - facing * facing));
    }
    return grown_position(material, position, outward, towards_eye(position), width, pixel_size_at(position));
}
