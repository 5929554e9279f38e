/* Lua includes this header, which wasi-libc lacks. lua.c replaces all that Lua would use from it. */
