-- Returns `package.loaded`, with stand-ins for the tables that libraries look at as they load. Nothing in them reaches
-- outside the mod, or differs between runs.

local loaded = {}

loaded.io = {}

loaded.os = {
  clock = function()
    return 0.0
  end,
  getenv = function()
    return nil
  end,
  time = function(date)
    if date ~= nil then error("a mod has no calendar", 2) end
    return 0
  end,
}

loaded.debug = {
  traceback = function(message)
    return message
  end,
}

loaded.package = {
  config = "/\n;\n?\n!\n-\n",
  path = "?.lua;?/init.lua",
  cpath = "",
  loaded = loaded,
  preload = {},
}

return loaded
