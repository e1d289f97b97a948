// All the modes with one atlas read and no branch, so that a mixed batch is one draw call.
// `mode` is 1 in x for indexed, y for red key, z for alpha band or w for gradient; all 0 is plain.
vec4 recolor_any_mode(sampler2D atlas, float row, vec4 texel, vec4 mode) {
    float luma = dot(texel.rgb, vec3(0.299, 0.587, 0.114));
    vec4 entry = recolor_entry(atlas, row, dot(mode, vec4(texel.rr, texel.a, luma)));
    float strength = mode.x + entry.a * (mode.y + mode.z + mode.w);
    float shade = mix(1.0, texel.r, mode.z);
    float alpha = mix(texel.a, step(0.5, texel.a), mode.z) * mix(1.0, entry.a, mode.x);
    return vec4(mix(texel.rgb, entry.rgb * shade, strength), alpha);
}
