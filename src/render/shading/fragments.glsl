// From a pixel's samples to the fragments that are shaded. A set of samples is a mask, a bit each.

// Primitives that share a vertex share its normal and UV too, so one fragment can stand for both.
bool adjoin(int primitive, int other) {
    ivec3 a = triangle_at(primitive).corners;
    ivec3 b = triangle_at(other).corners;
    return is_hull(primitive) == is_hull(other) &&
           (any(equal(a, b)) || any(equal(a, ivec3(b.y, b.z, b.x))) || any(equal(a, ivec3(b.z, b.x, b.y))));
}

// Adds one fragment for each smooth surface that shows in a pixel of the tile, named by its largest primitive.
void add_opaque_fragments(int pixel) {
    int unassigned = ALL_SAMPLES & ~samples_showing(pixel, NONE);
    while (unassigned != 0) {
        int first = shown_at(pixel, findLSB(unassigned));
        int samples = samples_showing(pixel, first);
        int largest = first;
        int largest_count = bitCount(samples);
        for (int untried = unassigned & ~samples; untried != 0;) {
            int other = shown_at(pixel, findLSB(untried));
            int other_samples = samples_showing(pixel, other);
            untried &= ~other_samples;
            if (!adjoin(first, other)) continue;
            samples |= other_samples;
            if (bitCount(other_samples) > largest_count) {
                largest_count = bitCount(other_samples);
                largest = other;
            }
        }
        add_opaque(pixel, largest, samples);
        unassigned &= ~samples;
    }
}

// `covered` are a primitive's samples in a pixel of the tile, and `in_front` those at which nothing opaque is nearer.
void add_blended_fragments(int pixel, int primitive, int covered, int in_front, float depth) {
    if ((covered & in_front) != 0 && cover_of(primitive) == COVER_BLEND)
        add_blended(pixel, primitive, covered & in_front, depth);
    if ((covered & ~in_front) != 0 && shows_through(primitive))
        add_blended(pixel, primitive, (covered & ~in_front) | VEILED, depth);
}
