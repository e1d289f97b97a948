// The key is the alpha byte. Below 128 is transparent, and below 224 red is the brightness.
vec4 recolor_alpha_band(sampler2D atlas, float row, vec4 texel) {
    vec4 entry = recolor_entry(atlas, row, texel.a);
    // Steps at 127.5 and 223.5, in one instruction where `step` takes old chips several.
    vec2 is_past = clamp(texel.a * 1020.0 - vec2(510.0, 894.0), 0.0, 1.0);
    return vec4(mix(texel.rgb, entry.rgb * max(texel.r, is_past.y), entry.a), is_past.x);
}
