// From the composited pixel to what is stored. Here a lane is a pixel.

// One direction of the blur that makes a small picture of the emission into the glow.
Vec4 blurred(POINTER(Float4) image, Int x, Int y, ivec2 step) {
    Vec4 sum = Vec4(0.0f);
    float weights = 0.0f;
    for (int i = -3 * GLOW_PIXELS; i <= 3 * GLOW_PIXELS; ++i) {
        float distance = float(i) / float(GLOW_PIXELS);
        float weight = exp(-0.5f * distance * distance) + exp(-4.0f * distance * distance);  // a halo and a core
        Int column = clamp(x + i * step.x, Int(0), Int(frame.size.x - 1));
        Int row = clamp(y + i * step.y, Int(0), Int(frame.size.y - 1));
        sum += gather(image, row * frame.size.x + column) * weight;
        weights += weight;
    }
    return sum * (1.0f / weights);
}

Vec3 glow_at(Int x, Int y) {
    vec2 scale = vec2(frame.glow_size) / vec2(frame.size);
    Float u = clamp((Float(x) + 0.5f) * scale.x - 0.5f, 0.0f, float(frame.glow_size.x - 1));
    Float v = clamp((Float(y) + 0.5f) * scale.y - 0.5f, 0.0f, float(frame.glow_size.y - 1));
    Int right = min(Int(u) + 1, Int(frame.glow_size.x - 1));
    Int upper = Int(v) * frame.glow_size.x;
    Int lower = min(Int(v) + 1, Int(frame.glow_size.y - 1)) * frame.glow_size.x;
    return mix(mix(Vec3(gather(frame.glow, upper + Int(u))), Vec3(gather(frame.glow, upper + right)), fract(u)),
               mix(Vec3(gather(frame.glow, lower + Int(u))), Vec3(gather(frame.glow, lower + right)), fract(u)),
               fract(v));
}

Vec3 graded(IN(Vec3) color) {
    Vec3 exposed = color * exp2(frame.finish.exposure);
    if (frame.finish.saturation != 1.0f) exposed = mix(Vec3(luminance(exposed)), exposed, frame.finish.saturation);
    return exposed;
}

// Linear and premultiplied. The background keeps the colour that it was given.
Vec4 finished(int pass, IN(Vec4) composited, Int x, Int y) {
    if (!is_color_pass(pass)) return composited;
    Vec3 glow =
        frame.glow_size.x > 0 && includes(pass, PASS_EMISSION) ? glow_at(x, y) * frame.finish.bloom : Vec3(0.0f);
    Vec3 color = graded(Vec3(composited) + glow);
    Vec4 whole = Vec4(color, composited.w) +
                 Vec4(frame.finish.background) * (includes(pass, PASS_BACKGROUND) ? 1.0f - composited.w : Float(0.0f));
    whole.w += (1.0f - whole.w) * saturate(greatest(glow));  // a glow over nothing needs some alpha to be kept
    return whole;
}

Int to_byte(Float value) { return Int(saturate(value) * 255.0f + 0.5f); }

// 8-bit RGBA with straight alpha, divided out in linear light. A colour pass is sRGB; a data pass is not encoded.
Int packed_pixel(int pass, IN(Vec4) color) {
    Vec3 straight = saturate(Vec3(color) * (1.0f / max(color.w, TINY)));
    if (is_color_pass(pass)) straight = encode_srgb3(straight);
    Int alpha = to_byte(color.w);
    Int word = to_byte(straight.x) | (to_byte(straight.y) << 8) | (to_byte(straight.z) << 16) | (alpha << 24);
    return select(alpha != 0, word, Int(0));
}
