// The defines are listed in src/gl/variant.rs.

uniform sampler2D u_page;
uniform sampler2D u_atlas;

// A vec2 that is sampled untouched: the only kind that Mali-400 keeps in full precision.
INTERPOLATED vec2 v_uv;
CONSTANT float v_row;
#ifdef ANY_MODE
CONSTANT vec4 v_key_weights;
CONSTANT vec3 v_rules;
#endif
#ifdef EFFECTS
CONSTANT vec4 v_tint;
CONSTANT vec3 v_glow;
#endif

vec4 fetch(vec2 uv) {
    return SAMPLE(u_page, uv);
}

vec4 recolor(vec4 texel) {
#ifdef ANY_MODE
    return recolor_any_mode(u_atlas, v_row, texel, v_key_weights, v_rules);
#else
    return RECOLOR(u_atlas, v_row, texel);
#endif
}

// This fragment's color, with straight alpha.
vec4 filtered() {
    return recolor(fetch(v_uv));
}

void write(vec4 color) {
#ifdef EFFECTS
    color = vec4(color.rgb * v_tint.rgb + v_glow, color.a * v_tint.a);
#endif
#ifdef LINEAR
    color.rgb = to_linear(color.rgb);
#endif
#ifdef CUTOUT
    if (color.a < 0.5) discard;
    OUTPUT = vec4(color.rgb, 1.0);
#else
    OUTPUT = vec4(color.rgb * color.a, color.a);
#endif
}

void main() {
    write(filtered());
}
