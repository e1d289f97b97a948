// The key is the alpha byte. Below 128 is transparent, and below 224 red is the brightness.
vec4 recolor_alpha_band(sampler2D atlas, float row, vec4 texel) {
    vec4 entry = recolor_entry(atlas, row, texel.a);
    float shade = max(texel.r, step(223.5 / 255.0, texel.a));
    return vec4(mix(texel.rgb, entry.rgb * shade, entry.a), step(0.5, texel.a));
}
