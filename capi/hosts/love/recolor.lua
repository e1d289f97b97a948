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
--- Where a call puts the handle or the number that it gives.
local result = new("uint32_t[1]")

--- The way out of each cause of failure, in the place of C's.
local advice = {
  [C.RECOLOR_CAUSE_TOO_MANY_COLORS] = "; load it soft, with the setting `soft`, or `soft = true` in its looks file",
  [C.RECOLOR_CAUSE_TOO_MANY_ROWS] = "; share or release rows",
  [C.RECOLOR_CAUSE_MISSING_COLOR] = "",
  [C.RECOLOR_CAUSE_MISSING_MASK] = "; if you trust it, give it as the setting `mask`",
  [C.RECOLOR_CAUSE_UNFIT_FOR_SOFT] = "; leave out the settings `mode` and `paletteOf`",
}

--- Why the last call failed.
---@return string
local function lastMessage()
  local failure = C.recolor_last_failure()
  local ownAdvice = advice[failure.cause]
  if not ownAdvice then return ffi.string(C.recolor_message()) end
  return ffi.string(C.recolor_message(), failure.fault_size) .. ownAdvice
end

---@param status any
local function check(status)
  if status ~= C.RECOLOR_OK then error(lastMessage(), 3) end
end

--- The handles that are not yet freed, and how many they are.
local isLive, liveCount = {}, 0
--- The count at which garbage is next collected.
local crowdedCount = 128

--- Does nothing the second time: a failed call in a finalizer would replace another call's message.
---@param handle integer
local function free(handle)
  if not isLive[handle] then return end
  isLive[handle] = nil
  liveCount = liveCount - 1
  C.recolor_free(handle)
end

---@class recolor.Object
---@field handle integer for calls through recolor.C
local Object = {}

--- Frees it now.
function Object:release()
  free(self.handle)
end

--- Takes over the handle that a call has just put in `result`.
---@param class table
---@param object table
---@return any
local function own(class, object)
  local handle = result[0]
  object.handle = handle
  -- Not ffi.gc, whose finalizers run after the library is unloaded when LÖVE quits.
  object.finalizer = newproxy(true)
  getmetatable(object.finalizer).__gc = function() free(handle) end
  isLive[handle] = true
  liveCount = liveCount + 1
  return setmetatable(object, { __index = function(_, key) return class[key] or Object[key] end })
end

check(C.recolor_store_new(new("recolor_store_desc"), result))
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
  local batch = { capacity = 0, count = 0, tint = 0xffffffff, flags = 0, used = {} }
  return setmetatable(batch, { __index = Batch })
end

--- Raises an error unless the sheet has this frame.
---@param sheet recolor.Sheet
---@param frame integer
local function checkFrame(sheet, frame)
  -- The count is asked for again before failing, since the sheet's art may have been replaced.
  if frame >= 1 and (frame < sheet.frameCount + 1 or frame < sheet:getFrameCount() + 1) then return end
  error(("there is no frame %s: there are %d, counted from 1"):format(frame, sheet:getFrameCount()), 3)
end

local blankSprite = C.recolor_make_sprite(0)

--- Makes room for more sprites. `add` sets only some fields, and the others keep their defaults.
---@private
function Batch:grow()
  local capacity = self.capacity * 2 + 1
  local sprites = new("recolor_sprite[?]", capacity)
  for i = 0, capacity - 1 do sprites[i] = i < self.count and self.sprites[i] or blankSprite end
  self.sprites, self.capacity = sprites, capacity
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
  if frame then checkFrame(sheet, frame) end
  if row and not (type(row) == "table" and row.sheet) then
    error(("%s is not a row: give one from Sheet:newRow, or nil"):format(row), 2)
  end
  if self.count == self.capacity then self:grow() end
  local sprite = self.sprites[self.count]
  sprite.sheet = sheet.handle
  sprite.frame = (frame or 1) - 1
  sprite.row = row and row.handle or 0
  sprite.x, sprite.y = x or 0, y or 0
  sprite.rotation = r or 0
  sprite.scale_x, sprite.scale_y = sx or 1, sy or sx or 1
  sprite.origin_x, sprite.origin_y = ox or 0, oy or 0
  sprite.tint = self.tint
  sprite.flags = self.flags
  self.count = self.count + 1
  self.used[sheet] = true
  if row then self.used[row] = true end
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
    check(C.recolor_renderer_new(store.handle, SDL.SDL_GL_GetProcAddress, new("recolor_renderer_desc"), result))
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
  local flags = graphics.getBlendMode() == "add" and C.RECOLOR_SPRITE_ADDITIVE or 0
  if flags ~= self.flags then
    for i = 0, self.count - 1 do self.sprites[i].flags = flags end
    self.flags = flags
  end
  graphics.flushBatch()
  graphics.push()
  graphics.applyTransform(type(x) == "userdata" and x or placement:setTransformation(x or 0, ...))
  followState()
  graphics.pop()
  local status = C.recolor_draw_sprites(currentRenderer(), pass, self.sprites, self.count, nil)
  if status == C.RECOLOR_ERROR_SKIPPED then
    local why = lastMessage()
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
  looks = "string or userdata", mask = "string or userdata", frames = "string or userdata",
  soft = "boolean or table", grid = "table", mode = "string", paletteOf = "table",
}

