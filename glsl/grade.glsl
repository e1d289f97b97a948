uniform mat4 u_grade;
uniform vec4 u_grade_offset;

// The pass's color matrix. The last factor keeps invisible pixels so: a matrix that adds alpha would
// otherwise show the rectangle that a frame was trimmed to.
vec4 graded(vec4 color) {
    return clamp(u_grade * color + u_grade_offset, 0.0, 1.0) * clamp(color.a * 1e4, 0.0, 1.0);
}
