// As it stands this is GLSL 110 or ES 100. For a later version, put its #version line first.
#if __VERSION__ >= 130
#define attribute in
#define varying out
#endif

uniform mat4 u_matrix;
attribute vec2 a_position;
attribute vec2 a_uv;
// From rows.json.
attribute float a_row;
varying vec2 v_uv;
varying float v_row;

{{row}}

void main() {
    v_uv = a_uv;
    v_row = recolor_row(a_row, 1.0 / {{atlas_height}});
    gl_Position = u_matrix * vec4(a_position, 0.0, 1.0);
}
