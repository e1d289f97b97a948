// Places a sprite's corner, snaps it, and tells sprite.frag where to look.
// The defines are listed in src/gl/variant.rs.

uniform mat4 u_matrix;
// From clip space to pixels: half the viewport, with y negative unless the pass is flipped.
uniform vec2 u_to_pixels;
// 1 if the world's axes lie along the target's.
uniform float u_is_axis_aligned;
// How far an edge stays from a pixel's center, in pixels.
uniform float u_edge_margin;
uniform vec2 u_inverse_page_size;
uniform float u_inverse_atlas_height;

attribute vec2 a_position;
// The texel's x and y, the row's line, and the mode's number times MODE_STEP plus the flags.
attribute vec4 a_lookup;
// The point to snap by, and z.
attribute vec3 a_anchor;
#ifdef EFFECTS
attribute vec4 a_tint;
attribute vec4 a_flash;
#endif
#if defined(FILTER) || defined(CLAMP)
// The left, top, right and bottom of the visible texels, in the page.
attribute vec4 a_box;
#endif

// 1 if the flag is set, and else 0. GLSL 120 has no operators for bits.
float flag(float bit) {
    return step(0.5, fract(a_lookup.w / (2.0 * bit)));
}

// Pixels from the picture's top left.
vec2 to_pixels(vec4 clip) {
    return clip.xy / max(clip.w, 1e-6) * u_to_pixels + abs(u_to_pixels);
}

// Halves round down, as the fill rule does. The threshold is a little off, so that the
// rounding noise in two corners that lie on a half cannot send them different ways.
const float HALF = 0.5013;

// How many pixels the corner moves. Moving the ends of a diagonal edge would part it from a neighbor's,
// so a sprite that is off the axes only moves as a whole, and under a camera that is, no other moves.
vec2 shift_for(vec4 clip) {
    float is_off_axis = flag(OFF_AXIS_FLAG);
    vec2 anchor = to_pixels(u_matrix * vec4(a_anchor, 1.0));
    float snaps = flag(SNAP_FLAG) * max(u_is_axis_aligned, is_off_axis);
    vec2 shift = snaps * (ceil(anchor - HALF) - anchor);

    // An edge through pixel centers puts every texel boundary there too, where rounding would
    // make texels of uneven size. So a corner within the margin of a center is moved out to the margin.
    vec2 fraction = fract(to_pixels(clip) + shift);
    vec2 side = step(HALF, fraction) * 2.0 - 1.0;
    return shift + side * max(u_edge_margin * (1.0 - is_off_axis) - side * (fraction - 0.5), 0.0);
}

#ifdef FILTER
// The least and the most texels that a pixel averages, along each axis.
uniform vec2 u_footprints;
// One texel across and one down, in the world.
attribute vec4 a_axes;
// How much of the frame was trimmed past each side of the box.
attribute vec4 a_trimmed;

// Sets what the filter needs, and returns how far the corner moves out: a pixel beyond the visible
// texels still covers some of them.
vec4 spread(vec4 clip) {
    vec4 across = u_matrix * vec4(a_axes.xy, 0.0, 0.0);
    vec4 down = u_matrix * vec4(a_axes.zw, 0.0, 0.0);
    float w = max(clip.w, 1e-6);
    // The same two steps in pixels, with perspective, and from them how many texels a pixel spans.
    vec2 u = (across.xy - clip.xy / w * across.w) / w * u_to_pixels;
    vec2 v = (down.xy - clip.xy / w * down.w) / w * u_to_pixels;
    vec2 footprint = vec2(length(v), length(u)) / max(abs(u.x * v.y - u.y * v.x), 1e-12);
    // A little short, so that rounding lets in no neighbor where a pixel is exactly one texel.
    footprint = clamp(footprint, u_footprints.x, u_footprints.y) * 0.996;
    v_zoom = 1.0 / footprint;

    vec2 size = a_box.zw - a_box.xy;
    // 1 for a corner on the right or the bottom.
    vec2 is_far = step(0.5, a_lookup.xy - a_box.xy);
    vec2 outward = (is_far * 2.0 - 1.0) * min(footprint * 0.5, mix(a_trimmed.xy, a_trimmed.zw, is_far));
    v_uv = a_lookup.xy - a_box.xy + outward;
    v_box = vec4((a_box.xy + 0.5) * u_inverse_page_size, size);
    // 1 for a side where the visible texels reach the frame's border.
    vec4 is_border = step(a_trimmed, vec4(0.5));
#ifdef SHRINKS
    // A border's texels go on without end, since a multisampled pixel's center can lie far outside.
    v_limits = vec4(0.0, 0.0, size) + is_border * vec4(-1e6, -1e6, 1e6, 1e6);
#else
    v_limits = vec4(-0.5, -0.5, size + 0.5) + is_border * vec4(1.0, 1.0, -1.0, -1.0);
#endif
    return across * outward.x + down * outward.y;
}
#endif

void main() {
    vec4 clip = u_matrix * vec4(a_position, a_anchor.z, 1.0);
    vec2 shift = shift_for(clip);
#ifdef FILTER
    clip += spread(clip);
#else
    v_uv = a_lookup.xy * u_inverse_page_size;
#endif
#ifdef CLAMP
    v_uv_range = (a_box + vec4(0.5, 0.5, -0.5, -0.5)) * u_inverse_page_size.xyxy;
#endif
    gl_Position = vec4(clip.xy + shift / u_to_pixels * clip.w, clip.zw);
    v_row = recolor_row(a_lookup.z, u_inverse_atlas_height);
#ifdef ANY_MODE
    float mode = floor(a_lookup.w / MODE_STEP);
    v_key_weights = mode_key_weights(mode);
    v_rules = mode_rules(mode).xyz;
#endif
#ifdef EFFECTS
    // mix(rgb * tint, flash, flash.a) as one multiply and add for each fragment.
    v_tint = vec4(a_tint.rgb * (1.0 - a_flash.a), a_tint.a);
    v_flash = vec4(a_flash.rgb * a_flash.a, 1.0 - flag(ADDITIVE_FLAG));
#endif
}
