---@param settings table
function love.conf(settings)
  settings.modules.audio, settings.window.width, settings.window.height = false, 320, 240
  settings.gammacorrect = os.getenv("GAMMA_CORRECT") ~= nil
end

---@param message string
function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end
