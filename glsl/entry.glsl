// A row's entry for a key, which is a byte scaled to 0..1. Sampling the entry's center leaves half
// a texel for rounding, which 16-bit math needs.
vec4 recolor_entry(sampler2D atlas, float row, float key) {
    vec2 center = vec2(key * (255.0 / 256.0) + 0.5 / 256.0, row);
#if defined(RECOLOR_SAMPLE)
    return RECOLOR_SAMPLE(atlas, center);
#elif __VERSION__ >= 130
    return texture(atlas, center);
#else
    return texture2D(atlas, center);
#endif
}
