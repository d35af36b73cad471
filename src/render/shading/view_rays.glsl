// Beams towards the eye, for the hair shadow, the depth rim and brows that show through hair. They answer what other
// renderers ask of a depth buffer, but antialiased, and with no limit at the picture's edge.

// Those of the samples `open` that could see `reach` metres towards the eye if the fragment were moved by `shift`.
Int samples_in_view(IN(ShadingPoint) point, IN(Surface) surface, IN(Vec3) shift, Float reach, IN(Blockers) blockers,
                    Int open) {
    Beam beam;
    beam.across = surface.pixel_size * Vec3(frame.camera.right * frame.footprint);
    beam.down = -surface.pixel_size * Vec3(frame.camera.up * frame.footprint);
    beam.source = surface.position + shift;
    beam.origin = beam.source - beam.across * point.offset.x - beam.down * point.offset.y;
    beam.direction = surface.view.here;
    beam.reach = reach;
    beam.bulge = Vec3(0.0f);
    beam.source_normal = Vec3(0.0f);
    beam.source_piece = 0.0f;
    beam.exit_side = 0.0f;
    beam.exit_cosine_max = 0.0f;
    beam.blockers = blockers;
    beam.immune = 0;
    return trace(beam, open);
}

// The part of a direction that is seen on screen.
Vec3 across_view(IN(Vec3) direction, IN(Surface) surface) {
    return direction - surface.view.here * dot(direction, surface.view.here);
}

// Both are chosen by eye.
CONSTANT float HAIR_SHADOW_DROP = 0.35f;  // of the head's up, added to the unit direction of the light
CONSTANT float HAIR_SHADOW_RADII = 3.0f;  // of the head: how far in front of a fragment the hair may be

// A true shadow of the fringe stretches over the eyes under a high light. Animators draw a copy of its shape instead,
// moved a little away from the light and always a little down. Hats and glasses get the same.
Int outside_hair_shadow(IN(Material) material, IN(ShadingPoint) point, IN(Surface) surface, IN(Vec3) to_light,
                        Int open) {
    IN(Head) head = frame.heads[material.owner];
    float shift_metres = material.hair_shadow * 2.0f * head.radii.y;
    Vec3 shift = across_view(to_light + Vec3(head.up * HAIR_SHADOW_DROP), surface) * shift_metres;
    int parts = (1 << PART_HAIR) | (1 << PART_CLOTH) | (1 << PART_OTHER);
    Blockers blockers = blockers_of(material, parts & ~(1 << material.part), true);
    return samples_in_view(point, surface, shift, HAIR_SHADOW_RADII * head.radii.z, blockers, open);
}

// A fragment is in the depth rim if there is empty space a rim's width beside it and one step behind it.
CONSTANT float RIM_LEAST_STEP_PIXELS = 3.0f;
CONSTANT float RIM_FALL_MARGIN = 1.5f;  // the step is at least this many times the surface's own fall
CONSTANT float RIM_REACH_STEPS = 3.0f;  // so a surface beside it counts from one step behind it to two in front
// As the light comes within this sine of the view's axis, the rim has no side to be on, and narrows away.
CONSTANT float RIM_FULL_WIDTH_SINE = 0.3f;

// In metres. `aside` is where the rim looks, `width` metres away at most.
Float rim_step(IN(Material) material, IN(Surface) surface, IN(Vec3) aside, Float width) {
    Float step = max(width * material.depth_rim_step, RIM_LEAST_STEP_PIXELS * surface.pixel_size);
    // A floor falls away by more than that and has no edge there, so the step must also clear the surface's own
    // plane. That holds only as far as the surface is flat: a round one ends where it turns away.
    Float n_dot_v =
        max(abs(dot(surface.mesh_normal, surface.view.here)), surface.turning * (2.0f * width / surface.pixel_size));
    Float over_plane = max(dot(aside, surface.mesh_normal), 0.0f) + surface.pixel_size + 2.0f * surface.rounding;
    Float fall = over_plane / max(n_dot_v, 1e-4f);
    return max(step, RIM_FALL_MARGIN * fall);
}

