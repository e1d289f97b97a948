// The peers' shader for all five modes, with tint and a white flash.
vec4 shade(sampler2D atlas, vec4 texel, vec2 uv, vec3 extra, vec4 tint) {
    bool is_band = abs(extra.y - 2.0) < 0.5;
    float key = extra.y < 1.5 ? texel.r : is_band ? texel.a : dot(texel.rgb, vec3(0.299, 0.587, 0.114));
    vec4 entry = SAMPLE(atlas, vec2(key * (255.0 / 256.0) + 0.5 / 256.0, extra.x));
    vec3 color = mix(texel.rgb, is_band ? entry.rgb * texel.r : entry.rgb, extra.y > 3.5 ? 0.0 : entry.a);
    float alpha = (is_band ? step(0.5, texel.a) : texel.a) * tint.a;
    return vec4(mix(color * tint.rgb, vec3(1.0), extra.z) * alpha, alpha);
}
