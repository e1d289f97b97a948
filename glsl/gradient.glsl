// The key is the brightness. Nearest sampling rounds it to a byte.
vec4 recolor_gradient(sampler2D atlas, float row, vec4 texel) {
    vec4 entry = recolor_entry(atlas, row, dot(texel.rgb, vec3(0.299, 0.587, 0.114)));
    return vec4(mix(texel.rgb, entry.rgb, entry.a), texel.a);
}
