// As it stands this is GLSL 110 or ES 100. For a later version, put its #version line first.
// Load both textures top line first, with nearest filtering, not as sRGB, and not premultiplied.
// The output has straight alpha.
#ifdef GL_ES
// 16 bits would misread lines of a sheet or an atlas that is taller than 1,024.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
// A sampler's default is too coarse for a key.
precision mediump sampler2D;
#endif
#if __VERSION__ >= 130
#define varying in
#define RECOLOR_SAMPLE texture
out vec4 OUTPUT;
#else
#define RECOLOR_SAMPLE texture2D
#define OUTPUT gl_FragColor
#endif

uniform sampler2D u_sheet;
uniform sampler2D u_atlas;
varying vec2 v_uv;
varying float v_row;

{{functions}}

void main() {
    OUTPUT = recolor_{{mode}}(u_atlas, v_row, RECOLOR_SAMPLE(u_sheet, v_uv));
}
