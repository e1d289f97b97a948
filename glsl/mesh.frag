// Finishes a mesh's color by its technique, then flashes, grades and writes it.
// The defines are listed in src/gl/variant.rs.

uniform sampler2D u_page;
#ifndef ENTRY_IN_VERTEX
uniform sampler2D u_atlas;
#endif
#ifdef REPEATS
// 1 if this texture repeats. ES 2 cannot repeat one whose size is not a power of two.
uniform float u_repeats;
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
    vec4 texel = SAMPLE(u_page, v_uv - u_repeats * floor(v_uv));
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
#ifdef EFFECTS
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
