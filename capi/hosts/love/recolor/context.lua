-- The renderer for LÖVE's GL context, and the little that has to be asked of GL itself.
--
-- love.window.setMode makes a new window and a new context, in which LÖVE makes its textures anew. So
-- all that is here is tied to a window, and is done again when that has changed.

local ffi = require("ffi")
local parent = (...):match("^.*%.")
local library = require(parent .. "library") ---@module "recolor.library"
local objects = require(parent .. "objects") ---@module "recolor.objects"
local C, check = library.C, library.check

ffi.cdef("void *SDL_GL_GetProcAddress(const char *), *SDL_GL_GetCurrentWindow(void); uint32_t SDL_GetWindowID(void *);")
local SDL = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C ---@type any
local GetIntegers = ffi.typeof("void (__stdcall *)(uint32_t, int32_t *)")
local GL_COLOR_WRITEMASK, GL_TEXTURE_BINDING_2D = 0x0c23, 0x8069

local context = {}

local renderer, window, getIntegers ---@type recolor.Object, integer, any
local integers = library.new("int32_t[4]")

--- Its handle.
---@return integer
function context.renderer()
  local presentWindow = SDL.SDL_GetWindowID(SDL.SDL_GL_GetCurrentWindow())
  if presentWindow ~= window then
    check(C.recolor_renderer_new(objects.store.handle, SDL.SDL_GL_GetProcAddress, nil, library.result))
    renderer = objects.own()
    window = presentWindow
    getIntegers = ffi.cast(GetIntegers, SDL.SDL_GL_GetProcAddress("glGetIntegerv"))
  end
  return renderer.handle
end

--- It is false inside love.graphics.stencil, which LÖVE's own getColorMask does not tell.
---@return boolean
function context.writesColor()
  context.renderer()
  getIntegers(GL_COLOR_WRITEMASK, integers)
  return integers[0] + integers[1] + integers[2] + integers[3] > 0
end

--- A sheet that stands for one of LÖVE's textures.
---@class recolor.TextureSheet: recolor.Object
---@field texture any
---@field attachedTo? integer the renderer that last got the texture

--- Gives the renderer a sheet's texture, unless it has it.
---@param sheet recolor.TextureSheet
function context.attach(sheet)
  local handle = context.renderer()
  if sheet.attachedTo == handle then return end
  -- LÖVE does not give out a texture's name, but it leaves one bound after setting its wrapping.
  sheet.texture:setWrap(sheet.texture:getWrap())
  getIntegers(GL_TEXTURE_BINDING_2D, integers)
  check(C.recolor_attach_texture(handle, sheet.handle, integers[0]))
  sheet.attachedTo = handle
end

--- Raises an error unless a sheet can stand for this.
---@param texture any
function context.checkTexture(texture)
  if type(texture) ~= "userdata" or not texture:typeOf("Texture") or texture:getTextureType() ~= "2d" then
    error(("%s is not a 2d Image or Canvas"):format(texture), 3)
  end
end

return context
