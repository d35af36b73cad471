// What is asked of the BVH: which triangles a box may meet as it moves along a line.

CONSTANT float NO_REACH = -1.0f;

struct Probe {
    Vec3 low;
    Vec3 high;
    Vec3 direction;
    Vec3 slope;   // its reciprocal
    Float reach;  // in lengths of `direction`; NO_REACH in a lane that asks nothing
    int seeks;    // triangles that are not of this kind may be left out
};

Probe probe_along(IN(Vec3) centre, IN(Vec3) half_size, IN(Vec3) direction, Float reach) {
    Probe probe;
    probe.low = centre - half_size;
    probe.high = centre + half_size;
    probe.direction = direction;
    probe.slope = Vec3(reciprocal(direction.x), reciprocal(direction.y), reciprocal(direction.z));
    probe.reach = reach;
    probe.seeks = SEEKS_SURFACES;
    return probe;
}

// The slab test, against a box that is grown by the probe's own.
Bool meets(IN(Probe) probe, IN(Vec3) low, IN(Vec3) high) {
    Vec3 to_low = (low - probe.high) * probe.slope;
    Vec3 to_high = (high - probe.low) * probe.slope;
    return max(greatest(min(to_low, to_high)), 0.0f) <= min(least(max(to_low, to_high)), probe.reach);
}
