// Prints a colour's lightness as black dots on white, turned 45 degrees.

CONSTANT float COS_45_DEGREES = 0.7071f;

// A tone is stretched past both ends of the dots' range, so that black and white have no specks.
CONSTANT float TONE_STRETCH = 1.3f, TONE_MARGIN = 0.15f;

// From 0 for solid ink to 1 for bare paper.
Float halftone_level(IN(Material) material, Float linear) {
    return saturate((encode_srgb(linear) - material.halftone_black) /
                    max(material.halftone_white - material.halftone_black, 1e-3f));
}

CONSTANT float DOTS_FADE = 0.25f, DOTS_GONE = 0.4f;  // in dots a pixel

// Dots that are too fine for the picture become grey.
void fade_fine_dots(INOUT(Float) paper, Float tone, float frequency) {
    paper = mix(paper, tone, smoothstep(DOTS_FADE, DOTS_GONE, Float(frequency)));
}

// The pattern at a point of the turned grid, which has `frequency` dots a pixel.
Trio dots_at(IN(Vec2) p, float frequency) {
    float nudge = NUDGE * frame.footprint * COS_45_DEGREES * frequency;
    return Trio(pattern_at(SOURCE_DOTS, p), pattern_at(SOURCE_DOTS, p + Vec2(nudge, nudge)),
                pattern_at(SOURCE_DOTS, p + Vec2(nudge, -nudge)));
}

Vec3 halftoned(IN(Material) material, IN(ShadingPoint) point, IN(Vec3) base, IN(Vec3) color) {
    // The grid repeats in a whole number of pixels. Else the dots would beat against them, and print with a moire.
    float period = picture_height() / (material.halftone * COS_45_DEGREES);
    float frequency = 1.0f / ((period > 3.0f ? floor(period + 0.5f) : period) * COS_45_DEGREES);
    Float unprinted = material.halftone_shade_only != 0 ? luminance(base) : Float(1.0f);
    Float tone = halftone_level(material, luminance(color) / (unprinted + 1e-6f));
    Float grey = decode_srgb(halftone_level(material, unprinted));
    Vec2 p = Vec2(point.pixel.x + point.pixel.y, point.pixel.x - point.pixel.y) * (COS_45_DEGREES * frequency);
    Trio dots = dots_at(p, frequency);
    Float paper = past(1.0f, dots + Trio(tone * TONE_STRETCH - TONE_MARGIN));
    fade_fine_dots(paper, tone, frequency);
    return Vec3(paper * grey);
}
