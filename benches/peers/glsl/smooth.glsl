// Raw GL's filter for one scale and one size of frame: four lookups, weighed by what the pixel covers.
uniform sampler2D page, atlas;
in vec2 uv;
flat in vec3 extra;
flat in vec4 tint;
flat in vec2 cell;
out vec4 color;

vec4 lookup(float x, float y) {
    return shade(atlas, texture(page, vec2(x, y)), vec2(x, y), extra, tint);
}

void main() {
    vec2 at = uv * PAGE;
    vec2 corner = floor(at + 0.5);
    vec2 share = clamp((at - corner) * SCALE + 0.5, 0.0, 1.0);
    vec2 low = max(corner - 0.5, cell + 0.5) / PAGE;
    vec2 high = min(corner + 0.5, cell + CELL - 0.5) / PAGE;
    color = mix(
        mix(lookup(low.x, low.y), lookup(high.x, low.y), share.x),
        mix(lookup(low.x, high.y), lookup(high.x, high.y), share.x),
        share.y);
}
