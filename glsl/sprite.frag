// Defines: as in sprite.vert; RECOLOR, one mode's function; LINEAR, for linear output;
// CUTOUT, where every alpha is 0 or 1 and blending is off.

uniform sampler2D u_page;
uniform sampler2D u_atlas;

// A vec2 that is sampled untouched: the only kind that Mali-400 keeps in full precision.
INTERPOLATED vec2 v_uv;
CONSTANT float v_row;
#ifdef ANY_MODE
CONSTANT vec4 v_mode;
#endif
#ifdef EFFECTS
CONSTANT vec4 v_tint;
CONSTANT vec3 v_glow;
#endif

void main() {
    vec4 color = SAMPLE(u_page, v_uv);
#if defined(ANY_MODE)
    color = recolor_any_mode(u_atlas, v_row, color, v_mode);
#elif defined(RECOLOR)
    color = RECOLOR(u_atlas, v_row, color);
#endif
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
