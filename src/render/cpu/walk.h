// How a batch of fragments goes through the wide tree. Included in shader.h's Shader, as the shading source is.
// At a node a lane is a child, and one probe stands for the whole batch; at a triangle a lane is a fragment again.

struct Walk {
    Probe all;
    struct Step {
        const WideNode* node;
        unsigned children;  // that are left to visit
    } steps[80];            // more than the depth at which Bvh halves all that is left
    int depth;
    int triangle;
    Bool met{false};
};

LANE_OP void enter(Walk& walk, const WideNode& node) {
    work += WORK_TO_ENTER_A_NODE;
    unsigned children = 0;
    for (int i = 0; i < WIDE; i += LANES) {
        auto corner = [i](const float(&axes)[3][WIDE]) {
            return Vec3(load_lanes(axes[0], i), load_lanes(axes[1], i), load_lanes(axes[2], i));
        };
        children |= lane_bits(meets(walk.all, corner(node.low), corner(node.high))) << i;
    }
    children &= node.sought[walk.all.seeks];
    assert(walk.depth < std::ssize(walk.steps));
    walk.steps[walk.depth] = {&node, children};
    walk.depth += children != 0 ? 1 : 0;
}

/// Makes one probe that holds those of all lanes, along the direction of the first that asks anything.
LANE_OP Walk start_walk(const Probe& probe) {
    Bool asks = probe.reach >= 0.0f;
    const int first = findLSB(lane_bits(asks) | 1 << (LANES - 1));
    Vec3 direction(probe.direction.x.v[first], probe.direction.y.v[first], probe.direction.z.v[first]);
    // Each lane's box grows by how far it strays from that direction, and by more than rounding could lose.
    Vec3 stray =
        abs(probe.direction - direction) * probe.reach + (probe.high - probe.low) * 0.01f + abs(probe.high) * 1e-6f;
    auto least_of = [&](Float x) { return Float(lane_least(select(asks, x, FAR_AWAY))); };
    Vec3 low = probe.low - stray;
    Vec3 high = probe.high + stray;
    Walk walk;
    walk.all = probe_along(Vec3(0.0f), Vec3(0.0f), direction, -least_of(-probe.reach) * 1.001f);
    walk.all.low = {least_of(low.x), least_of(low.y), least_of(low.z)};
    walk.all.high = -Vec3(least_of(-high.x), least_of(-high.y), least_of(-high.z));
    walk.all.seeks = probe.seeks;
    walk.depth = 0;
    enter(walk, *tree);
    return walk;
}

/// Goes on to the next triangle that any lane meets, if there is one.
LANE_OP bool walk_on(Walk& walk, const Probe& probe) {
    while (walk.depth > 0 && work <= allowance) {
        Walk::Step& step = walk.steps[walk.depth - 1];
        const WideNode& node = *step.node;
        const int i = findLSB(static_cast<int>(step.children));
        step.children &= step.children - 1;
        walk.depth -= step.children == 0 ? 1 : 0;
        walk.met = meets(probe, vec3(node.low[0][i], node.low[1][i], node.low[2][i]),
                         vec3(node.high[0][i], node.high[1][i], node.high[2][i]));
        if (!any_lane(walk.met)) continue;
        if (is_triangle(node.children[i])) {
            walk.triangle = triangle_of_child(node.children[i]);
            return true;
        }
        enter(walk, tree[node.children[i]]);
    }
    return false;
}
