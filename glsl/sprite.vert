// The defines are listed in src/gl/variant.rs.

uniform mat4 u_matrix;
uniform vec2 u_half_viewport;
// How far an edge stays from a pixel's center, in pixels.
uniform float u_edge_margin;
uniform vec2 u_inverse_page_size;
uniform float u_inverse_atlas_height;

attribute vec2 a_position;
// The texel, the row, and the mode's number times MODE_STEP plus the flags.
attribute vec4 a_keys;
// The point to snap by, and z.
attribute vec3 a_anchor;

INTERPOLATED vec2 v_uv;
CONSTANT float v_row;
#ifdef ANY_MODE
CONSTANT vec4 v_key_weights;
CONSTANT vec3 v_rules;
#endif
#ifdef EFFECTS
attribute vec4 a_tint;
attribute vec4 a_flash;
CONSTANT vec4 v_tint;
CONSTANT vec3 v_glow;
#endif

float flag(float bit) {
    return step(0.5, fract(a_keys.w / (2.0 * bit)));
}

// Pixels from the viewport's top left.
vec2 to_pixels(vec4 clip) {
    return (vec2(clip.x, -clip.y) / max(clip.w, 1e-6) + 1.0) * u_half_viewport;
}

// Halves round down, as the fill rule does. The threshold is a little off, so that the
// rounding noise in two corners that lie on a half cannot send them different ways.
const float HALF = 0.5013;

void main() {
    float snap = flag(SNAP_FLAG);
    vec4 clip = u_matrix * vec4(a_position, a_anchor.z, 1.0);
    vec2 anchor = to_pixels(u_matrix * vec4(a_anchor, 1.0));
    vec2 shift = snap * (ceil(anchor - HALF) - anchor);

    // An edge through pixel centers puts every texel boundary there too, where rounding would
    // make texels of uneven size. Step aside.
    vec2 fraction = fract(to_pixels(clip) + shift);
    vec2 side = step(HALF, fraction) * 2.0 - 1.0;
    shift += side * max(u_edge_margin - side * (fraction - 0.5), 0.0);

    gl_Position = vec4(clip.xy + vec2(shift.x, -shift.y) / u_half_viewport * clip.w, clip.zw);
    v_uv = a_keys.xy * u_inverse_page_size;
    v_row = recolor_row(a_keys.z, u_inverse_atlas_height);
#ifdef ANY_MODE
    float mode = floor(a_keys.w / MODE_STEP);
    v_key_weights = mode_key_weights(mode);
    v_rules = mode_rules(mode).xyz;
#endif
#ifdef EFFECTS
    // mix(rgb * tint, flash, flash.a) as one multiply and add for each fragment.
    v_tint = vec4(a_tint.rgb * (1.0 - a_flash.a), a_tint.a);
    v_glow = a_flash.rgb * a_flash.a;
#endif
}