// Those of the samples `open` whose way towards the eye, between two projected points, passes through no fin. Fins are
// not in the BVH, and without this the rim would follow the polygon and not the line.
Int samples_past_fins(IN(Vec4) from, IN(Vec4) to, Int open) {
    Vec3 start = Vec3(from) * reciprocal(from.w);
    Float column = floor(clamp(start.x, 0.0f, float(frame.size.x - 1)) * (1.0f / float(INK_CELL)));
    Float row = floor(clamp(start.y, 0.0f, float(frame.size.y - 1)) * (1.0f / float(INK_CELL)));
    Float waiting = select(open != 0, row * float(ink_cells_across()) + column, Float(FAR_AWAY));
    for (float cell = lane_least(waiting); cell < FAR_AWAY; cell = lane_least(waiting)) {
        for (int i = frame.fin_cells[int(cell)].v; i < frame.fin_cells[int(cell) + 1].v; ++i) {
            ScreenTriangle t = screen_triangle(primitive_of(frame.triangle_count + frame.fin_cells[i].v, false));
            vec3 a = vec3(t.a) / t.a.w;
            vec2 ab = vec2(t.b) / t.b.w - vec2(a);
            vec2 ac = vec2(t.c) / t.c.w - vec2(a);
            float area = min(ab.x * ac.y - ab.y * ac.x, -TINY);
            Vec2 offset = Vec2(start.x - a.x, start.y - a.y);
            BeamWeights weights;
            weights.b = BeamValue(offset.x * ac.y - offset.y * ac.x, ac.y * frame.footprint, -ac.x * frame.footprint) *
                        (1.0f / area);
            weights.c = BeamValue(offset.y * ab.x - offset.x * ab.y, -ab.y * frame.footprint, ab.x * frame.footprint) *
                        (1.0f / area);
            weights.a = BeamValue(1.0f, 0.0f, 0.0f) - weights.b - weights.c;
            Bool may_block = waiting == cell && start.z < a.z && to.z > a.z * to.w && may_be_inside(weights);
            if (any_lane(may_block)) open = select(may_block, open & samples_outside(weights), open);
        }
        waiting = select(waiting == cell, Float(FAR_AWAY), waiting);
    }
    return open;
}

// The share of a fragment that lies within the rim's width of a step down in depth, on the side of a light.
Float rim_share(IN(Material) material, IN(ShadingPoint) point, IN(Surface) surface, IN(Vec3) to_light, Int open) {
    Vec3 side = across_view(to_light, surface);
    Float width = surface.pixel_size * (material.depth_rim_width * look_pixel());
    Vec3 aside = side * (width / max(length(side), RIM_FULL_WIDTH_SINE));
    Float step = rim_step(material, surface, aside, width);
    Vec3 shift = aside - surface.view.here * step;
    Float reach = RIM_REACH_STEPS * step;

    if (!any_lane(open != 0)) return 0.0f;
    if (frame.fin_count > 0) {  // one on a fin is not where it is shaded
        Vec4 shaded_at = project(surface.position);
        Vec2 adrift = point.pixel - Vec2(shaded_at.x, shaded_at.y) * reciprocal(shaded_at.w);
        shift += (adrift.x * Vec3(frame.camera.right) - adrift.y * Vec3(frame.camera.up)) * surface.pixel_size;
    }

    // Most fragments are far from an edge, and the back end may know that without a ray.
    Vec3 from_centre = point.offset.x * Vec3(frame.camera.right) - point.offset.y * Vec3(frame.camera.up);
    Vec3 start = surface.position + shift - from_centre * surface.pixel_size;
    Vec4 from = project(start);
    Vec4 to = project(start + surface.view.here * reach);
    open = select(surely_blocked(from, to), Int(0), open);
    Int at_edge = samples_in_view(point, surface, shift, reach, blockers_of(material, ALL_BITS, false), open);
    if (frame.fin_count > 0 && any_lane(at_edge != 0)) at_edge = samples_past_fins(from, to, at_edge);
    return share_of_samples(at_edge, point);
}

// How much of a hidden brow shows: where nothing but its own hair hides it, and only from the front.
Float through_hair(IN(Material) material, IN(ShadingPoint) point, IN(Surface) surface, Bool veiled) {
    IN(Head) head = frame.heads[material.owner];
    Float from_front = smoothstep(BROW_HIDDEN_COSINE, BROW_SHOWN_COSINE, dot(surface.view.here, head.forward));
    Blockers blockers = blockers_of(material, ~((1 << PART_HAIR) | (1 << PART_BROW)), false);
    Int asked = select(veiled && from_front > 0.0f, point.samples, Int(0));
    Int open = samples_in_view(point, surface, surface.view.here * surface.pixel_size, depth_of(surface.position),
                               blockers, asked);
    return select(veiled, share_of_samples(open, point) * from_front * material.through_hair, Float(1.0f));
}
