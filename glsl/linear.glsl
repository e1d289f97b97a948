// Decodes sRGB.
vec3 to_linear(vec3 stored) {
    vec3 curve = pow((stored + 0.055) / 1.055, vec3(2.4));
    return mix(stored / 12.92, curve, step(0.04045, stored));
}
