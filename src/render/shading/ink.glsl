// Lays the strokes over the composited picture. Here a lane is a pixel, and all lanes are in one row of one cell.

// The tooth of the paper, which a pencil's edge misses more often than its middle.
Float pencil_grain(IN(InkSegment) segment, IN(Vec2) pixel, Float off_centre) {
    float grains_a_pixel = 0.8f / max(look_pixel(), 0.8f);
    Float tooth = pattern_at(SOURCE_NOISE, pixel * grains_a_pixel + Vec2(segment.seed));
    return 0.9f * smoothstep(0.0f, 0.45f, tooth - 0.3f * off_centre * off_centre);
}

// The image runs along the line and spans its width. Its length on the model doubles and halves with the distance, and
// two such lengths are mixed, so that it neither slides nor stretches as the camera moves.
Float brush_image(IN(Map) map, IN(InkSegment) segment, Float share, Float across, Float radius) {
    IN(Texture) image = frame.textures[map.image];
    Float repeats = Float(segment.scale * float(image.height) / float(image.width));
    Float octave = log2(max(repeats, TINY));
    vec2 ends = segment.along;
    Float along = mix(Float(ends.x), Float(ends.y), share) * exp2(floor(octave));
    Float texel = 0.5f / max(radius, 0.5f);
    Float ink = 0.0f;
    for (int finer = 0; finer < 2; ++finer) {
        Vec2 uv = Vec2(along * float(finer + 1) + segment.seed, 0.5f + 0.5f * across);
        Vec4 color = texture_average(map, uv, Vec2(0.0f), Vec2(0.0f, texel));
        ink += color.w * (1.0f - encode_srgb(luminance(rgb_of(color)))) *
               (finer == 0 ? 1.0f - fract(octave) : fract(octave));
    }
    return saturate(ink);
}

// The share of a pixel on the near side of a straight edge that is `distance` past its centre. `spans` are the lengths
// of its two sides across that edge, the longer first.
Float share_before(Float distance, vec2 spans) {
    Float corner = max(0.5f * (spans.x + spans.y) - abs(distance), 0.0f);
    Float beyond =
        select(corner < spans.y, corner * corner * (0.5f / spans.y), corner - 0.5f * spans.y) * (1.0f / spans.x);
    return select(distance > 0.0f, 1.0f - beyond, beyond);
}

// The share of each pixel that a segment inks. `band` is set to where: its x and y point from the middle of the line to
// the pixel's centre, and its z is half the width.
Float segment_coverage(IN(InkSegment) segment, IN(Vec2) pixel, INOUT(Vec3) band) {
    // Vectors are read whole, since Mesa's software driver gives the x for the y of one that is read in parts here.
    vec2 from = segment.from;
    vec2 radii = segment.radii;
    vec2 run = segment.to - from;
    Vec2 offset = pixel - Vec2(from.x, from.y);
    Float share = saturate((offset.x * run.x + offset.y * run.y) * (1.0f / (dot(run, run) + TINY)));
    Vec2 away = offset - Vec2(run.x, run.y) * share;
    Float distance = length(away);
    Float radius = mix(Float(radii.x), Float(radii.y), share);
    band = Vec3(away, radius);
    vec2 spans = vec2(max(abs(run.x), abs(run.y)) + 1e-6f, min(abs(run.x), abs(run.y)) + 1e-9f);
    spans *= frame.footprint / length(spans);
    Float coverage = saturate(share_before(radius - distance, spans) - share_before(-radius - distance, spans));
    if (segment.brush != NONE && any_lane(coverage > 0.0f)) {
        IN(Map) map = frame.maps[segment.brush];
        Float side = (offset.y * run.x - offset.x * run.y) * (1.0f / (length(run) + TINY));
        Float across = clamp(side / max(radius, 0.5f), -1.0f, 1.0f);
        if (map.source == SOURCE_PENCIL) coverage *= pencil_grain(segment, pixel, across);
        if (map.source == SOURCE_IMAGE) coverage *= brush_image(map, segment, share, across, radius);
    }
    return coverage * segment.color.w;
}

struct PixelInk {
    Vec4 color;  // premultiplied
    Int open;    // the samples that show beside it. An edge runs under most lines, and what is past that must not show.
};

CONSTANT float ONE_SAMPLE = 1.0f / float(SAMPLES);

Int samples_under(IN(Vec3) band) {
    Float distance = length(Vec2(band.x, band.y));
    Vec2 across = Vec2(band.x, band.y) * (frame.footprint / (distance + 1e-6f));
    Int under = 0;
    UNROLL for (int i = 0; i < SAMPLES; ++i) under =
        select(abs(distance + across.x * SAMPLE_X[i] + across.y * SAMPLE_Y[i]) < band.z, under | (1 << i), under);
    return under;
}

// At the pixels `x` of a row, the first of which is `left`. Segments often overlap, and must not darken one another, so
// each pixel takes the exact share of the one that covers most of it, and only the samples that others add.
PixelInk ink_at(int left, Int x, int y) {
    PixelInk ink;
    ink.color = Vec4(0.0f);
    ink.open = ALL_SAMPLES;
    if (frame.has_ink == 0) return ink;
    int cell = y / INK_CELL * ink_cells_across() + left / INK_CELL;
    if (frame.ink_cells[cell].v == frame.ink_cells[cell + 1].v) return ink;
    float row = float(y) + 0.5f;
    Int under_any = 0;
    Int most_under_one = 0;
    for (int i = frame.ink_cells[cell].v; i < frame.ink_cells[cell + 1].v; ++i) {
        IN(InkSegment) segment = frame.ink[frame.ink_cells[i].v];
        vec2 radii = segment.radii;
        float reach = max(radii.x, radii.y) + INK_REACH;
        vec2 low = min(segment.from, segment.to) - reach;
        vec2 high = max(segment.from, segment.to) + reach;
        if (max(max(low.y - row, row - high.y), max(low.x - float(left + LANES), float(left) - high.x)) > 0.0f)
            continue;
        Vec3 band;
        Float coverage = segment_coverage(segment, Vec2(Float(x) + 0.5f, row), band);
        Vec3 color = select(coverage >= ink.color.w, Vec3(vec3(segment.color)) * coverage, rgb_of(ink.color));
        ink.color = Vec4(color, max(coverage, ink.color.w));
        if (segment.brush != NONE || segment.color.w < 1.0f || !any_lane(coverage > ONE_SAMPLE)) continue;
        Int under = select(coverage > ONE_SAMPLE, samples_under(band), Int(0));
        under_any = under_any | under;
        most_under_one = max(most_under_one, bitCount(under));
    }
    // One sample more may be only the joint between two segments.
    Float more = Float(max(bitCount(under_any) - most_under_one - 1, Int(0))) * ONE_SAMPLE;
    ink.color = ink.color * (min(ink.color.w + more, 1.0f) / max(ink.color.w, TINY));
    ink.open = select(under_any != ALL_SAMPLES, ALL_SAMPLES & ~under_any, Int(ALL_SAMPLES));
    return ink;
}

bool is_inked_pass(int pass) { return frame.has_ink != 0 && pass != PASS_FLATS && pass <= PASS_BACKGROUND; }

// In the layers that do not show it, ink still hides what is under it.
Vec4 inked(int pass, IN(Vec4) composited, IN(Vec4) ink) {
    if (!is_inked_pass(pass)) return composited;
    return Vec4(shows_ink(pass) ? under_ceiling(pass, rgb_of(ink)) : Vec3(0.0f), ink.w) + composited * (1.0f - ink.w);
}
