// From a pixel's shaded fragments to its colour. Here a lane is a sample.
//
// The result is what a GPU would give by drawing the blended surfaces in order, with a depth test. It is worked out
// from the top instead: each fragment adds what shows of it through those above, so a back end can stop once nothing
// does. Lists are linked through Fragment.next, and end in NONE.

// The order

// A fragment's queue is its material's `draw_order`, plus this if it writes depth, so that those blend first.
CONSTANT int WRITES_DEPTH = -10000;
CONSTANT int FIRST_PLAIN_QUEUE = WRITES_DEPTH / 2;  // `draw_order` is too small to cross this

void note_queue(int fragment) {
    IN(Material) material = frame.materials[material_of(fragments[fragment].primitive)];
    assert(material.draw_order > FIRST_PLAIN_QUEUE && material.draw_order < -FIRST_PLAIN_QUEUE);
    fragments[fragment].queue = material.draw_order + WRITES_DEPTH * material.depth_write;
}

int queue_of(int fragment) { return fragments[fragment].queue; }

bool is_nearer(int a, int b) { return fragments[a].depth * (1.0f - SAME_DEPTH) > fragments[b].depth; }

// By queue, then far to near, then in file order.
bool blends_later(int a, int b) {
    if (queue_of(a) != queue_of(b)) return queue_of(a) > queue_of(b);
    return is_nearer(a, b) || (!is_nearer(b, a) && fragments[a].primitive > fragments[b].primitive);
}

// Of two lists that are sorted from the top.
int merged(int a, int b) {
    int top = NONE;
    int last = NONE;
    while (a != NONE && b != NONE) {
        int taken = blends_later(a, b) ? a : b;
        if (taken == a) {
            a = fragments[a].next;
        } else {
            b = fragments[b].next;
        }
        if (last == NONE) {
            top = taken;
        } else {
            fragments[last].next = taken;
        }
        last = taken;
    }
    int rest = a != NONE ? a : b;
    if (last == NONE) return rest;
    fragments[last].next = rest;
    return top;
}

CONSTANT int SORT_LEVELS = 24;

// Sorts a list so that the last to blend comes first. GLSL has no recursion, so it is a merge sort from the bottom up:
// runs[level] is a sorted run of 2^level fragments whenever that bit of `count` is set.
int sorted_from_top(int unsorted) {
    int runs[SORT_LEVELS];
    int count = 0;
    for (; unsorted != NONE; ++count) {
        int run = unsorted;
        unsorted = fragments[run].next;
        fragments[run].next = NONE;
        int level = 0;
        for (; has_bit(count, level); ++level) run = merged(runs[level], run);
        assert(level < SORT_LEVELS);
        runs[level] = run;
    }
    int top = NONE;
    for (int levels = count; levels != 0; levels &= levels - 1) top = merged(runs[findLSB(levels)], top);
    return top;
}

// A list without the fragments that are clear, and with the queues of the rest filled in.
int without_clear(int list) {
    int kept = NONE;
    while (list != NONE) {
        int fragment = list;
        list = fragments[fragment].next;
        if (fragments[fragment].color.w <= 0.0f) continue;
        note_queue(fragment);
        fragments[fragment].next = kept;
        kept = fragment;
    }
    return kept;
}

// Readies a pixel's list of shaded, blended fragments for `composite`, and returns its new head.
int in_blending_order(int blended) { return blended == NONE ? NONE : sorted_from_top(without_clear(blended)); }

// The depth test

CONSTANT float LEAST_HIDING_ALPHA = 0.004f;  // about one 8-bit level

bool may_hide(int other, int fragment) {
    return is_nearer(other, fragment) && fragments[other].color.w >= LEAST_HIDING_ALPHA;
}

// Moves down a sorted list to the fragments that wrote depth in an earlier queue than `fragment`. They are all the
// rest.
int earlier_writers(int list, int fragment) {
    while (list != NONE && queue_of(list) >= min(queue_of(fragment), FIRST_PLAIN_QUEUE)) list = fragments[list].next;
    return list;
}

// Those of a fragment's `samples` that no nearer one of the `writers` covers.
int past_writers(int samples, int fragment, int writers, int bottom_queue) {
    for (int other = writers; other != NONE && samples != 0; other = fragments[other].next) {
        if (may_hide(other, fragment)) samples &= ~fragments[other].samples;
        // A queue is listed from near to far, and this one has no other after it.
        if (queue_of(other) == bottom_queue && !is_nearer(other, fragment)) break;
    }
    return samples;
}

// Those of a hull's `samples` that no nearer fragment of its own material covers, so that it shows only as an outline.
int past_own_surface(int samples, int fragment, int top) {
    int material = material_of(fragments[fragment].primitive);
    for (int other = top; other != fragment && samples != 0; other = fragments[other].next) {
        if (may_hide(other, fragment) && material_of(fragments[other].primitive) == material)
            samples &= ~fragments[other].samples;
    }
    return samples;
}

// The sum

// For each sample, the share that shows through the fragments so far.
struct Transmittance {
    Float groups[SAMPLE_GROUPS];
};

// Samples are summed in fixed point, which is exact in any order, so that the number of lanes cannot change the
// picture.
CONSTANT float FIXED_POINT_ONE = 16777216.0f;  // 2^24, as fine as a float near 1

// The share of the pixel in which some of a fragment's samples show, under those so far.
float lay_under(INOUT(Transmittance) through, int fragment, int samples) {
    int showing = 0;
    for (int group = 0; group < SAMPLE_GROUPS; ++group) {
        Bool covered = ((Int(samples) >> (lane_number() + group * LANES)) & 1) != 0;
        Float reaching = select(covered, through.groups[group], Float(0.0f));
        showing += lane_sum(Int(reaching * FIXED_POINT_ONE));
        through.groups[group] -= reaching * fragments[fragment].color.w;
    }
    return float(showing) / (FIXED_POINT_ONE * float(SAMPLES));
}

// The premultiplied colour of a pixel in one pass. `opaque` and `top` are the heads of its two lists of shaded
// fragments, the second from in_blending_order. Only the samples `open` count.
vec4 composite(int opaque, int top, int pass_index, int open) {
    vec4 sum = vec4(0.0f);
    if (top == NONE) {
        for (int fragment = opaque; fragment != NONE; fragment = fragments[fragment].next)
            sum += color_of(fragment, pass_index) *
                   (float(bitCount(fragments[fragment].samples & open)) / float(bitCount(open)));
        return sum;
    }

    Transmittance through;
    for (int group = 0; group < SAMPLE_GROUPS; ++group) through.groups[group] = 1.0f;
    int bottom_queue = 0;
    for (int fragment = top; fragment != NONE; fragment = fragments[fragment].next) bottom_queue = queue_of(fragment);
    int writers = bottom_queue < FIRST_PLAIN_QUEUE ? top : NONE;
    for (int fragment = top; fragment != NONE; fragment = fragments[fragment].next) {
        writers = earlier_writers(writers, fragment);
        int samples = past_writers(fragments[fragment].samples & open, fragment, writers, bottom_queue);
        if (is_hull(fragments[fragment].primitive)) samples = past_own_surface(samples, fragment, top);
        sum += color_of(fragment, pass_index) * lay_under(through, fragment, samples);
    }
    for (int fragment = opaque; fragment != NONE; fragment = fragments[fragment].next)
        sum += color_of(fragment, pass_index) * lay_under(through, fragment, fragments[fragment].samples & open);
    return sum * (float(SAMPLES) / float(bitCount(open)));
}
