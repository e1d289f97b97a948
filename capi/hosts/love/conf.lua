---@param settings table
function love.conf(settings)
  settings.window.title, settings.window.width, settings.window.height = "love host", 640, 256
  settings.modules.audio = false
end
