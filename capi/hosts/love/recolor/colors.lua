-- Lua's colors, as the library's.

local parent = (...):match("^.*%.")
local library = require(parent .. "library") ---@module "recolor.library"

---@alias recolor.Color string|number[] "#rrggbb", "#rrggbbaa", or {r, g, b, a} from 0 to 1

local colors = {}

---@param color recolor.Color
---@return integer
function colors.pack(color)
  local digits = type(color) == "string"
    and (color:match("^#?(%x%x%x%x%x%x)$") or color:match("^#?(%x%x%x%x%x%x%x%x)$"))
  if digits then return tonumber((digits .. "ff"):sub(1, 8), 16) end
  if type(color) ~= "table" or type(color[3]) ~= "number" then
    error(('%s is not a color: give "#rrggbb" or {r, g, b}'):format(color), 3)
  end
  local r, g, b, a = love.math.colorToBytes(color[1], color[2], color[3], color[4] or 1)
  return ((r * 256 + g) * 256 + b) * 256 + a
end

---@param list recolor.Color[]|recolor.Color[][] a list, or one that holds a list, as `{ ... }` may
---@return any array, integer count
function colors.packAll(list)
  if #list == 1 and type(list[1]) == "table" and type(list[1][1]) ~= "number" then
    return colors.packAll(list[1] --[[@as recolor.Color[] ]])
  end
  local array = library.new("recolor_color[?]", #list)
  for i, color in ipairs(list) do array[i - 1] = colors.pack(color --[[@as recolor.Color]]) end
  return array, #list
end

return colors
