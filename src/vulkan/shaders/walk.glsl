// A thread's way through the tree of casters, which needs no stack.

struct Walk {
    int branch;
    int caster;
    int casters_left;
    bool met;
};

// A thread has no tile of depths at hand, so it always sends the ray.
bool surely_blocked(vec4 from, vec4 to) { return false; }

Walk start_walk(Probe probe) { return Walk(0, 0, 0, true); }

bool walk_on(inout Walk walk, Probe probe) {
    ++walk.caster;
    while (walk.casters_left == 0 && walk.branch < frame.branch_count) {
        Branch branch = frame.branches[walk.branch];
        bool entered = meets(probe, branch.low, branch.high);
        walk.branch = entered ? walk.branch + 1 : branch.after;
        walk.caster = branch.casters >> 3;
        walk.casters_left = entered ? branch.casters & 7 : 0;
    }
    return walk.casters_left-- > 0;
}
