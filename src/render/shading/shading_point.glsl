// Where a fragment lies on its triangle. From here on a lane is a fragment, and all lanes share a material.

struct ShadingPoint {
    Corners corners;
    Vec2 pixel;   // the centre of the covered samples
    Vec2 offset;  // the same, from the pixel's centre
    Int samples;
    Vec3 weights;     // of the corners; a little outside the triangle where the fragment stands for neighbours too
    Vec3 inside;      // the nearest weights that are on it
    Vec3 weights_dx;  // their change in a pixel
    Vec3 weights_dy;
    Float side;  // -1 on the back of a double-sided triangle, and otherwise 1
};

Vec2 centroid_of(Int samples) {
    Vec2 sum = Vec2(0.0f);
    if (!any_lane(samples != ALL_SAMPLES)) return sum;
    Float count = 0.0f;
    for (int i = 0; i < SAMPLES; ++i) {
        Float covered = Float((samples >> i) & 1);
        sum += Vec2(SAMPLE_X[i], SAMPLE_Y[i]) * covered;
        count += covered;
    }
    return sum * (1.0f / count);
}

Float share_of_samples(Int some, IN(ShadingPoint) point) {
    return Float(bitCount(some)) / Float(bitCount(point.samples));
}

// From a pixel_tag.
Vec2 pixel_centre(Int tag) { return Vec2(Float(tag & 0xffff) + 0.5f, Float(tag >> 16) + 0.5f); }

// Shades some lanes as the nearest point of the edge from the first corner to the second, which are at `a` and `b`.
void keep_to_first_edge(INOUT(ShadingPoint) point, Bool lanes, IN(Vec4) a, IN(Vec4) b) {
    Vec3 start = Vec3(a.x, a.y, 0.0f) * reciprocal(a.w);
    Vec3 run = Vec3(b.x, b.y, 0.0f) * reciprocal(b.w) - start;
    Vec3 slope = run * reciprocal(dot(run, run) + 1.0f);
    Float share = saturate(dot(Vec3(point.pixel, 0.0f) - start, slope));
    Float weight = share * a.w * reciprocal(mix(b.w, a.w, share));
    Vec3 along = Vec3(-1.0f, 1.0f, 0.0f) * frame.footprint;
    point.inside = select(lanes, Vec3(1.0f - weight, weight, 0.0f), point.inside);
    point.weights = select(lanes, point.inside, point.weights);
    point.weights_dx = select(lanes, along * slope.x, point.weights_dx);
    point.weights_dy = select(lanes, along * slope.y, point.weights_dy);
}

// `samples` may hold marks.
ShadingPoint shading_point(IN(Corners) corners, bool hull, Int pixel, Int samples) {
    ShadingPoint point;
    point.corners = corners;
    point.samples = samples & ALL_SAMPLES;
    point.offset = centroid_of(point.samples);
    point.pixel = pixel_centre(pixel) + point.offset * frame.footprint;

    int first_point = hull ? frame.vertex_count : 0;
    Vec4 a = gather(screen_points, corners.a + first_point);
    Vec4 b = gather(screen_points, corners.b + first_point);
    Vec4 c = gather(screen_points, corners.c + first_point);
    // The homogeneous edge functions of raster.glsl, with the fragment as their origin.
    Vec3 w = Vec3(a.w, b.w, c.w);
    Vec3 x = Vec3(a.x, b.x, c.x) - w * point.pixel.x;
    Vec3 y = Vec3(a.y, b.y, c.y) - w * point.pixel.y;
    Vec3 edges = cross(x, y);
    Vec3 edges_dx = cross(y, w);
    Vec3 edges_dy = cross(w, x);
    Float scale = reciprocal(total(edges));
    Vec3 weights = edges * scale;
    point.weights_dx = (edges_dx - weights * total(edges_dx)) * (scale * frame.footprint);
    point.weights_dy = (edges_dy - weights * total(edges_dy)) * (scale * frame.footprint);
    Vec3 positive = saturate(weights) + Vec3(TINY);
    point.inside = positive * (1.0f / total(positive));
    // Past a sliver the weights grow without bound, so they are drawn in until none is much below -1.
    point.weights = mix(point.inside, weights, 1.0f / max(-least(weights), 1.0f));
    point.side = hull ? Float(1.0f) : select(dot(edges, w) > 0.0f, Float(-1.0f), Float(1.0f));
    if (any_lane((samples & ON_FIN) != 0)) keep_to_first_edge(point, (samples & ON_FIN) != 0, a, b);
    return point;
}
