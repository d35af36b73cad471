// Small maths, and questions about the frame, that the other files share.

CONSTANT float PI = 3.14159265f;
CONSTANT float TINY = 1e-20f;         // keeps a divisor from 0
CONSTANT float TINY_SQUARE = 1e-36f;  // the same for a squared length; near the least normal float
CONSTANT float FAR_AWAY = 1e30f;

// In pixels from the centre, one sample in each row and each column. The order of the rows was annealed for the least
// sRGB error on edges of any angle, and makes a tenth as many large errors as Direct3D's standard pattern.
// clang-format off
CONSTANT float SAMPLE_X[SAMPLES] = {
    -15 / 32.0f, -13 / 32.0f, -11 / 32.0f, -9 / 32.0f, -7 / 32.0f, -5 / 32.0f, -3 / 32.0f, -1 / 32.0f,
    1 / 32.0f, 3 / 32.0f, 5 / 32.0f, 7 / 32.0f, 9 / 32.0f, 11 / 32.0f, 13 / 32.0f, 15 / 32.0f,
};
CONSTANT float SAMPLE_Y[SAMPLES] = {
    -3 / 32.0f, 13 / 32.0f, -15 / 32.0f, 3 / 32.0f, 9 / 32.0f, -11 / 32.0f, -5 / 32.0f, 5 / 32.0f,
    -1 / 32.0f, -9 / 32.0f, 11 / 32.0f, 1 / 32.0f, 15 / 32.0f, -7 / 32.0f, -13 / 32.0f, 7 / 32.0f,
};
// clang-format on

float picture_height() { return float(frame.size.y); }

int ink_cells_across() { return (frame.size.x + INK_CELL - 1) / INK_CELL; }

bool draws_picture() { return frame.sampling == SAMPLING_PICTURE; }
bool draws_either(int pass, int other) { return (frame.pass_bits & ((1 << pass) | (1 << other))) != 0; }
// Whether a pass shows one of the layers that add up to the picture.
bool includes(int pass, int layer) { return pass == PASS_PICTURE || pass == layer; }
bool shows_ink(int pass) { return includes(pass, PASS_LINES) || pass == PASS_INK; }
bool is_painting_step(int pass) { return pass >= PASS_SHADED && pass <= PASS_PRINTED; }

Vec3 under_ceiling(int pass, IN(Vec3) color) {
    bool is_whole = pass == PASS_PICTURE || is_painting_step(pass);
    return min(max(color, Vec3(0.0f)), Vec3(is_whole ? frame.picture_ceiling : frame.layer_ceiling));
}

Float saturate(Float x) { return clamp(x, 0.0f, 1.0f); }
Vec3 saturate(IN(Vec3) v) { return Vec3(saturate(v.x), saturate(v.y), saturate(v.z)); }
Vec3 rgb_of(IN(Vec4) color) { return Vec3(color.x, color.y, color.z); }
Float least(IN(Vec3) v) { return min(v.x, min(v.y, v.z)); }
Float greatest(IN(Vec3) v) { return max(v.x, max(v.y, v.z)); }
Float total(IN(Vec3) v) { return v.x + v.y + v.z; }
Float luminance(IN(Vec3) color) { return dot(color, Vec3(0.2126f, 0.7152f, 0.0722f)); }  // Rec. 709
bool has_bit(int bits, int bit) { return ((bits >> bit) & 1) != 0; }
bool is_black(vec3 color) { return color.x + color.y + color.z <= 0.0f; }

// Unlike normalize, this gives zero for zero.
Vec3 unit(IN(Vec3) v) { return v * (1.0f / sqrt(dot(v, v) + TINY_SQUARE)); }

// 1 / x, kept finite.
Float reciprocal(Float x) { return 1.0f / select(x < 0.0f, min(x, -TINY), max(x, TINY)); }

Float encode_srgb(Float c) {
    return select(c <= 0.0031308f, c * 12.92f, 1.055f * pow(max(c, 0.0031308f), 1.0f / 2.4f) - 0.055f);
}
Vec3 encode_srgb3(IN(Vec3) c) { return Vec3(encode_srgb(c.x), encode_srgb(c.y), encode_srgb(c.z)); }
