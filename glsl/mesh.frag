// The defines are listed in src/gl/variant.rs.

uniform sampler2D u_page;
uniform sampler2D u_atlas;
// 1 for each of the three rows that the object has.
uniform vec3 u_has_rows;
// 1 if the texture repeats. ES 2 cannot repeat one whose size is not a power of two.
uniform float u_repeats;

varying vec3 v_light;
varying vec2 v_detail;
varying vec3 v_color;
varying vec3 v_rows;

void main() {
#if defined(BAKED)
    vec4 entry = recolor_entry(u_atlas, v_rows.x, v_detail.x);
    vec3 color = mix(v_color, entry.rgb * v_detail.y, entry.a * u_has_rows.x);
#elif defined(MASTER)
    vec3 color = SAMPLE(u_page, v_detail).rgb;
#else
    vec4 texel = SAMPLE(u_page, v_detail - u_repeats * floor(v_detail));
    vec3 weights = u_has_rows * v_color / max(v_color.r + v_color.g + v_color.b, 1.0);
    vec3 color = texel.rgb * (1.0 - weights.r - weights.g - weights.b)
        + weights.r * recolor_gradient(u_atlas, v_rows.x, texel).rgb
        + weights.g * recolor_gradient(u_atlas, v_rows.y, texel).rgb
        + weights.b * recolor_gradient(u_atlas, v_rows.z, texel).rgb;
#endif
    color *= v_light;
#ifdef GRADE
    color = graded(vec4(color, 1.0)).rgb;
#endif
#ifdef LINEAR
    color = to_linear(color);
#endif
    OUTPUT = vec4(color, 1.0);
}
