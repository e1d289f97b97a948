// The peers' shader for one indexed sheet that dissolves. The tint's blue is the stage.
vec4 shade(sampler2D atlas, vec4 texel, vec2 uv, vec3 extra, vec4 tint) {
    vec4 entry = SAMPLE(atlas, vec2(texel.r * (255.0 / 256.0) + 0.5 / 256.0, extra.x));
    vec4 color = dissolve(vec4(entry.rgb, texel.a), uv * SHEET_SIZE, vec4(tint.b));
    return vec4(color.rgb * color.a, color.a);
}