---@class recolor.SheetSettings
---@field looks? recolor.File its looks file
---@field mask? recolor.File a mask, in the place of the one that the looks file names; an ImageData too
---@field grid? integer[] the cells' width and height, and any margin and spacing
---@field frames? recolor.File a frame list, as JSON or XML
---@field soft? boolean|recolor.Color[] for anti-aliased art: true, or its main colors
---@field mode? "indexed"|"red-key"|"alpha-band"|"gradient"|"plain"
---@field paletteOf? recolor.Sheet a sheet to share rows with

--- The path of the mask that a looks file names, if it lies in that file's folder or below. The
--- library has checked the path, but it cannot see the links in LÖVE's own file system. LÖVE cannot
--- say where one leads, so none is followed.
---@param looks recolor.Object
---@param looksName string
---@return string?
local function maskPath(looks, looksName)
  local info = new("recolor_looks_info")
  check(C.recolor_looks_get_info(looks.handle, info))
  if info.mask == nil then return nil end
  local path = ffi.string(info.mask):gsub("\\", "/")
  local looksFolder = looksName:match("^.*/") or ""
  for slash in (path .. "/"):gmatch("()/") do
    local step = path:sub(1, slash - 1)
    if #step > #looksFolder and filesystem.getInfo(step, "symlink") then
      local fault = ("the looks file names the mask %q, and %q is a link"):format(path, step)
      error(fault .. advice[C.RECOLOR_CAUSE_MISSING_MASK], 3)
    end
  end
  return path
end

---@param source recolor.File an ImageData too
---@param settings? recolor.SheetSettings
---@return recolor.Sheet
function recolor.newSheet(source, settings)
  settings = settings or {}
  for key, value in pairs(settings) do
    local types = settingTypes[key] or error(("there is no setting %q"):format(key), 2)
    if not types:find(type(value)) then error(("the setting %q must be a %s"):format(key, types), 2) end
  end
  local desc = new("recolor_sheet_desc")
  -- What `desc` points into, which the collector must leave alone until the sheet is made.
  local kept = {}
  local looks = nil
  local mask = settings.mask
  if settings.looks then
    local file = describe("recolor_file", settings.looks, kept)
    check(C.recolor_looks_new(file, result))
    looks = own({}, {})
    desc.looks = looks.handle
    mask = mask or maskPath(looks, ffi.string(file.name))
  end
  if mask then desc.mask = describe("recolor_image", mask, kept) end
  if settings.frames then desc.frame_list = describe("recolor_file", settings.frames, kept) end
  if type(settings.soft) == "table" and #settings.soft > 0 then
    kept.colors, desc.main_color_count = packAll(settings.soft --[[@as recolor.Color[] ]])
    desc.main_colors = kept.colors
  end
  desc.flags = settings.soft and C.RECOLOR_SHEET_SOFT or 0
  desc.palette_of = settings.paletteOf and settings.paletteOf.handle or 0
  desc.mode = C["RECOLOR_MODE_" .. (settings.mode or "indexed"):upper():gsub("-", "_")]
  local grid = settings.grid or {}
  desc.cell_width, desc.cell_height = grid[1] or 0, grid[2] or grid[1] or 0
  desc.margin, desc.spacing = grid[3] or 0, grid[4] or 0
  -- Reading `kept` after the call keeps its buffers from the collector until then.
  check(C.recolor_sheet_new(store.handle, describe("recolor_image", source, kept), desc, result))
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
  if liveCount >= crowdedCount then
    collectgarbage()
    crowdedCount = liveCount + math.max(128, liveCount / 4)
  end
  check(C.recolor_row_new(self.handle, result))
  local row = own(Row, { sheet = self })
  if look then row:setLook(look) end
  return row
end

--- The colors that can be swapped. For soft art, those are its main colors.
---@return string[]
function Sheet:getColors()
  local capacity = 256
  local colors = new("recolor_color[?]", capacity)
  local count = new("size_t[1]")
  -- Red-key art can have any number of colors, and too small an array is a bad argument.
  while C.recolor_get_colors(self.handle, colors, capacity, count) == C.RECOLOR_ERROR_ARGUMENT and capacity < 2 ^ 24 do
    capacity = capacity * 16
    colors = new("recolor_color[?]", capacity)
  end
  check(C.recolor_get_colors(self.handle, colors, capacity, count))
  local list = {}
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
  if frame then checkFrame(self, frame) end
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
  check(C.recolor_sheet_find_frame(self.handle, name, result))
  return result[0] + 1
end

--- The seconds that a clip takes, or a frame shows.
---@param clipOrFrame string|integer
---@return number
function Sheet:getDuration(clipOrFrame)
  if type(clipOrFrame) == "number" then
    checkFrame(self, clipOrFrame)
    check(C.recolor_sheet_get_info(self.handle, clipOrFrame - 1, sheetInfo))
    return sheetInfo.frame_seconds
  end
  check(C.recolor_sheet_get_clip(self.handle, clipOrFrame, 0, clipInfo))
  return clipInfo.seconds
end

local oneSprite = recolor.newBatch()

--- Draws one sprite, in a draw call of its own: for many, use a batch. The arguments are Batch:add's.
---@param frame? integer
---@param row? recolor.Row
---@param ... number
---@return boolean, string?
function Sheet:draw(frame, row, ...)
  oneSprite:clear()
  oneSprite:add(self, frame, row, ...)
  local isWhole, why = oneSprite:draw()
  oneSprite:clear()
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
