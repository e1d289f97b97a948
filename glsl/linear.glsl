// Decodes sRGB.
vec3 to_linear(vec3 encoded) {
    vec3 curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
    return mix(encoded / 12.92, curve, step(0.04045, encoded));
}
