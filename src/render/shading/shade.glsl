// The colour of a fragment in each pass: its maps, the lights, the shading model, and the accents.

void set_all_colors(IN(Vec4) color) {
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) set_color(pass_index, color);
}

// The ground is clear but for the shadows that fall on it.
void set_ground_colors(IN(Vec3) color, Float alpha) {
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) {
        int pass = frame.passes[pass_index];
        bool shows = includes(pass, PASS_SHADE) || is_painting_step(pass);
        set_color(pass_index, Vec4(shows ? color : Vec3(0.0f), 1.0f) *
                                  (pass == PASS_INK || pass == PASS_FLATS ? Float(0.0f) : alpha));
    }
}

// `base` is that of the surface whose hull it is.
void set_hull_colors(IN(Vec3) line, IN(Vec3) base, Float alpha) {
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) {
        int pass = frame.passes[pass_index];
        Vec3 color = shows_ink(pass) ? line : pass == PASS_FLATS || is_painting_step(pass) ? base : Vec3(0.0f);
        set_color(pass_index, Vec4(under_ceiling(pass, color) * alpha, alpha));
    }
}

Vec3 data_in_pass(int pass, IN(Material) material, IN(Lighting) lighting, IN(Surface) surface) {
    if (pass == PASS_DEPTH) return Vec3(depth_of(surface.position) * frame.depth_scale);
    if (pass == PASS_ID) return Vec3(vec3(material.number + 1, material.owner + 1, material.part) * frame.id_scale);
    if (pass == PASS_RAMP) return Vec3(lighting.ramp_coordinate);
    if (pass == PASS_SHADOW) return Vec3(lighting.visibility);
    if (pass == PASS_NORMALS) {
        Vec3 n = surface.normal.here;
        return Vec3(dot(n, frame.camera.right), dot(n, frame.camera.up), dot(n, frame.camera.back)) * 0.5f + Vec3(0.5f);
    }
    if (pass == PASS_SPECULAR_DATA) return Vec3(mean_view_data(lighting.three_point.highlight));
    // PASS_LIGHT_DATA is all that is left.
    return Vec3(mean_view_data(lighting.three_point.key.light), mean_view_data(lighting.three_point.fill.light),
                mean_view_data(lighting.three_point.kick.light));
}

void set_data_colors(IN(Material) material, IN(Lighting) lighting, IN(Surface) surface, Float alpha) {
    if (frame.sampling == SAMPLING_CENTRES) alpha = floor(alpha + 0.5f);  // depths and IDs cannot blend
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index)
        set_color(pass_index, Vec4(data_in_pass(frame.passes[pass_index], material, lighting, surface) * alpha, alpha));
}

// A brow or a lash is a line whatever its colour, so it counts as this much darker.
CONSTANT float BROW_LIGHTNESS = 0.6f;

// See PASS_FEATURES.
Vec3 features_of(IN(Material) material, IN(ShadingPoint) point, IN(Vec3) base) {
    bool is_feature = material.part == PART_FACE || material.part == PART_EYE || material.part == PART_BROW;
    Float face = is_feature ? Float(1.0f) : share_of_samples(face_samples(material, point) & point.samples, point);
    Float lightness = sqrt(saturate(luminance(base))) * (material.part == PART_BROW ? BROW_LIGHTNESS : 1.0f);
    return Vec3(lightness * face, face, material.halftone > 0.0f ? 1.0f : 0.0f);
}

// What a pass shows of a surface. `printed` is `layers` after any halftone.
Vec3 layers_in_pass(int pass, IN(Vec3) base, IN(Layers) layers, IN(Layers) printed) {
    if (pass == PASS_PICTURE || pass == PASS_PRINTED) return printed.color;
    if (pass == PASS_FLATS) return base;
    if (pass == PASS_RIMLIT) return layers.color;
    if (pass == PASS_HIGHLIT) return layers.color - layers.rim;
    if (pass == PASS_SHADED) return layers.color - layers.rim - layers.highlight - layers.emission;
    Vec3 diffuse = printed.color - printed.highlight - printed.rim - printed.emission;
    if (pass == PASS_SHADOW_MASK) return Vec3(1.0f - printed.lit);
    if (pass == PASS_BASE) return diffuse * printed.lit;
    if (pass == PASS_SHADE) return diffuse * (1.0f - printed.lit);
    if (pass == PASS_HIGHLIGHT) return printed.highlight;
    if (pass == PASS_RIM) return printed.rim;
    return pass == PASS_EMISSION ? printed.emission : Vec3(0.0f);
}

void set_surface_colors(IN(Material) material, IN(ShadingPoint) point, IN(Paint) paint, IN(Layers) layers) {
    Layers printed = layers;
    if (material.halftone > 0.0f) printed = plain_layers(halftoned(material, point, paint.base, layers.color));
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) {
        int pass = frame.passes[pass_index];
        Vec3 color = pass == PASS_FEATURES ? features_of(material, point, paint.base)
                                           : under_ceiling(pass, layers_in_pass(pass, paint.base, layers, printed));
        set_color(pass_index, Vec4(color, 1.0f) * (pass == PASS_INK ? Float(0.0f) : paint.alpha));
    }
}

// Sets the premultiplied colours of some samples of a pixel, where they show a triangle or its hull.
// `samples` may hold the marks VEILED and ON_FIN.
void shade_fragment(IN(Material) material, IN(Corners) corners, bool hull, Int pixel, Int samples) {
    bool is_picture = draws_picture();
    bool needs_surface = !hull || material.outline_lighting > 0.0f;
    if (material.is_ground != 0 && !is_picture) {
        set_all_colors(Vec4(0.0f));
        return;
    }
    // A line of one colour needs no maps.
    if (!needs_surface && material.outline_tint <= 0.0f && material.alpha_mode != ALPHA_BLEND &&
        !has_bit(frame.pass_bits, PASS_FLATS)) {
        set_hull_colors(Vec3(material.outline_color), Vec3(0.0f), 1.0f);
        return;
    }

    ShadingPoint point = shading_point(corners, hull, pixel, samples);
    read_slots(material, point);
    Paint paint = paint_at(material, point);
    if (!any_lane(paint.alpha > 0.0f)) {
        set_all_colors(Vec4(0.0f));
        return;
    }
    if (frame.sampling == SAMPLING_GLOW) {
        set_all_colors(Vec4(emitted(material) * paint.alpha, paint.alpha));
        return;
    }

    Layers layers = plain_layers(paint.base);
    if (needs_surface) {
        Surface surface = surface_at(material, point);
        surface.normal = shading_normal(material, point, surface);
        if (!hull) paint_sphere(paint, material, surface);
        if (material.unlit == 0 || !is_picture) {
            Lighting lighting = light_surface(material, paint, point, surface, hull);
            if (material.is_ground != 0) {
                set_ground_colors(paint.base, paint.alpha * (1.0f - lighting.visibility));
                return;
            }
            if (!is_picture) {
                set_data_colors(material, lighting, surface, paint.alpha);
                return;
            }
            layers = lit_layers(material, paint, point, surface, lighting, hull);
        }
        if (any_lane((samples & VEILED) != 0))
            paint.alpha *= through_hair(material, point, surface, (samples & VEILED) != 0);
    }
    if (hull) {
        set_hull_colors(line_color(material, paint.base, layers.color), paint.base, paint.alpha);
    } else {
        set_surface_colors(material, point, paint, layers);
    }
}

// A fragment's samples with the mark that shade_fragment needs of its triangle.
int marked_samples(int samples, int primitive) { return fin_of(primitive) >= 0 ? samples | ON_FIN : samples; }
