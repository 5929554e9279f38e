std = "lua54"
max_line_length = 120

-- A hook takes the parameters that it is given, whether it needs them all or not.
unused_args = false

files["mods"] = { read_globals = { "options", "read" } }
files["src/mods/template"] = { read_globals = { "options", "read" } }

-- It only declares types, for editors.
exclude_files = { "src/mods/template/api.lua" }
