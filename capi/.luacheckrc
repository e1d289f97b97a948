std = "luajit+love"
-- New in LÖVE 11.3, and missing from luacheck's list.
read_globals = { "love.math.colorToBytes" }
