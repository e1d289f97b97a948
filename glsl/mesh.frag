// Finishes a mesh's color by its technique, then flashes, grades and writes it.
// The defines are listed in src/gl/variant.rs.

uniform sampler2D u_page;
#ifndef ENTRY_IN_VERTEX
uniform sampler2D u_atlas;
#endif
#ifdef REPEATS
// For u and v, 1 in xy if the texture repeats, and 1 in zw if it is mirrored. It is done here because ES 2
// can do neither with a texture whose size is not a power of two.
uniform vec4 u_repeats;
#endif
#ifdef LIGHT_IN_FRAGMENT
uniform vec3 u_light;
uniform vec3 u_ambient;
#endif

void main() {
#if defined(ENTRY_IN_VERTEX)
    vec3 color = max(v_color, 0.0);
#elif defined(BAKED)
    vec3 color = max(v_color + v_gain_and_row.rgb * moved(u_atlas, v_gain_and_row.a, v_part), 0.0);
#elif defined(MASTER)
    vec3 color = SAMPLE(u_page, v_uv).rgb * v_light;
#else
#ifdef REPEATS
    vec2 mirrored = 1.0 - abs(2.0 * fract(0.5 * v_uv) - 1.0);
    vec4 texel = SAMPLE(u_page, mix(v_uv - u_repeats.xy * floor(v_uv), mirrored, u_repeats.zw));
#else
    // A Mali-400 keeps a coordinate in full precision only while nothing is done to it.
    vec4 texel = SAMPLE(u_page, v_uv);
#endif
    vec3 weights = v_weights.rgb / max(v_weights.a, 1.0);
    vec3 color = texel.rgb * (1.0 - weights.r - weights.g - weights.b)
        + weights.r * recolor_gradient(u_atlas, v_rows.x, texel).rgb
        + weights.g * recolor_gradient(u_atlas, v_rows.y, texel).rgb
        + weights.b * recolor_gradient(u_atlas, v_rows.z, texel).rgb;
    color *= v_light;
#endif
#ifdef LIGHT_IN_FRAGMENT
    color *= u_ambient + u_light * (gl_FrontFacing ? v_facing.x : v_facing.y);
#endif
#ifdef TINT
    color += v_flash;
#endif
#ifdef GRADE
    color = graded(vec4(color, 1.0)).rgb;
#endif
#ifdef LINEAR
    color = to_linear(color);
#endif
    OUTPUT = vec4(color, 1.0);
}
