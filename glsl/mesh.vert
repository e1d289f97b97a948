uniform mat4 u_matrix;
uniform mat3 u_normal_matrix;
uniform vec3 u_to_light;
uniform vec3 u_light;
uniform vec3 u_ambient;
uniform float u_inverse_atlas_height;
uniform vec3 u_rows;

attribute vec3 a_position;
attribute vec3 a_normal;
// The baked color, or the three gradients' weights.
attribute vec3 a_color;
// The part and the brightness, or texture coordinates.
attribute vec2 a_detail;

varying vec3 v_light;
varying vec2 v_detail;
varying vec3 v_color;
varying vec3 v_rows;

void main() {
    gl_Position = u_matrix * vec4(a_position, 1.0);
    vec3 normal = u_normal_matrix * a_normal;
    normal *= inversesqrt(max(dot(normal, normal), 1e-12));
    v_light = u_ambient + u_light * max(dot(normal, u_to_light), 0.0);
    v_detail = a_detail;
    v_color = a_color;
    v_rows.x = recolor_row(u_rows.x, u_inverse_atlas_height);
    v_rows.y = recolor_row(u_rows.y, u_inverse_atlas_height);
    v_rows.z = recolor_row(u_rows.z, u_inverse_atlas_height);
}
