// For LÖVE 11. Give both images the "nearest" filter, or the keys are lost.
//
//     local shader = love.graphics.newShader("recolor.glsl")
//     local sheet, atlas = love.graphics.newImage("sheet.png"), love.graphics.newImage("atlas.png")
//     sheet:setFilter("nearest")
//     atlas:setFilter("nearest")
//     shader:send("atlas", atlas)
//     shader:send("row", 1) -- from rows.json
//     love.graphics.setShader(shader)
//     love.graphics.draw(sheet)
//
// For many looks in one SpriteBatch, attach a float attribute named SpriteRow, which is added to `row`.
// With gamma-correct rendering, load the sheet with {linear = true}.

varying float v_row;

#ifdef VERTEX
uniform float row;
attribute float SpriteRow;

{{row}}

vec4 position(mat4 transform, vec4 vertex) {
    v_row = recolor_row(row + SpriteRow, 1.0 / {{atlas_height}});
    return transform * vertex;
}
#endif

#ifdef PIXEL
uniform Image atlas;

#define RECOLOR_SAMPLE Texel
{{functions}}

vec4 effect(vec4 color, Image sheet, vec2 uv, vec2 pixel) {
    return recolor_{{mode}}(atlas, v_row, Texel(sheet, uv)) * color;
}
#endif
