// Four steps: fetch, recolor, filter and write. The defines are listed in src/gl/variant.rs.

uniform sampler2D u_page;
uniform sampler2D u_atlas;

vec4 fetch(vec2 uv) {
#ifdef CLAMP
    uv = clamp(uv, v_uv_range.xy, v_uv_range.zw);
#endif
    return SAMPLE(u_page, uv);
}

vec4 recolor(vec4 texel) {
#ifdef ANY_MODE
    return recolor_any_mode(u_atlas, v_row, texel, v_key_weights, v_rules);
#else
    return RECOLOR(u_atlas, v_row, texel);
#endif
}

#ifdef FILTER
uniform vec2 u_texel_size;

// Keys cannot be blended, so filters add up colors, premultiplied.
vec4 weighted(vec2 uv, float weight) {
    vec4 color = recolor(fetch(uv));
    return vec4(color.rgb, 1.0) * (color.a * weight);
}
#endif

#if defined(SHRINKS)
// Every texel under the pixel, by how much of the pixel it fills.
vec4 filtered() {
    vec2 low = v_uv - 0.5 / v_zoom;
    vec2 high = min(v_uv + 0.5 / v_zoom, v_limits.zw);
    vec2 first = floor(max(low, v_limits.xy));
    vec4 sum = vec4(0.0);
    for (int y = 0; y < 5 && first.y + float(y) < high.y; y++) {
        for (int x = 0; x < 5 && first.x + float(x) < high.x; x++) {
            vec2 texel = first + vec2(x, y);
            vec2 share = (min(high, texel + 1.0) - max(low, texel)) * v_zoom;
            sum += weighted(clamp(texel, vec2(0.0), v_box.zw - 1.0) * u_texel_size + v_box.xy, share.x * share.y);
        }
    }
    return sum;
}
#elif defined(FILTER)
// The four texels around the nearest texel corner: all that a pixel covers, unless art shrinks.
vec4 filtered() {
    vec2 at = clamp(v_uv, v_limits.xy, v_limits.zw) + 0.5;
    vec2 corner = at - fract(at);
    vec2 share = clamp((fract(at) - 0.5) * v_zoom + 0.5, 0.0, 1.0);
    // The weights of the texels on either side of the corner. One that lies outside the box gets none.
    vec2 before = (1.0 - share) * clamp(corner, 0.0, 1.0);
    vec2 after = share * clamp(v_box.zw - corner, 0.0, 1.0);
    vec2 uv = corner * u_texel_size + v_box.xy;
    return weighted(uv - u_texel_size, before.x * before.y)
        + weighted(uv - vec2(0.0, u_texel_size.y), after.x * before.y)
        + weighted(uv - vec2(u_texel_size.x, 0.0), before.x * after.y)
        + weighted(uv, after.x * after.y);
}
#endif

// Tints, flashes and grades a color that has straight alpha, and writes it premultiplied.
void write(vec4 color) {
#ifdef EFFECTS
    color = vec4(color.rgb * v_tint.rgb + v_flash.rgb, color.a * v_tint.a);
#endif
#ifdef GRADE
    color = graded(color);
#endif
#ifdef LINEAR
    color.rgb = to_linear(color.rgb);
#endif
#if defined(CUTOUT)
    if (color.a < 0.5) discard;
    OUTPUT = vec4(color.rgb, 1.0);
#elif defined(EFFECTS)
    OUTPUT = vec4(color.rgb, v_flash.a) * color.a;
#else
    OUTPUT = vec4(color.rgb * color.a, color.a);
#endif
}

void main() {
#if !defined(FILTER)
    write(recolor(fetch(v_uv)));
#elif defined(GRADE) || defined(LINEAR)
    vec4 sum = filtered();
    write(vec4(sum.rgb / max(sum.a, 1e-4), sum.a));
#elif defined(EFFECTS)
    // What `write` does, without the divide that the oldest chips have no room for.
    vec4 sum = filtered() * v_tint.a;
    OUTPUT = vec4(sum.rgb * v_tint.rgb + v_flash.rgb * sum.a, v_flash.a * sum.a);
#else
    OUTPUT = filtered();
#endif
}
