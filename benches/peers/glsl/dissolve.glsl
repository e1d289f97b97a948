// The effect of `dissolve`, for us and for the peers. A texel is gone once the stage, in `params.x`, passes its noise.
// The noise repeats every 16 texels, as the frames do, so a peer can give the place in its sheet as it is.
vec4 effect(vec4 color, vec2 texel, vec4 params) {
    vec2 whole = floor(texel);
    float noise = fract(dot(vec3(whole, whole.x * whole.y), vec3(5.0, 11.0, 3.0) / 16.0));
    return vec4(color.rgb, color.a * step(params.x, noise));
}
