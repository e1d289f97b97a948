-- Effects: GLSL of your own, which runs on each recolored sprite. EFFECTS in recolor.h says what it can read.

local parent = (...):match("^.*%.")
local library = require(parent .. "library") ---@module "recolor.library"
local objects = require(parent .. "objects") ---@module "recolor.objects"
local context = require(parent .. "context") ---@module "recolor.context"
local C, check = library.C, library.check

local effect = {}

---@class recolor.Effect: recolor.Object
---@field textureSheet? recolor.TextureSheet
local Effect = {}

---@param source string
---@return string
local function readSource(source)
  if type(source) ~= "string" then error(("%s is neither GLSL nor a path"):format(source), 3) end
  -- Any GLSL has a brace.
  if source:find("{") then return source end
  return (assert(love.filesystem.read(source)))
end

--- A mistake is an error with the driver's words and your line number. To use it, see recolor.setEffect.
---@param source string GLSL that defines `vec4 effect(vec4 color, vec2 texel, vec4 params)`, or its path
---@return recolor.Effect
function effect.new(source)
  check(C.recolor_effect_new(context.renderer(), readSource(source), library.result))
  return objects.own(Effect)
end

--- Swaps in new GLSL. If that has a mistake, the last good one stays, and it returns false and why.
---@param source string
---@return boolean, string?
function Effect:replace(source)
  local status = C.recolor_effect_replace(context.renderer(), self.handle, readSource(source))
  if status == C.RECOLOR_ERROR_EFFECT then return false, library.lastMessage() end
  check(status)
  return true
end

--- Sets `effect_values`, from the first one's x on.
---@param ... number up to 16
function Effect:setValues(...)
  local values = { ... }
  check(C.recolor_effect_set_values(self.handle, library.new("float[?]", #values, values), #values))
end

--- Sets `effect_texture`, which is read with its own filter and wrapping.
---@param texture? any an Image or a Canvas
function Effect:setTexture(texture)
  local sheet = nil
  if texture then
    context.checkTexture(texture)
    local width, height = texture:getPixelDimensions()
    check(C.recolor_sheet_new_host(objects.store.handle, width, height, C.RECOLOR_MODE_PLAIN, library.result))
    sheet = objects.own(nil, { texture = texture })
  end
  check(C.recolor_effect_set_texture(self.handle, sheet and sheet.handle or 0))
  if self.textureSheet then self.textureSheet:release() end
  self.textureSheet = sheet
end

return effect
