-- Three teams between a wall and a rail. Run it beside recolor.h, the library, hero.png and hero.toml.

local recolor = require("recolor")

local heroes = recolor.newBatch()

function love.load()
  love.graphics.setBackgroundColor(0.2, 0.2, 0.4)
  local hero = recolor.newSheet("hero.png", { looks = "hero.toml", grid = { 32, 32 } })
  for i, team in ipairs({ "#c83838", "#2e9e4b", "#c89830" }) do
    local row = hero:newRow()
    row:setPart("tunic", team)
    heroes:add(hero, 1, row, 32 * (i - 1), 0)
  end
end

love.update = recolor.update

function love.draw()
  love.graphics.setColor(1, 1, 1)
  heroes:draw(32, 32, 0, 6)
  love.graphics.setColor(0.6, 0.4, 0.2)
  love.graphics.rectangle("fill", 0, 192, 640, 16)
end
