// The last two steps of a sprite's fragment, after texel.glsl and filter.glsl: the user's effect, and output.

#ifdef EFFECT
uniform vec4 effect_values[4];
uniform sampler2D effect_texture;
uniform vec2 effect_texture_size;
float effect_glow;
vec4 effect(vec4 color, vec2 texel, vec4 params);
#endif
#ifdef CUTOFF
uniform float u_alpha_cutoff;
// 1 if what passes the cutoff is drawn opaque, and else 0.
uniform float u_least_alpha;
#endif
#ifdef GLOW
// The grade's last step, which glow does not skip.
uniform float u_swaps_red_blue;
#endif

vec4 straight(vec4 premultiplied) {
    return vec4(premultiplied.rgb / max(premultiplied.a, 1e-4), premultiplied.a);
}

// Finishes a color that has straight alpha, and writes it premultiplied. Of the texels under the pixel, a
// share `glow.a` glows, and their mean color differs from the pixel's by `glow.rgb`.
void write(vec4 color, vec4 glow) {
#ifdef EFFECT
    effect_glow = glow.a;
    color = effect(color, v_frame_texel, v_params);
    color.a = clamp(color.a, 0.0, 1.0);
    glow.a = clamp(effect_glow, 0.0, 1.0);
#ifndef GRADE
    color.rgb = clamp(color.rgb, 0.0, 1.0);
#endif
#endif
#ifdef TINT
    color = vec4(color.rgb * v_tint.rgb + v_flash.rgb, color.a * v_tint.a);
    glow.rgb *= v_tint.rgb;
#endif
#if defined(GRADE) && defined(GLOW)
    // Grades it all, and gives the glowing share back the color that the grade took from it.
    vec4 glowing = vec4(color.rgb + glow.rgb, color.a);
    vec3 ungraded = clamp(mix(glowing.rgb, glowing.bgr, u_swaps_red_blue), 0.0, 1.0);
    color = graded(color);
    color.rgb = clamp(color.rgb + glow.a * (ungraded - graded(glowing).rgb), 0.0, 1.0);
#elif defined(GRADE)
    color = graded(color);
#endif
#ifdef LINEAR
    color.rgb = to_linear(color.rgb);
#endif
#ifdef CUTOFF
    if (color.a < u_alpha_cutoff) discard;
    color.a = max(color.a, u_least_alpha);
#endif
#if defined(CUTOUT)
    if (color.a < 0.5) discard;
    OUTPUT = vec4(color.rgb, 1.0);
#elif defined(TINT)
    OUTPUT = vec4(color.rgb, v_flash.a) * color.a;
#else
    OUTPUT = vec4(color.rgb * color.a, color.a);
#endif
}

void main() {
#if !defined(FILTER) && !defined(PREMULTIPLIED)
    vec4 texel = fetch(v_uv);
#ifdef GLOW
    write(recolor(texel), vec4(0.0, 0.0, 0.0, glow_of(texel)));
#else
    write(recolor(texel), vec4(0.0));
#endif
#elif defined(GLOW)
    vec4 color = straight(filtered());
    vec3 difference = (straight(recolor_glowing).rgb - color.rgb) * step(1e-4, recolor_glowing.a);
    write(color, vec4(difference, recolor_glowing.a / max(color.a, 1e-4)));
#elif defined(GRADE) || defined(LINEAR) || defined(EFFECT) || defined(CUTOFF)
    write(straight(filtered()), vec4(0.0));
#elif defined(TINT)
    // What `write` does, without the divide that the oldest chips have no room for.
    vec4 sum = filtered() * v_tint.a;
    OUTPUT = vec4(sum.rgb * v_tint.rgb + v_flash.rgb * sum.a, v_flash.a * sum.a);
#else
    OUTPUT = filtered();
#endif
}
