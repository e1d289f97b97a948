// The key is the alpha byte, and red is the brightness. Alpha below 128 is transparent.
vec4 recolor_alpha_band(sampler2D atlas, float row, vec4 texel) {
    vec4 entry = recolor_entry(atlas, row, texel.a);
    return vec4(mix(texel.rgb, entry.rgb * texel.r, entry.a), step(0.5, texel.a));
}
