// What both shading models add to their lighting.

CONSTANT float MATCAP_RADIUS = 0.495f;  // in UV: just inside the image, as in MToon

// MToon's basis follows the ray from the eye and stays upright. Looking straight up or down, it takes the camera's.
Vec2 matcap_uv(IN(Vec3) normal, IN(Vec3) view) {
    Vec3 x = Vec3(view.z, 0.0f, -view.x);
    x = select(dot(x, x) > 1e-6f, unit(x), Vec3(frame.camera.right));
    return Vec2(0.5f + MATCAP_RADIUS * dot(x, normal), 0.5f - MATCAP_RADIUS * dot(cross(view, x), normal));
}

// The average of a matcap's image over the pixel, whose centre is at `uv`.
Vec3 matcap_texel(IN(Material) material, int slot, IN(Surface) surface, IN(Vec2) uv) {
    IN(Map) map = frame.maps[material.first_map + slot];
    Vec2 across = (matcap_uv(surface.normal.right, surface.view.here) - uv) * (1.0f / NUDGE);
    Vec2 down = (matcap_uv(surface.normal.down, surface.view.here) - uv) * (1.0f / NUDGE);
    return Vec3(texture_average(map, uv, across, down)) * vec3(map.gain);
}

// Without an image it is a ball that is white on top and black below.
Vec3 matcap_at(IN(Material) material, int slot, IN(Surface) surface) {
    Vec2 uv = matcap_uv(surface.normal.here, surface.view.here);
    return slot == NONE ? Vec3(1.0f - uv.y) : matcap_texel(material, slot, surface, uv);
}

Vec3 with_sphere(IN(Material) material, IN(Vec3) color, IN(Vec3) sphere) {
    if (material.sphere_mode == SPHERE_MULTIPLY) return color * sphere;
    // A square root stands in for sRGB.
    return color + sphere + Vec3(sqrt(color.x * sphere.x), sqrt(color.y * sphere.y), sqrt(color.z * sphere.z)) * 2.0f;
}

void paint_sphere(INOUT(Paint) paint, IN(Material) material, IN(Surface) surface) {
    if (material.sphere_texture == NONE) return;
    Vec3 sphere = matcap_at(material, material.sphere_texture, surface);
    paint.base = with_sphere(material, paint.base, sphere);
    if (material.model == MODEL_RAMP) paint.shade = with_sphere(material, paint.shade, sphere);
}

// For x from 0 up. It is 0 at 0, even for a power of 0.
Float power_of(Float x, Float power) { return select(x > 0.0f, pow(max(x, TINY), power), Float(0.0f)); }
Vec3 power_of3(IN(Vec3) x, IN(Vec3) power) {
    return Vec3(power_of(x.x, power.x), power_of(x.y, power.y), power_of(x.z, power.z));
}

// MToon's rim: a Fresnel glow and a matcap. `incoming` is all the light that arrives, whatever its direction.
Vec3 mtoon_rim(IN(Material) material, Float n_dot_v, IN(Vec3) matcap, IN(Vec3) mask, IN(Vec3) incoming) {
    Vec3 rim = Vec3(0.0f);
    if (!is_black(material.fresnel_color)) {
        rim = power_of(saturate(1.0f - n_dot_v + material.fresnel_lift), max(material.fresnel_power, 1e-5f)) *
              Vec3(material.fresnel_color);
    }
    Vec3 filtered = mask * mix(Vec3(1.0f), incoming, material.fresnel_lighting);
    return material.legacy_mtoon != 0 ? rim * filtered + matcap * material.matcap_color
                                      : (rim + matcap * material.matcap_color) * filtered;
}

Vec3 ambient_light(IN(Material) material, IN(Vec3) normal) {
    return mix(Vec3(material.ambient_ground), Vec3(material.ambient),
               0.5f + 0.5f * material.ambient_direction * normal.y);
}

// The accents of the three-point model, which serve the ramp model too. Their thresholds are part of that model, and
// docs/shading.md states them.

Vec3 kick_rim(IN(Material) material, IN(Trio) n_dot_v, IN(Vec3) kick) {
    Trio q = power_of3(Trio(1.0f) - saturate(n_dot_v), Trio(material.rim_power));
    return kick * material.rim_color * mix(past(0.4f, q), smooth_past(0.2f, 0.7f, q), material.rim_softness);
}

Vec3 metal_color(IN(Material) material, IN(Vec3) matcap) {
    Vec3 metal = power_of3(matcap, Vec3(material.metal_contrast));
    return min(max(metal, Vec3(material.metal_dark)), Vec3(material.metal_light));
}

CONSTANT float BAND_SLIDE = 0.25f;  // in V, as the camera goes from level to overhead

Float band_height(IN(Material) material, IN(Vec4) uv) {
    Float jitter = value_noise(Vec2(uv.x * material.hair_band_strands, 0.0f)) - 0.5f;
    return uv.y + jitter * material.hair_band_jitter + (BAND_SLIDE * frame.camera.back.y - material.hair_band_shift);
}

// `glint` is N.H of the first key light.
void add_hair_band(INOUT(Vec3) highlight, IN(Material) material, IN(ShadingPoint) point, Float glint) {
    if (is_black(material.hair_band_color)) return;
    Attribute uvs = attribute_at(frame.uvs, point.corners, 0);
    Trio v = Trio(band_height(material, blend(uvs, point.weights)),
                  band_height(material, blend(uvs, point.weights + point.weights_dx * NUDGE)),
                  band_height(material, blend(uvs, point.weights + point.weights_dy * NUDGE)));
    Float stripe = smooth_past(0.42f, 0.5f, v) * (1.0f - smooth_past(0.5f, 0.58f, v));
    highlight += stripe * smoothstep(0.3f, 1.0f, glint) * Vec3(material.hair_band_color);
}

Float outside_edge_ink(IN(Material) material, IN(Trio) n_dot_v, IN(Trio) key) {
    Trio facing = max(saturate(n_dot_v), Trio(1e-6f));
    Trio edge = power_of3(facing, (Trio(1.0f) - key) * material.ink_size);
    return smooth_past(0.45f, 0.47f, edge);
}
