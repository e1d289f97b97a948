// Places and lights a mesh's vertex. The defines are listed in src/gl/variant.rs.

#ifndef LIGHT_IN_FRAGMENT
uniform vec3 u_light;
uniform vec3 u_ambient;
// -1 while backs are drawn, and else 1.
uniform float u_side;
#endif
uniform float u_inverse_atlas_height;
#ifdef ENTRY_IN_VERTEX
uniform sampler2D u_atlas;
#endif

attribute vec3 a_position;
attribute vec3 a_normal;
// The baked color, or the three gradients' weights.
attribute vec3 a_color;
// The gain, or texture coordinates.
attribute vec2 a_detail;
// The part's color and key.
attribute vec4 a_part;

#ifdef INSTANCED
#define PER_OBJECT attribute
#else
#define PER_OBJECT uniform
#endif
// The columns of the matrix to clip space.
PER_OBJECT vec4 o_x;
PER_OBJECT vec4 o_y;
PER_OBJECT vec4 o_z;
PER_OBJECT vec4 o_w;
// The way to the light in the object's own space, and then the weights that give a normal's length in the
// world: see `OwnLight` in src/gl/instances.rs. Each one's w is a row, or -1 for none.
PER_OBJECT vec4 o_first;
PER_OBJECT vec4 o_second;
PER_OBJECT vec4 o_third;
#ifdef TINT
PER_OBJECT vec4 o_tint;
PER_OBJECT vec4 o_flash;
#endif

void main() {
    gl_Position = mat4(o_x, o_y, o_z, o_w) * vec4(a_position, 1.0);
    float facing = dot(a_normal, o_first.xyz);
#ifdef STRETCHED
    facing *= inversesqrt(max(dot(a_normal, a_normal * o_second.xyz + a_normal.yzx * o_third.xyz), 1e-12));
#endif
#ifdef LIGHT_IN_FRAGMENT
    v_facing = max(vec2(facing, -facing), 0.0);
    vec3 light = vec3(1.0);
#elif defined(TWO_SIDED)
    vec3 light = u_ambient + u_light * max(facing * u_side, 0.0);
#else
    vec3 light = u_ambient + u_light * max(facing, 0.0);
#endif
#ifdef TINT
    light *= o_tint.rgb * (1.0 - o_flash.a);
    v_flash = o_flash.rgb * o_flash.a;
#endif
    vec3 rows = vec3(o_first.w, o_second.w, o_third.w);
    // 0 where there is no row, and else 1.
    vec3 has_rows = min(rows + 1.0, 1.0);
#ifdef BAKED
    vec4 gain_and_row = vec4(light * (a_detail.x * has_rows.x), recolor_row(rows.x, u_inverse_atlas_height));
    v_color = a_color * light;
#ifdef ENTRY_IN_VERTEX
    v_color += gain_and_row.rgb * moved(u_atlas, gain_and_row.a, a_part);
#else
    v_gain_and_row = gain_and_row;
    v_part = a_part;
#endif
#else
    v_light = light;
    v_uv = a_detail;
#endif
#ifdef GRADIENTS
    v_weights = vec4(a_color * has_rows, a_color.r + a_color.g + a_color.b);
    v_rows = (rows + 0.5) * u_inverse_atlas_height;
#endif
}
