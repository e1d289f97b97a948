// A baked mesh's color moves with its part's, by the vertex's gain. `part` is that part's own color, with
// its key in alpha. An entry's alpha is the strength.
vec3 recolor_mesh_part(sampler2D atlas, float row, vec3 color, vec4 part, float gain) {
    vec4 entry = recolor_entry(atlas, row, part.a);
    return clamp(color + (entry.rgb - part.rgb) * (gain * entry.a), 0.0, 1.0);
}
