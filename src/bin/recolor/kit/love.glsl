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

varying LOVE_HIGHP_OR_MEDIUMP float v_row;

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
uniform mediump Image atlas;

// On phones LÖVE's floats are mediump, and 16 bits would misread lines of a sheet or an atlas that is taller
// than 1,024. `Texel` and the `uv` of `effect` are declared so, and this goes around both.
#if !defined(GL_ES)
#define RECOLOR_SAMPLE Texel
#elif __VERSION__ >= 130
// LÖVE hides this function behind a macro.
#undef texture
#define RECOLOR_SAMPLE texture
#else
#define RECOLOR_SAMPLE texture2D
#endif
#ifdef GL_ES
precision LOVE_HIGHP_OR_MEDIUMP float;
precision mediump sampler2D;
#endif

{{functions}}

vec4 recolored(Image sheet) {
    return recolor_{{mode}}(atlas, v_row, RECOLOR_SAMPLE(sheet, VaryingTexCoord.st));
}

// `effect` must have the precision that LÖVE declared it with.
#ifdef GL_ES
precision mediump float;
precision lowp sampler2D;
#endif

vec4 effect(vec4 color, Image sheet, vec2 uv, vec2 pixel) {
    return recolored(sheet) * color;
}
#endif
