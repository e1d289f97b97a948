-- What the files of tests share.

local graphics = love.graphics

local support = {}

---@return any pixels
local function screenshot()
  local pixels
  graphics.captureScreenshot(function(taken) pixels = taken end)
  graphics.present()
  return pixels
end

---@type table<string, fun(action: function): any>
support.targets = {
  window = function(action)
    action()
    return screenshot()
  end,
  canvas = function(action)
    local canvas = graphics.newCanvas(300, 200, { dpiscale = 2 })
    graphics.setCanvas({ canvas, stencil = true })
    action()
    graphics.setCanvas()
    return canvas:newImageData()
  end,
}

---@param words string
---@param action function
---@param ... any
function support.fails(words, action, ...)
  local isDone, message = pcall(action, ...)
  assert(not isDone and tostring(message):find(words, 1, true), message)
end

--- An image one pixel high.
---@param ... string colors as rrggbb
---@return userdata
function support.strip(...)
  local bytes = love.data.decode("string", "hex", table.concat({ ... }, "ff") .. "ff")
  return love.image.newImageData(select("#", ...), 1, "rgba8", bytes)
end

---@param pixel integer[]
---@param wanted string rrggbb
---@return boolean
function support.isNear(pixel, wanted)
  for i = 1, 3 do
    if math.abs(pixel[i] - tonumber(wanted:sub(2 * i - 1, 2 * i), 16)) > 2 then return false end
  end
  return true
end

return support
