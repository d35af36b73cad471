// Where lines may be, whether or not they can be seen.
#pragma once

#include "render/strokes/sight.h"

namespace ramptoon {

/// A straight line on a triangle. If the surface ends there, it lies to the side that it does of its own edges.
struct Mark {
    enum class Kind { Contour, OpenEdge, CutOut, OnSurface, Nose };

    Kind kind;
    int triangle;
    vec3 from;  // as weights of the corners
    vec3 to;
    bool is_inner;       // the material asks for an inner line here
    int edge = NONE;     // the half-edge that it is, if any
    float strength = 1;  // multiplies its width
};

inline bool asks_for(const Material& material, int kind_of_line) {
    return material.inner_line_width > 0 && (material.inner_lines >> kind_of_line & 1) != 0;
}

inline bool has_stroked_outline(const Sight& sight, const Material& material) {
    return material.outline_width > 0 && sight.data.has_hull == 0;
}

/// Contours, open edges, creases and borders. Each edge of the mesh is added by only one of its triangles.
void add_edge_marks(const Sight& sight, int triangle, std::vector<Mark>& marks);

/// Where its alpha passes the cutoff.
void add_cut_out_marks(const Sight& sight, int triangle, std::vector<Mark>& marks);

/// Where it passes through another piece. Each crossing is added by only one of its triangles.
void add_crossing_marks(const Sight& sight, const Facet& facet, Search& search, std::vector<Mark>& marks);

std::vector<Mark> nose_marks(const Sight& sight);

}  // namespace ramptoon
