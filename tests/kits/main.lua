-- Draws a kit's sheet in its own colors, saves the picture, and prints which GL drew it.
function love.errorhandler(message)
  io.stderr:write(tostring(message), "\n")
  os.exit(1)
end

function love.load(arguments)
  local shader = love.graphics.newShader("recolor.glsl")
  local sheet = love.graphics.newImage("sheet.png")
  local atlas = love.graphics.newImage("atlas.png")
  sheet:setFilter("nearest")
  atlas:setFilter("nearest")
  shader:send("atlas", atlas)
  local canvas = love.graphics.newCanvas(sheet:getDimensions())
  love.graphics.setCanvas(canvas)
  love.graphics.setShader(shader)
  love.graphics.draw(sheet)
  love.graphics.setCanvas()
  local file = assert(io.open(arguments[1], "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
  print((love.graphics.getRendererInfo()))
  love.event.quit()
end
