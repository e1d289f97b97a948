// The peers' shader for one indexed sheet. `extra` is the row's coordinate, the mode and the flash.
vec4 shade(sampler2D atlas, vec4 texel, vec2 uv, vec3 extra, vec4 tint) {
    vec4 entry = SAMPLE(atlas, vec2(texel.r * (255.0 / 256.0) + 0.5 / 256.0, extra.x));
    return vec4(entry.rgb * texel.a, texel.a);
}
