uniform mat4 u_grade;
uniform vec4 u_grade_offset;

// What is invisible stays so, or trimming would show.
vec4 graded(vec4 color) {
    return clamp(u_grade * color + u_grade_offset, 0.0, 1.0) * clamp(color.a * 1e4, 0.0, 1.0);
}
