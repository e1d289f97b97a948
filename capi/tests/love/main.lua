-- Draws each scene twice, with the module and with LÖVE's own draw of art recolored here, and compares.

local recolor = require("recolor")
local support = require("support")
local features = require("features")
local graphics = love.graphics
local targets, fails, strip, isNear = support.targets, support.fails, support.strip, support.isNear

local hero = recolor.newSheet("hero.png", { looks = "hero.toml", grid = { 32, 32 } })
local row = hero:newRow()
row:swap("#3c6ec8", { 1, 0, 0.2 })

---@type {[1]: string, [2]: fun(draw: fun(...: number))}[]
local scenes = {
  { "arguments", function(draw) draw(200, 100, math.pi / 2, -3, 2, 16, 30) end },
  { "shearing", function(draw)
    -- The quarters keep slanted edges off the pixels' centers.
    draw(280, 0.25, math.pi / 2, 4, 2, 1, 3, 0.5, 0)
    draw(0, 0.25, 0, 2, 4, 0, 0, 0, 0.5)
  end },
  { "a scale of 0", function(draw) draw(10, 10, 0, 2); draw(200, 100, 0, 0) end },
  { "the transform", function(draw)
    graphics.translate(-40000, 20)
    graphics.scale(4, 3)
    graphics.translate(10040, 0)
    graphics.rotate(math.pi / 2)
    draw(5, 2)
  end },
  { "the scissor", function(draw) graphics.setScissor(60, 20, 50, 90); draw(0, 0, 0, 6) end },
  { "the stencil test", function(draw)
    graphics.stencil(function() graphics.circle("fill", 90, 90, 50) end)
    graphics.setStencilTest("equal", 1)
    draw(0, 0, 0, 6)
  end },
  { "the color", function(draw) graphics.setColor(1, 0, 1); draw(0, 0, 0, 6) end },
  { "fading", function(draw) graphics.setColor(1, 1, 1, 0.5); draw(0, 0, 0, 6) end },
  { "adding", function(draw)
    graphics.setBlendMode("add")
    draw(0, 0, 0, 6)
    graphics.setBlendMode("alpha")
    draw(120, 0, 0, 6)
  end },
  { "the color mask", function(draw) graphics.setColorMask(true, false, true, true); draw(0, 0, 0, 6) end },
}
for mode, alphaMode in pairs({ subtract = "alphamultiply", screen = "alphamultiply", lighten = "premultiplied" }) do
  scenes[#scenes + 1] = { mode, function(draw)
    graphics.setBlendMode(mode, alphaMode)
    draw(0, 0, 0, 6)
    graphics.rectangle("fill", 0, 0, 8, 8)
  end }
end

---@param scene fun(draw: fun(...: number))
---@param draw fun(...: number)
local function paint(scene, draw)
  graphics.clear(0.2, 0.2, 0.4, 1)
  graphics.push("all")
  graphics.setColor(0, 0.4, 0)
  graphics.rectangle("fill", 40, 40, 200, 60)
  graphics.setColor(1, 1, 1)
  scene(draw)
  graphics.pop()
  graphics.rectangle("fill", 0, 150, 300, 10)
end

---@param a any
---@param b any
---@return number
local function distance(a, b)
  local most, first, second = 0, a:getString(), b:getString()
  for i = 1, #first do most = math.max(most, math.abs(first:byte(i) - second:byte(i))) end
  return most
end

