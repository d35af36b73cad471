// The colour of a fragment in each pass: its maps, the lights, the shading model, the accents, and the lines.

void set_all_colors(IN(Vec4) color) {
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index) set_color(pass_index, color);
}

// For what shows in one layer only, and hides what is behind it in all.
void set_layer_color(int layer, IN(Vec3) color, Float alpha) {
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index)
        set_color(pass_index, Vec4(includes(frame.passes[pass_index], layer) ? color : Vec3(0.0f), alpha));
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

// What a pass shows of a surface, a share `ink` of which is under a line.
Vec3 layers_in_pass(int pass, IN(Layers) layers, IN(Vec3) line, Float ink) {
    Vec3 ceiling = Vec3(pass == PASS_PICTURE ? frame.picture_ceiling : frame.layer_ceiling);
    Vec3 diffuse = layers.color - layers.highlight - layers.rim - layers.emission;
    Vec3 shown = pass == PASS_PICTURE ? min(layers.color, ceiling) : Vec3(0.0f);
    if (pass == PASS_SHADOW_MASK) shown = Vec3(1.0f - layers.lit);
    if (pass == PASS_BASE) shown = diffuse * layers.lit;
    if (pass == PASS_SHADE) shown = diffuse * (1.0f - layers.lit);
    if (pass == PASS_HIGHLIGHT) shown = layers.highlight;
    if (pass == PASS_RIM) shown = layers.rim;
    if (pass == PASS_EMISSION) shown = layers.emission;
    shown = shown * (1.0f - ink) + line * (includes(pass, PASS_LINES) ? ink : Float(0.0f));
    return min(max(shown, Vec3(0.0f)), ceiling);
}

// Sets the premultiplied colours of some samples of a pixel, where they show a triangle or its hull.
// `samples` may hold the marks VEILED and CUT.
void shade_fragment(IN(Material) material, IN(Corners) corners, bool hull, Int pixel, Int samples) {
    bool is_picture = draws_picture();
    bool needs_surface = !hull || material.outline_lighting > 0.0f;
    if (material.is_ground != 0 && !is_picture) {
        set_all_colors(Vec4(0.0f));
        return;
    }
    // A line of one colour needs no maps.
    if (!needs_surface && material.outline_tint <= 0.0f && material.alpha_mode != ALPHA_BLEND) {
        set_layer_color(PASS_LINES, Vec3(material.outline_color), 1.0f);
        return;
    }

    ShadingPoint point = shading_point(corners, hull, pixel, samples & ALL_SAMPLES);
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
    Float ink = hull ? 1.0f : 0.0f;
    if (needs_surface) {
        Surface surface = surface_at(material, point);
        surface.normal = shading_normal(material, point, surface);
        if (!hull) paint_sphere(paint, material, surface);
        if (material.unlit == 0 || !is_picture) {
            Lighting lighting = light_surface(material, paint, point, surface, hull);
            if (material.is_ground != 0) {  // it is clear but for the shadows that fall on it
                Float alpha = paint.alpha * (1.0f - lighting.visibility);
                set_layer_color(PASS_SHADE, paint.base * alpha, alpha);
                return;
            }
            if (!is_picture) {
                set_data_colors(material, lighting, surface, paint.alpha);
                return;
            }
            layers = lit_layers(material, paint, point, surface, lighting, hull);
        }
        if (!hull && material.inner_line_width > 0.0f) ink = inner_ink(material, point, surface, (samples & CUT) != 0);
        if (any_lane((samples & VEILED) != 0))
            paint.alpha *= through_hair(material, point, surface, (samples & VEILED) != 0);
    }
    Vec3 line = line_color(material, paint.base, layers.color);
    if (!hull && material.halftone > 0.0f) layers = plain_layers(halftoned(material, point, paint.base, layers.color));
    for (int pass_index = 0; pass_index < frame.pass_count; ++pass_index)
        set_color(pass_index,
                  Vec4(layers_in_pass(frame.passes[pass_index], layers, line, ink) * paint.alpha, paint.alpha));
}

// A fragment's samples with the mark that shade_fragment needs of its triangle.
int marked_samples(int samples, int primitive) { return cover_of(primitive) == COVER_CUT ? samples | CUT : samples; }
