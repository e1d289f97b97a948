-- recolor-gl for LÖVE 11. Keep recolor.h and the library beside this file.
--
-- Draws follow the current transform, canvas, scissor, stencil test and color, and the "add" and
-- "multiply" blend modes. They do not use the current shader. Frames count from 1. Objects are freed
-- when they are collected, or by :release().

local ffi = require("ffi")
local graphics, filesystem = love.graphics, love.filesystem

---@alias recolor.Color string|number[] "#rrggbb", "#rrggbbaa", or {r, g, b, a} from 0 to 1
---@alias recolor.File string|userdata a path, or a FileData

local folder = (...):gsub("[^./]*$", ""):gsub("%.", "/")
local header = assert(filesystem.read(folder .. "recolor.h"))
ffi.cdef((header:gsub("\n#[^\n]*", ""):gsub('\n[^\n]*extern "C"[^\n]*', "")))
ffi.cdef("void *SDL_GL_GetProcAddress(const char *), *SDL_GL_GetCurrentWindow(void); uint32_t SDL_GetWindowID(void *);")

---@return any
local function loadLibrary()
  local name = ({ Windows = "recolor.dll", OSX = "librecolor.dylib" })[ffi.os] or "librecolor.so"
  -- A library cannot be loaded out of a .love file, so there it lies beside the game.
  for _, place in ipairs({ filesystem.getSource() .. "/" .. folder, filesystem.getSourceBaseDirectory() .. "/" }) do
    local isLoaded, library = pcall(ffi.load, place .. name)
    if isLoaded then return library end
  end
  return ffi.load(name)
end

local C, SDL = loadLibrary(), ffi.os == "Windows" and ffi.load("SDL2") or ffi.C
local new = ffi.new ---@type fun(type: string, ...: any): any
local number = new("uint32_t[1]")

---@param status any
local function check(status)
  if status == C.RECOLOR_OK then return end
  local message = ffi.string(C.recolor_message()):gsub("RECOLOR_SHEET_SOFT", "the setting `soft`")
  error((message:gsub("; a recolor_color is.*", "")), 3)
end

--- How many handles are not yet freed, and the count at which garbage is collected.
local living, crowded = 0, 128

---@param handle integer
local function free(handle)
  if C.recolor_free(handle) == C.RECOLOR_OK then living = living - 1 end
end

---@class recolor.Object
---@field handle integer for calls through recolor.C
local Object = {}

--- Frees it now.
function Object:release()
  free(self.handle)
end

--- Takes over the handle that a call has just made.
---@param class table
---@param object table
---@return any
local function own(class, object)
  local handle = number[0]
  -- Not ffi.gc, whose finalizers run after the library is unloaded when LÖVE quits.
  object.handle, object.finalizer = handle, newproxy(true)
  getmetatable(object.finalizer).__gc = function() free(handle) end
  living = living + 1
  return setmetatable(object, { __index = function(_, key) return class[key] or Object[key] end })
end

check(C.recolor_store_new(new("recolor_store_desc"), number))
local store = own({}, {})
local renderer, rendererWindow, filter = nil, nil, C.RECOLOR_FILTER_NEAREST

--- `C` is the whole of recolor.h, for what this module leaves out.
local recolor = { C = C, store = store.handle }

---@param color recolor.Color
---@return integer
local function pack(color)
  local digits = type(color) == "string"
    and (color:match("^#?(%x%x%x%x%x%x)$") or color:match("^#?(%x%x%x%x%x%x%x%x)$"))
  if digits then return tonumber((digits .. "ff"):sub(1, 8), 16) end
  if type(color) ~= "table" or type(color[3]) ~= "number" then
    error(('%s is not a color: give "#rrggbb" or {r, g, b}'):format(color), 3)
  end
  local r, g, b, a = love.math.colorToBytes(color[1], color[2], color[3], color[4] or 1)
  return ((r * 256 + g) * 256 + b) * 256 + a
end

