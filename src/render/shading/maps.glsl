// Maps: images, vertex colours and patterns, in UV or screen space.

// From 0 to 1. The first mask makes the shift a logical one.
Float hash(Int x, Int y) {
    Int h = x * 374761393 + y * 668265263;
    h = (h ^ ((h >> 13) & 0x7ffff)) * 1274126177;
    return Float((h ^ (h >> 16)) & 0xffff) * (1.0f / 65535.0f);
}

Float value_noise(IN(Vec2) p) {
    Int x = Int(floor(p.x));
    Int y = Int(floor(p.y));
    Float s = smoothstep(0.0f, 1.0f, fract(p.x));
    Float t = smoothstep(0.0f, 1.0f, fract(p.y));
    return mix(mix(hash(x, y), hash(x + 1, y), s), mix(hash(x, y + 1), hash(x + 1, y + 1), s), t);
}

// 0 at whole numbers and 1 half-way between them.
Float zigzag(Float x) { return 1.0f - abs(2.0f * fract(x) - 1.0f); }

Float pattern_at(int source, IN(Vec2) p) {
    if (source == SOURCE_HATCHING) return zigzag(p.y);
    if (source == SOURCE_DOTS) {  // round black dots grow through a chequer into round white ones
        return 0.5f * (smoothstep(0.0f, 1.0f, zigzag(p.x)) + smoothstep(0.0f, 1.0f, zigzag(p.y)));
    }
    // The finer octave is turned, which hides the grid.
    return 0.65f * value_noise(p) + 0.35f * value_noise(Vec2(1.7f * p.x + 1.3f * p.y, 1.7f * p.y - 1.3f * p.x));
}

Float channel_of(IN(Vec4) v, int channel) { return channel == 0 ? v.x : channel == 1 ? v.y : channel == 2 ? v.z : v.w; }

Attribute uv_attribute(IN(Map) map, IN(Corners) corners) {
    return attribute_at(frame.uvs, corners, (max(map.uv_set, 0) / 2) * frame.vertex_count);
}

Vec2 uv_in(IN(Map) map, IN(Vec4) two_sets) {
    return (map.uv_set & 1) != 0 ? Vec2(two_sets.z, two_sets.w) : Vec2(two_sets.x, two_sets.y);
}

// MToon's UV animation: a turn about the middle of the texture, and a slide.
Vec2 animated_uv(IN(Material) material, IN(Vec2) uv, Float seconds) {
    Float c = cos(seconds * material.uv_rotation);
    Float s = sin(seconds * material.uv_rotation);
    return Vec2(0.5f + (uv.x - 0.5f) * c + (uv.y - 0.5f) * s + seconds * material.uv_scroll_x,
                0.5f - (uv.x - 0.5f) * s + (uv.y - 0.5f) * c + seconds * material.uv_scroll_y);
}

// That animation at a share `pace` of its speed, then the map's own transform.
Vec2 placed_uv(IN(Material) material, IN(Map) map, IN(Vec2) uv, Float pace) {
    Vec3 uv1 = Vec3(uv, 1.0f);
    if (map.animated != 0) uv1 = Vec3(animated_uv(material, uv, pace * frame.time), 1.0f);
    return Vec2(dot(uv1, map.u_from_uv1), dot(uv1, map.v_from_uv1));
}

// One channel of a slot at a point of a triangle, unfiltered. A screen-space map has no value here.
Float slot_channel(IN(Material) material, int slot, int channel, IN(Corners) corners, IN(Vec3) weights) {
    Float value = 1.0f;
    if (slot == NONE) return value;
    bool paced = material.uv_animation_map != NONE && frame.maps[material.first_map + slot].animated != 0;
    for (int step = paced ? 0 : 1; step < 2; ++step) {  // first the pace, then the map itself
        IN(Map) map = frame.maps[material.first_map + (step == 0 ? material.uv_animation_map : slot)];
        int wanted = map.channel == NONE ? channel : map.channel;
        if (map.source == SOURCE_VERTEX) {
            value = channel_of(blend(attribute_at(frame.colors, corners, 0), weights), wanted);
        } else if (map.uv_set == UV_SCREEN) {
            value = 1.0f;
        } else {
            Vec2 uv = placed_uv(material, map, uv_in(map, blend(uv_attribute(map, corners), weights)), value);
            value = map.source == SOURCE_IMAGE ? texture_channel(map, uv, wanted) : pattern_at(map.source, uv);
        }
        value = value * map.gain[step == 0 ? 0 : channel] + map.bias[step == 0 ? 0 : channel];
    }
    return value;
}

CONSTANT float CUTOFF_ROUNDING = 1e-6f;  // an alpha that equals the cutoff survives filtering

// At a point of a triangle, unfiltered.
Float alpha_at(IN(Material) material, IN(Corners) corners, IN(Vec3) weights) {
    Float alpha = material.opacity * slot_channel(material, material.base_texture, 3, corners, weights);
    if (material.vertex_colors != 0) alpha *= blend(attribute_at(frame.colors, corners, 0), weights).w;
    return alpha;
}

// Whether a cut-out or a blended surface is there.
Bool survives_cut(IN(Material) material, IN(Corners) corners, IN(Vec3) weights) {
    return alpha_at(material, corners, weights) >= material.alpha_cutoff - CUTOFF_ROUNDING;
}
