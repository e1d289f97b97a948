-- The LÖVE peer: one SpriteBatch, with the row in an attached attribute. src/engine.rs has the protocol.
local ffi = require("ffi")
local graphics = love.graphics
ffi.cdef("void *SDL_GL_GetProcAddress(const char *name);")

local ROWS, FIELDS = 1024, 18
-- `Change` in src/scene.rs, which also has the formulas for an actor's place and stage, and for a map's edits.
local CHURNS, DISSOLVES, EDITS_TILES = 1, 2, 3
local EDITS_A_FRAME = 16

local function read(name)
    local file = assert(io.open(name, "rb"))
    local bytes = file:read("*a")
    file:close()
    return bytes
end

local function answer(line)
    io.stdout:write(line, "\n")
    io.stdout:flush()
end

local function new_shader()
    return graphics.newShader([[
        varying vec3 extra;
        #ifdef VERTEX
        attribute vec3 Extra;
        vec4 position(mat4 matrix, vec4 point) { extra = Extra; return matrix * point; }
        #else
        #define SAMPLE Texel
        uniform Image atlas;
    ]] .. read("shader") .. [[
        vec4 effect(vec4 tint, Image page, vec2 uv, vec2 pixel) {
            return shade(atlas, Texel(page, uv), uv, extra, tint);
        }
        #endif
    ]])
end

function love.errorhandler(message)
    io.stderr:write(message, "\n")
end

function love.run()
    local finish = ffi.cast("void (*)(void)", ffi.C.SDL_GL_GetProcAddress("glFinish"))
    local scene, looks = read("scene"), read("atlas")
    local numbers = ffi.cast("const uint32_t *", scene)
    local width, height, change, count = numbers[0], numbers[1], numbers[2], (#scene / 4 - 3) / FIELDS

    graphics.setDefaultFilter("nearest")
    local rows = love.image.newImageData(256, ROWS, "rgba8", looks)
    local atlas, shader = graphics.newImage(rows), new_shader()
    local page = graphics.newImage(love.image.newImageData(width, height, "rgba8", read("page")))
    local is_map = change == EDITS_TILES
    local batch = graphics.newSpriteBatch(page, count, is_map and "dynamic" or "stream")
    local extras = graphics.newMesh({ { "Extra", "float", 3 } }, count * 4, "triangles", is_map and "dynamic" or "static")
    local function set_extras(i, actor)
        for corner = 1, 4 do
            extras:setVertex(i * 4 + corner, (actor[11] + 0.5) / ROWS, actor[12], actor[13] / 255)
        end
    end
    local quads, quad_of = {}, {}
    for i = 0, count - 1 do
        local actor = numbers + 3 + i * FIELDS
        local cell = actor[0] * 65536 + actor[1]
        quads[cell] = quads[cell] or graphics.newQuad(actor[0], actor[1], actor[2], actor[3], width, height)
        quad_of[i] = quads[cell]
        set_extras(i, actor)
    end
    batch:attachAttribute("Extra", extras)
    shader:send("atlas", atlas)
    local canvas = graphics.newCanvas(1280, 720, { format = "rgba8", dpiscale = 1 })

    local function churn(time)
        local from, to = ffi.cast("const char *", looks), ffi.cast("char *", rows:getFFIPointer())
        for row = 0, ROWS - 1 do
            ffi.copy(to + row * 1024, from + (row + time) % ROWS * 1024, 1024)
        end
        atlas:replacePixels(rows)
    end

    local function queue(time)
        batch:clear()
        local was_tinted = true
        for i = 0, count - 1 do
            local actor = numbers + 3 + i * FIELDS
            local is_tinted = actor[17] < 255
            if change == DISSOLVES then
                -- The quarter gives the right byte whether LÖVE rounds or truncates.
                batch:setColor(0, 0, ((actor[4] + time * 3) % 256 + 0.25) / 255)
            elseif is_tinted or was_tinted then
                batch:setColor(actor[14] / 255, actor[15] / 255, actor[16] / 255, actor[17] / 255)
            end
            was_tinted = is_tinted
            local x, y = (actor[4] + actor[6] * time) % actor[8], (actor[5] + actor[7] * time) % actor[9]
            batch:add(quad_of[i], x, y, 0, actor[10])
        end
    end

    local function edit_tiles(time)
        for edit = time * EDITS_A_FRAME, (time + 1) * EDITS_A_FRAME - 1 do
            local i = edit * 40503 % count
            local model = edit * 7 % count
            local tile = numbers + 3 + i * FIELDS
            batch:set(i + 1, quad_of[model], tile[4], tile[5])
            set_extras(i, numbers + 3 + model * FIELDS)
        end
    end

    local function frame(time)
        if change == CHURNS then
            churn(time)
        end
        if not is_map or batch:getCount() == 0 then
            queue(time)
        end
        if is_map then
            edit_tiles(time)
        end
        graphics.setCanvas(canvas)
        graphics.clear(0, 0, 0, 1)
        graphics.setShader(shader)
        graphics.setBlendMode(is_map and "none" or "alpha", "premultiplied")
        graphics.draw(batch)
        graphics.setCanvas()
        finish()
    end

    answer((select(4, graphics.getRendererInfo())))
    for line in io.lines() do
        local verb, argument = line:match("(%a+) (.*)")
        if verb == "frame" then
            local start = love.timer.getTime()
            frame(tonumber(argument))
            answer((love.timer.getTime() - start) * 1000)
        else
            local file = assert(io.open(argument, "wb"))
            file:write(canvas:newImageData():getString())
            file:close()
            answer("saved")
        end
    end
    -- `numbers` points into `scene`, which has to live until here.
    return function() return scene and 0 end
end
