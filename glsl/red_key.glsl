// The key is the red byte. An entry's alpha is the strength of the swap.
vec4 recolor_red_key(sampler2D atlas, float row, vec4 texel) {
    vec4 entry = recolor_entry(atlas, row, texel.r);
    return vec4(mix(texel.rgb, entry.rgb, entry.a), texel.a);
}
