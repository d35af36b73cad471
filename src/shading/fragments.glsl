// From a pixel's samples to the fragments that are shaded, and from those to the pixel. Here a lane is a sample.

// Faces that share a vertex share its normal and UV too, so one fragment can stand for both.
bool adjoin(int face, int other) {
    ivec3 a = frame.triangles[face >> 1].corners;
    ivec3 b = frame.triangles[other >> 1].corners;
    return is_hull(face) == is_hull(other) &&
           (any(equal(a, b)) || any(equal(a, ivec3(b.y, b.z, b.x))) || any(equal(a, ivec3(b.z, b.x, b.y))));
}

// Adds one fragment for each smooth surface that shows in a pixel of the tile, named by its largest face.
void add_opaque_fragments(int pixel) {
    int left = ALL_SAMPLES & ~samples_showing(pixel, NONE);
    while (left != 0) {
        int first = shown_at(pixel, findLSB(left));
        int samples = samples_showing(pixel, first);
        int largest = first;
        int most = bitCount(samples);
        for (int unseen = left & ~samples; unseen != 0;) {
            int other = shown_at(pixel, findLSB(unseen));
            int theirs = samples_showing(pixel, other);
            unseen &= ~theirs;
            if (!adjoin(first, other)) continue;
            samples |= theirs;
            if (bitCount(theirs) > most) {
                most = bitCount(theirs);
                largest = other;
            }
        }
        add_opaque(pixel, largest, samples);
        left &= ~samples;
    }
}

// `covered` are a face's samples in a pixel of the tile, and `in_front` those at which nothing opaque is nearer.
void add_blended_fragments(int pixel, int face, int covered, int in_front, float depth) {
    if ((covered & in_front) != 0 && cover_of(face) == COVER_BLEND) add_blended(pixel, face, covered & in_front, depth);
    if ((covered & ~in_front) != 0 && shows_through(face))
        add_blended(pixel, face, (covered & ~in_front) | VEILED, depth);
}

int queue_of(int fragment) {
    IN(Material) material = frame.materials[material_of(fragments[fragment].face)];
    return material.draw_order - 10000 * material.depth_write;
}

bool is_nearer(int a, int b) { return fragments[a].depth * (1.0f - SAME_DEPTH) > fragments[b].depth; }

// By the author's order, then far to near, then in file order.
bool blends_later(int a, int b) {
    if (queue_of(a) != queue_of(b)) return queue_of(a) > queue_of(b);
    return is_nearer(a, b) || (!is_nearer(b, a) && fragments[a].face > fragments[b].face);
}

// Sorts a list of blended fragments so that the last to blend comes first.
int sorted_from_top(int unsorted) {
    int top = NONE;
    while (unsorted != NONE) {
        int fragment = unsorted;
        unsorted = fragments[fragment].next;
        int above = NONE;
        int below = top;
        for (; below != NONE && blends_later(below, fragment); below = fragments[below].next) above = below;
        fragments[fragment].next = below;
        if (above == NONE) {
            top = fragment;
        } else {
            fragments[above].next = fragment;
        }
    }
    return top;
}

// A blended fragment is hidden by nearer ones that wrote depth before it, and a hull by its own surface.
int unhidden_samples(int fragment, int top) {
    int face = fragments[fragment].face;
    int samples = fragments[fragment].samples;
    for (int other = top; other != NONE; other = fragments[other].next) {
        if (!is_nearer(other, fragment) || fragments[other].color.w < 0.004f) continue;
        int material = material_of(fragments[other].face);
        bool wrote_depth = frame.materials[material].depth_write != 0 && queue_of(other) < queue_of(fragment);
        if (wrote_depth || (is_hull(face) && material == material_of(face))) samples &= ~fragments[other].samples;
    }
    return samples;
}

struct Transmittance {
    Float groups[SAMPLE_GROUPS];
};

// What a layer adds to the pixel from under the layers so far.
vec4 lay_under(INOUT(Transmittance) through, vec4 color, int samples) {
    // Summed in fixed point, which is exact in any order, so that the number of lanes cannot change the picture.
    int showing = 0;
    for (int group = 0; group < SAMPLE_GROUPS; ++group) {
        Bool covered = ((Int(samples) >> (lane_number() + group * LANES)) & 1) != 0;
        Float reaching = select(covered, through.groups[group], Float(0.0f));
        showing += lane_sum(Int(reaching * 16777216.0f));
        through.groups[group] -= reaching * color.w;
    }
    return color * (float(showing) / (16777216.0f * float(SAMPLES)));
}

// The premultiplied colour of a pixel, from the heads of its two lists of shaded fragments.
vec4 composite(int opaque, int blended) {
    vec4 sum = vec4(0.0f);
    if (blended == NONE) {
        for (int f = opaque; f != NONE; f = fragments[f].next) {
            sum += fragments[f].color * (float(bitCount(fragments[f].samples)) / float(SAMPLES));
        }
        return sum;
    }
    Transmittance through;
    for (int group = 0; group < SAMPLE_GROUPS; ++group) through.groups[group] = 1.0f;
    int top = sorted_from_top(blended);
    for (int f = top; f != NONE; f = fragments[f].next) {
        sum += lay_under(through, fragments[f].color, unhidden_samples(f, top));
    }
    for (int f = opaque; f != NONE; f = fragments[f].next) {
        sum += lay_under(through, fragments[f].color, fragments[f].samples);
    }
    return sum;
}