local function compareScenes()
  local art = love.image.newImageData("hero.png")
  art:mapPixel(function(_, _, r, g, b, a)
    if math.abs(r * 255 - 0x3c) + math.abs(g * 255 - 0x6e) < 0.5 then return 1, 0, 0.2, a end
    if a == 0 then return 0, 0, 0, 0 end
    return r, g, b, a
  end)
  local image, quad, batch = graphics.newImage(art), graphics.newQuad(64, 0, 32, 32, 192, 32), recolor.newBatch()
  image:setFilter("nearest")
  for _ = 1, 5 do batch:add(hero, 1, nil, 1e6, 1e6) end
  batch:add(hero, 3, row)
  for targetName, target in pairs(targets) do
    for _, scene in ipairs(scenes) do
      local function picture(draw) return target(function() paint(scene[2], draw) end) end
      local wanted = picture(function(...) graphics.draw(image, quad, ...) end)
      local tolerance = (scene[1] == "fading" or graphics.isGammaCorrect()) and 2 or 0
      assert(distance(wanted, picture(function() end)) > 20, "the scene shows nothing")
      assert(distance(wanted, picture(function(...) hero:draw(3, row, ...) end)) <= tolerance, scene[1])
      assert(distance(wanted, picture(function(...) batch:draw(...) end)) <= tolerance, scene[1] .. ", batched")
    end
    print("ok: LÖVE: " .. #scenes .. " scenes on the " .. targetName)
  end
end

---@param sheet recolor.Sheet
---@param look recolor.Row
---@return string
local function firstPixel(sheet, look)
  local pixels = targets.canvas(function() sheet:draw(1, look) end)
  return ("%02x%02x%02x"):format(love.math.colorToBytes(pixels:getPixel(0, 0)))
end

local function editRows()
  local dot = love.image.newImageData(1, 1, "rgba8", "\255\255\255\208")
  local banded = recolor.newSheet(dot, { mode = "alpha-band" })
  local team = banded:newRow()
  team:setBand("a", "#ff0000")
  assert(firstPixel(banded, team) == "ff0000")
  team:flash("00ff00")
  assert(firstPixel(banded, team) == "00ff00")
  recolor.update(0.11)
  assert(firstPixel(banded, team) == "ff0000")
  team:fade(team, "#0000ff", 1)
  assert(firstPixel(banded, team) == "0000ff")
  local mapped = recolor.newSheet(love.image.newImageData(1, 1, "rgba8", "\0\0\0\255"), { mode = "gradient" })
  local ice = mapped:newRow()
  ice:setGradient("#00ffff", "#ffffff")
  assert(firstPixel(mapped, ice) == "00ffff")

  local files = love.filesystem.newFileData
  local masked = recolor.newSheet("hero.png", {
    looks = files('version = 1\nmask = "hero.png"\n[parts]\nx = { mask = "#3c6ec8" }', "masked.toml"),
  })
  masked:newRow():setPart("x", "#ffffff")
  local mage = recolor.newSheet("mage.png", { soft = { "#6a58d8" } })
  mage:newRow():swap("#6a58d8", "#ffffff")
  local walker = recolor.newSheet("hero.png", { frames = "hero.json", paletteOf = hero })
  assert(walker:getFrame("hero_walk_4") == 5 and walker:getFrame("walk", 0.25) == 3)
  assert(walker:getFrameCount() == 6 and walker:getDimensions(6) == 32 and walker:draw(1, row))
  fails('try "ranger"', hero.newRow, hero, "rangr")
  fails("no looks file", mage.newRow, mage, "druid")
  fails("not a color", row.swap, row, "blue", "#ffffff")
  fails("load it soft, with the setting", recolor.newSheet, "mage.png")
  fails("not a color", row.flash, row, 0.2)
  fails("no frame 0: there are 6, counted from 1", hero.draw, hero, 0)
  fails("no frame 7", hero.draw, hero, 7)
  fails("no frame 7: there are 6, counted from 1", hero.getDimensions, hero, 7)
  fails("leave out the settings", recolor.newSheet, "mage.png", { soft = true, paletteOf = hero })
  fails("RECOLOR_SHEET_SOFT", hero.newRow, hero, "RECOLOR_SHEET_SOFT")
  assert(not select(2, pcall(row.swap, row, "#000001", "#ffffff")):find("recolor_color"))
  assert(#recolor.newSheet("mage.png", { mode = "red-key" }):getColors() > 256)
  fails("ranger is not a row", hero.draw, hero, 1, "ranger")
  fails('no setting "gird"', recolor.newSheet, "hero.png", { gird = { 32 } })
  fails('"grid" must be a table', recolor.newSheet, "hero.png", { grid = 32 })
  fails("not a path", recolor.newSheet, graphics.newImage(dot))
  assert(walker:getDuration("walk") > walker:getDuration(1) and walker:getFrame("walk", 99, true) > 3)

  local pair = recolor.newSheet(love.image.newImageData(2, 1, "rgba8", "\16\0\0\255\200\0\0\255"))
  local shaded = pair:newRow()
  assert(table.concat(pair:getColors()) == "#100000#c80000")
  local ramp = { "#00ff00", "#002000" } ---@type recolor.Color[]
  shaded:setShades(pair:getColors(), ramp)
  assert(firstPixel(pair, shaded) == "002000")
  local faded = recolor.newBatch()
  faded:setColor(0, 0, 0, 0)
  faded:add(pair)
  assert(select(4, targets.canvas(function() faded:draw() end):getPixel(0, 0)) == 0, "a tint of 0 draws nothing")
  local multiplied = targets.canvas(function()
    graphics.clear(0, 0, 1, 1)
    graphics.setBlendMode("multiply", "premultiplied")
    mapped:draw(1, ice)
    graphics.setBlendMode("alpha")
  end)
  assert(("%02x%02x%02x"):format(love.math.colorToBytes(multiplied:getPixel(0, 0))) == "0000ff")

  local ffi, noRow = require("ffi"), false ---@type any, any
  local wider = ffi.new("recolor_image", { bytes = "\1\2\3\255\4\5\6\255", size = 8, width = 2, height = 1 })
  local cells = ffi.new("recolor_sheet_desc", { cell_width = 1, cell_height = 1 })
  assert(recolor.C.recolor_sheet_replace(pair.handle, wider, cells) == recolor.C.RECOLOR_OK)
  assert(pair:draw(2, noRow) and pair:getFrameCount() == 2, "a sheet that is replaced has its new frames")
  print("ok: LÖVE: rows, files and errors")
end

--- Draws art with its part "coat" in 2060c0, over white. Returns each pixel as {r, g, b}.
---@param settings string the top of the looks file
---@param coat string the part's keys
---@param art userdata
---@param mask? userdata
---@return integer[][]
local function drawCoat(settings, coat, art, mask)
  local text = ("version = 2\n%s\n[parts]\ncoat = { %s }"):format(settings, coat)
  local sheet = recolor.newSheet(art, { looks = love.filesystem.newFileData(text, "coat.toml"), mask = mask })
  local blue = sheet:newRow()
  blue:setPart("coat", "#2060c0")
  local drawn = targets.canvas(function()
    graphics.clear(1, 1, 1, 1)
    sheet:draw(1, blue)
  end)
  local pixels = {}
  -- The canvas has two pixels for each of the art's.
  for x = 1, sheet:getDimensions() do pixels[x] = { love.math.colorToBytes(drawn:getPixel(2 * x - 2, 0)) } end
  return pixels
end

local function looksOfVersion2()
  local reds = strip("600000", "e06060", "ff00ff")
  local dark = drawCoat("color_key = '#ff00ff'", "shades = ['#600000', '#e06060'], main = '#600000'", reds)
  assert(isNear(dark[1], "2060c0") and isNear(dark[3], "ffffff"), "the main shade and the color key")
  local light = drawCoat("", "shades = ['#600000', '#e06060'], main = '#e06060'", reds)
  assert(isNear(light[2], "2060c0") and isNear(light[3], "ff00ff"), "another main shade")

  local flag = drawCoat("", "mask = '#ffffff', shading = 'multiply'",
    strip("ffffff", "808080", "ffffff", "808080"), strip("ffffff", "ffffff", "808080", "000000"))
  assert(isNear(flag[1], "2060c0") and isNear(flag[2], "103060"), "multiplied shading")
  assert(isNear(flag[3], "8fafdf") and isNear(flag[4], "808080"), "a mask's soft edge")

  local soft = drawCoat("soft = true", "shades = ['#a02020', '#701414'], main = '#a02020'",
    strip("a02020", "881a1a", "20a020"))
  assert(isNear(soft[1], "2060c0") and isNear(soft[3], "20a020"), "a soft part and its neighbor")
  assert(soft[2][3] > 2 * soft[2][1] and soft[2][3] < soft[1][3], "a shade that is not listed turns dark blue")
  print("ok: LÖVE: looks files of version 2")
end

--- `run` makes mod/link.png and mod/linked, which lead out of mod.
local function confineMasks()
  ---@param mask string
  ---@return userdata
  local function naming(mask)
    return love.filesystem.newFileData(("version = 1\nmask = %q"):format(mask), "mod/looks.toml")
  end
  for _, mask in ipairs({ "../hero.png", "/hero.png", "link.png", "linked/hero.png" }) do
    fails("if you trust it, give it as the setting `mask`", recolor.newSheet, "hero.png", { looks = naming(mask) })
    recolor.newSheet("hero.png", { looks = naming(mask), mask = "hero.png" })
  end
  recolor.newSheet("hero.png", { looks = naming("./mask.png") })
  print("ok: LÖVE: a looks file reaches only its own folder")
end

local function collect()
  ---@param handle integer
  ---@return boolean
  local function isAlive(handle)
    collectgarbage()
    collectgarbage()
    return recolor.C.recolor_row_flash(handle, 0, 0) == recolor.C.RECOLOR_OK
  end
  local batch = recolor.newBatch()
  local handle = (function()
    local queued = hero:newRow("elder")
    batch:add(hero, 1, queued)
    return queued.handle
  end)()
  assert(isAlive(handle), "a batch keeps its rows")
  batch:clear()
  assert(not isAlive(handle), "a collected row is freed")
  local released = hero:newRow()
  released:release()
  local isWhole, why = hero:draw(1, released)
  assert(not isWhole and why and why:find("was freed"))
  collectgarbage("stop")
  local index = require("ffi").new("uint32_t[1]") ---@type any
  for _ = 1, 2000 do
    local dropped = hero:newRow()
    assert(recolor.C.recolor_row_get_index(dropped.handle, index) == recolor.C.RECOLOR_OK)
    assert(index[0] < 1024, "dropped rows do not fill the atlas")
    collectgarbage("stop")
  end
  print("ok: LÖVE: collection")
end

function love.load()
  compareScenes()
  local checkAgain = features.beforeNewContext()
  love.window.setMode(330, 250, { stencil = true })
  checkAgain()
  compareScenes()
  features.run()
  editRows()
  looksOfVersion2()
  confineMasks()
  collect()
  love.event.quit(0)
end
