-- Rows: the colors of one character, which a draw follows with no upload of art.

local parent = (...):match("^.*%.")
local library = require(parent .. "library") ---@module "recolor.library"
local colors = require(parent .. "colors") ---@module "recolor.colors"
local C, check = library.C, library.check
local pack, packAll = colors.pack, colors.packAll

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

--- As setPart, with no looks file.
---@param name string a layer of the sheet
---@param ... recolor.Color|recolor.Color[]
function Row:setLayer(name, ...)
  check(C.recolor_row_set_layer(self.handle, name, packAll({ ... })))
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
  local array, count = packAll({ ... })
  check(C.recolor_row_set_gradient(self.handle, array, nil, count))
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

return Row
