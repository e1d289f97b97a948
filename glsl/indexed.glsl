// The texel holds its index in red. An entry's alpha is opacity.
vec4 recolor_indexed(sampler2D atlas, float row, vec4 texel) {
    vec4 entry = recolor_entry(atlas, row, texel.r);
    return vec4(entry.rgb, texel.a * entry.a);
}