---@param colors recolor.Color[]|recolor.Color[][] a list, or one that holds a list, as `{ ... }` may
---@return any array, integer count
local function packAll(colors)
  if #colors == 1 and type(colors[1]) == "table" and type(colors[1][1]) ~= "number" then
    return packAll(colors[1] --[[@as recolor.Color[] ]])
  end
  local array = new("recolor_color[?]", #colors)
  for i, color in ipairs(colors) do array[i - 1] = pack(color --[[@as recolor.Color]]) end
  return array, #colors
end

--- A recolor_file or recolor_image, which points into what is added to `kept`.
---@param kind string
---@param source recolor.File an ImageData too, for an image
---@param kept table
---@return any
local function describe(kind, source, kept)
  local data = type(source) == "string" and assert(filesystem.newFileData(source)) or source ---@type any
  if type(data) ~= "userdata" or not data:typeOf("Data") then
    error(("%s is not a path, a FileData or an ImageData"):format(data), 3)
  end
  local name = data:typeOf("FileData") and data:getFilename() or "the ImageData"
  local described = new(kind, { name = name, bytes = data:getPointer(), size = data:getSize() })
  if data:typeOf("ImageData") then
    assert(data:getFormat() == "rgba8", "an ImageData must be rgba8")
    described.width, described.height = data:getDimensions()
  end
  kept[#kept + 1] = { data, name, described }
  return described
end

--- One character's colors.
---@class recolor.Row: recolor.Object
---@field sheet recolor.Sheet
local Row = {}

---@param name string a look of the sheet's looks file
function Row:setLook(name)
  check(C.recolor_row_set_look(self.handle, self.sheet:getLooks().handle, name))
end

---@param name string a part of the sheet's looks file
---@param ... recolor.Color|recolor.Color[] one color, which the part's shades follow, or a ramp
function Row:setPart(name, ...)
  check(C.recolor_row_set_part(self.handle, self.sheet:getLooks().handle, name, packAll({ ... })))
end

--- As setPart, with no looks file.
---@param shades recolor.Color[] the part's colors in the art: see Sheet:getColors
---@param ... recolor.Color|recolor.Color[]
function Row:setShades(shades, ...)
  local array, count = packAll(shades)
  check(C.recolor_row_set_shades(self.handle, array, count, packAll({ ... })))
end

---@param from recolor.Color a color of the art
---@param to recolor.Color
function Row:swap(from, to)
  check(C.recolor_row_swap(self.handle, pack(from), pack(to)))
end

---@param band "a"|"b"
---@param color recolor.Color
function Row:setBand(band, color)
  check(C.recolor_row_set_band(self.handle, C["RECOLOR_BAND_" .. band:upper()], pack(color)))
end

---@param ... recolor.Color|recolor.Color[] darkest first
function Row:setGradient(...)
  local colors, count = packAll({ ... })
  check(C.recolor_row_set_gradient(self.handle, colors, nil, count))
end

--- Becomes `source`, moved toward a color.
---@param source recolor.Row|recolor.Sheet
---@param color recolor.Color
---@param amount number
function Row:fade(source, color, amount)
  check(C.recolor_row_fade(self.handle, source.handle, pack(color), amount))
end

--- Takes one color for some time of recolor.update.
---@param color? recolor.Color white by default
---@param seconds? number 0.1 by default
function Row:flash(color, seconds)
  check(C.recolor_row_flash(self.handle, pack(color or "#ffffff"), seconds or 0.1))
end

--- Sprites that go out in one draw call. It keeps their sheets and rows alive.
---@class recolor.Batch
---@field private sprites any
---@field private capacity integer
---@field private count integer
---@field private tint integer
---@field private flags integer
---@field private used table<recolor.Object, true>
local Batch = {}

---@return recolor.Batch
function recolor.newBatch()
  local batch = { capacity = 0, count = 0, tint = 0xffffffff, flags = C.RECOLOR_SPRITE_TRUE_ZEROS, used = {} }
  return setmetatable(batch, { __index = Batch })
end

--- Adds a sprite. From `x` on, the arguments are those of love.graphics.draw, without shearing.
---@param sheet recolor.Sheet
---@param frame? integer
---@param row? recolor.Row
---@param x? number
---@param y? number
---@param r? number
---@param sx? number
---@param sy? number
---@param ox? number
---@param oy? number
function Batch:add(sheet, frame, row, x, y, r, sx, sy, ox, oy)
  if frame and not (frame >= 1 and (frame < sheet.frameCount + 1 or frame < sheet:getFrameCount() + 1)) then
    error(("there is no frame %s: there are %d, counted from 1"):format(frame, sheet:getFrameCount()), 2)
  elseif row and not (type(row) == "table" and row.sheet) then
    error(("%s is not a row: give one from Sheet:newRow, or nil"):format(row), 2)
  end
  if self.count == self.capacity then
    local larger = new("recolor_sprite[?]", self.capacity * 2 + 1)
    ffi.copy(larger, self.sprites or larger, self.count * ffi.sizeof("recolor_sprite"))
    self.sprites, self.capacity = larger, self.capacity * 2 + 1
  end
  local sprite = self.sprites[self.count]
  sprite.sheet, sprite.frame, sprite.row = sheet.handle, (frame or 1) - 1, row and row.handle or 0
  sprite.x, sprite.y, sprite.rotation, sprite.origin_x, sprite.origin_y = x or 0, y or 0, r or 0, ox or 0, oy or 0
  sprite.scale_x, sprite.scale_y, sprite.tint, sprite.flags = sx or 1, sy or sx or 1, self.tint, self.flags
  self.count, self.used[sheet], self.used[row or sheet] = self.count + 1, true, true
end

--- Tints the sprites that are added from now on.
---@param r number|recolor.Color
---@param g? number
---@param b? number
---@param a? number
function Batch:setColor(r, g, b, a)
  self.tint = pack(type(r) == "number" and { r, g, b, a } or r --[[@as recolor.Color]])
end

function Batch:clear()
  self.count = 0
  for object in pairs(self.used) do self.used[object] = nil end
end

---@return integer
function Batch:getCount()
  return self.count
end

local pass, matrix, colorMatrix = new("recolor_pass"), new("float[16]"), new("float[20]")
pass.matrix, matrix[10], matrix[15] = matrix, 1, 1

--- Makes `pass` match LÖVE's state. LÖVE has already given GL its viewport, scissor and stencil test.
local function followState()
  local canvas = graphics.getCanvas()
  while type(canvas) == "table" do canvas = canvas[1] end
  local width, height = graphics.getDimensions()
  if canvas then width, height = canvas:getDimensions() end
  -- LÖVE 11 does not give out its transform. Far points keep the rounding of floats small.
  local far, x, y = 2 ^ 20, graphics.transformPoint(0, 0)
  local xx, xy = graphics.transformPoint(far, 0)
  local yx, yy = graphics.transformPoint(0, far)
  matrix[0], matrix[4], matrix[12] = (xx - x) / far * 2 / width, (yx - x) / far * 2 / width, x * 2 / width - 1
  matrix[1], matrix[5], matrix[13] = (y - xy) / far * 2 / height, (y - yy) / far * 2 / height, 1 - y * 2 / height

  local r, g, b, a = graphics.getColor()
  colorMatrix[0], colorMatrix[6], colorMatrix[12], colorMatrix[18] = r, g, b, a
  pass.color_matrix, pass.filter = math.min(r, g, b, a) < 1 and colorMatrix or nil, filter
  pass.flags = C.RECOLOR_PASS_KEEP_STENCIL_TEST
    + (canvas and C.RECOLOR_PASS_FLIP_Y or 0)
    + (graphics.getBlendMode() == "multiply" and C.RECOLOR_PASS_MULTIPLY or 0)
    + (graphics.isGammaCorrect() and C.RECOLOR_PASS_LINEAR_OUTPUT or 0)
end

--- love.window.setMode makes a new window and a new context, which needs a new renderer.
---@return integer
local function currentRenderer()
  local window = SDL.SDL_GetWindowID(SDL.SDL_GL_GetCurrentWindow())
  if not renderer or window ~= rendererWindow then
    check(C.recolor_renderer_new(store.handle, SDL.SDL_GL_GetProcAddress, new("recolor_renderer_desc"), number))
    renderer, rendererWindow = own({}, {}), window
  end
  return renderer.handle
end

local placement, hasWarned = love.math.newTransform(), false

--- Draws all sprites. The arguments are those of love.graphics.draw, from `x` on, or a Transform.
--- It returns true, or false and why some were left out: one released row does not stop the game.
--- The first such reason is also printed.
---@param x? number|userdata
---@param ... number
---@return boolean, string?
function Batch:draw(x, ...)
  if self.count == 0 then return true end
  local flags = C.RECOLOR_SPRITE_TRUE_ZEROS + (graphics.getBlendMode() == "add" and C.RECOLOR_SPRITE_ADDITIVE or 0)
  for i = 0, flags ~= self.flags and self.count - 1 or -1 do self.sprites[i].flags = flags end
  self.flags = flags
  graphics.flushBatch()
  graphics.push()
  graphics.applyTransform(type(x) == "userdata" and x or placement:setTransformation(x or 0, ...))
  followState()
  graphics.pop()
  local status = C.recolor_draw_sprites(currentRenderer(), pass, self.sprites, self.count, nil)
  if status == C.RECOLOR_ERROR_SKIPPED then
    local why = ffi.string(C.recolor_message())
    if not hasWarned then print("recolor: " .. why) end
    hasWarned = true
    return false, why
  end
  check(status)
  return true
end

--- Art, cut into frames.
---@class recolor.Sheet: recolor.Object
---@field package frameCount integer as last asked, which spares each sprite a call
---@field private looks? recolor.Object
local Sheet = {}

local sheetInfo, clipInfo = new("recolor_sheet_info"), new("recolor_clip_info")
local settingTypes = {
  looks = "string or userdata", frames = "string or userdata", soft = "boolean or table",
  grid = "table", mode = "string", paletteOf = "table",
}

---@class recolor.SheetSettings
---@field looks? recolor.File its looks file
---@field grid? integer[] the cells' width and height, and any margin and spacing
---@field frames? recolor.File a frame list, as JSON or XML
---@field soft? boolean|recolor.Color[] for anti-aliased art: true, or its main colors
---@field mode? "indexed"|"red-key"|"alpha-band"|"gradient"|"plain"
---@field paletteOf? recolor.Sheet a sheet to share rows with

---@param source recolor.File an ImageData too
---@param settings? recolor.SheetSettings
---@return recolor.Sheet
function recolor.newSheet(source, settings)
  settings = settings or {}
  for key, value in pairs(settings) do
    local types = settingTypes[key] or error(("there is no setting %q"):format(key), 2)
    if not types:find(type(value)) then error(("the setting %q must be a %s"):format(key, types), 2) end
  end
  local desc, kept, looks, grid = new("recolor_sheet_desc"), {}, nil, settings.grid or {}
  if settings.looks then
    local info = new("recolor_looks_info")
    check(C.recolor_looks_new(describe("recolor_file", settings.looks, kept), number))
    looks = own({}, {})
    check(C.recolor_looks_get_info(looks.handle, info))
    desc.looks = looks.handle
    if info.mask ~= nil then desc.mask = describe("recolor_image", (ffi.string(info.mask):gsub("\\", "/")), kept) end
  end
  if settings.frames then desc.frame_list = describe("recolor_file", settings.frames, kept) end
  if type(settings.soft) == "table" and #settings.soft > 0 then
    kept.colors, desc.main_color_count = packAll(settings.soft --[[@as recolor.Color[] ]])
    desc.main_colors = kept.colors
  end
  desc.flags, desc.palette_of = settings.soft and C.RECOLOR_SHEET_SOFT or 0, (settings.paletteOf or {}).handle or 0
  desc.mode = C["RECOLOR_MODE_" .. (settings.mode or "indexed"):upper():gsub("-", "_")]
  desc.cell_width, desc.cell_height = grid[1] or 0, grid[2] or grid[1] or 0
  desc.margin, desc.spacing = grid[3] or 0, grid[4] or 0
  -- Reading `kept` after the call keeps its buffers from the collector until then.
  check(C.recolor_sheet_new(store.handle, describe("recolor_image", source, kept), desc, number))
  return own(Sheet, { looks = #kept > 0 and looks or nil, frameCount = 0 })
end

---@return recolor.Object
function Sheet:getLooks()
  return self.looks or error("the sheet was made with no looks file", 3)
end

--- A row in the art's own colors, or in a look of its looks file.
---@param look? string
---@return recolor.Row
function Sheet:newRow(look)
  -- The collector cannot see that dropped rows fill the atlas, which on ES 2 holds 1,024.
  if living >= crowded then
    collectgarbage()
    crowded = living + math.max(128, living / 4)
  end
  check(C.recolor_row_new(self.handle, number))
  local row = own(Row, { sheet = self })
  if look then row:setLook(look) end
  return row
end

--- The colors that can be swapped. For soft art, those are its main colors.
---@return string[]
function Sheet:getColors()
  local colors, count, list = new("recolor_color[256]"), new("size_t[1]"), {}
  check(C.recolor_get_colors(self.handle, colors, 256, count))
  for i = 1, tonumber(count[0]) do list[i] = ("#%06x"):format(math.floor(colors[i - 1] / 256)) end
  return list
end

---@return integer
function Sheet:getFrameCount()
  check(C.recolor_sheet_get_info(self.handle, 0, sheetInfo))
  self.frameCount = sheetInfo.frame_count
  return self.frameCount
end

---@param frame? integer
---@return integer width, integer height
function Sheet:getDimensions(frame)
  check(C.recolor_sheet_get_info(self.handle, (frame or 1) - 1, sheetInfo))
  return sheetInfo.frame_width, sheetInfo.frame_height
end

--- The frame with a name or, given a time, the one that the clip with that name shows.
---@param name string
---@param seconds? number
---@param once? boolean stops on the last frame
---@return integer
function Sheet:getFrame(name, seconds, once)
  if seconds then
    check(C.recolor_sheet_get_clip(self.handle, name, seconds, clipInfo))
    return (once and clipInfo.frame_once or clipInfo.frame) + 1
  end
  check(C.recolor_sheet_find_frame(self.handle, name, number))
  return number[0] + 1
end

--- The seconds that a clip takes, or a frame shows.
---@param clipOrFrame string|integer
---@return number
function Sheet:getDuration(clipOrFrame)
  if type(clipOrFrame) == "number" then
    check(C.recolor_sheet_get_info(self.handle, clipOrFrame - 1, sheetInfo))
    return sheetInfo.frame_seconds
  end
  check(C.recolor_sheet_get_clip(self.handle, clipOrFrame, 0, clipInfo))
  return clipInfo.seconds
end

local single = recolor.newBatch()

--- Draws one sprite, in a draw call of its own: for many, use a batch. The arguments are Batch:add's.
---@param frame? integer
---@param row? recolor.Row
---@param ... number
---@return boolean, string?
function Sheet:draw(frame, row, ...)
  single:clear()
  single:add(self, frame, row, ...)
  local isWhole, why = single:draw()
  single:clear()
  return isWhole, why
end

---@param name "nearest"|"smooth"|"linear"
function recolor.setFilter(name)
  filter = C["RECOLOR_FILTER_" .. name:upper()]
end

--- Ends flashes. Call it from love.update.
---@param dt number
function recolor.update(dt)
  check(C.recolor_store_advance(store.handle, dt))
end

return recolor
