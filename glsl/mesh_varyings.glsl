// What mesh.vert hands to mesh.frag.

// A rasterizer pays for each varying on every triangle, so where a vertex shader can read the atlas, a
// baked mesh needs only its color. Both ways interpolate the same sum, and so give the same pixels.
#if defined(BAKED) && __VERSION__ >= 130
#define ENTRY_IN_VERTEX
#endif
// Older chips may lack gl_FrontFacing, so there the fronts and the backs are drawn apart.
#if defined(TWO_SIDED) && __VERSION__ >= 130
#define LIGHT_IN_FRAGMENT
#endif

#ifdef BAKED
// The baked color and the gain have both been multiplied by the light.
varying vec3 v_color;
#ifndef ENTRY_IN_VERTEX
varying vec4 v_gain_and_row;
varying vec4 v_part;
#endif
#else
varying vec3 v_light;
varying vec2 v_uv;
#endif
#ifdef GRADIENTS
// With their sum in alpha, which counts those of rows that the object lacks.
varying vec4 v_weights;
CONSTANT vec3 v_rows;
#endif
#ifdef LIGHT_IN_FRAGMENT
// How far the front and the back face the light. Only a fragment knows which of them is seen, so the
// light is applied there, and the values above have just the tint.
varying vec2 v_facing;
#endif
#ifdef TINT
// The flash's color, times its alpha.
CONSTANT vec3 v_flash;
#endif

// Only a stage that can read the atlas gets this. SAMPLE is defined for fragments.
#if defined(ENTRY_IN_VERTEX) || defined(SAMPLE)
// How far a part's color has moved, as in mesh_part.glsl.
vec3 moved(sampler2D atlas, float row, vec4 part) {
    vec4 entry = recolor_entry(atlas, row, part.a);
    return (entry.rgb - part.rgb) * entry.a;
}
#endif
