/* Lua for WebAssembly: the sources that the native build uses, unchanged, with the settings that a browser needs. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The native build has these settings too. */
#define LUA_COMPAT_5_3
#define LUA_USER_H "portable.h"

#define IMPORT(name) __attribute__((import_module("browser"), import_name(name)))

/* Lua raises an error with longjmp. Here it throws a JavaScript exception, which page/worker.ts catches. */

struct lua_State;

struct Call {
  void (*function)(struct lua_State *, void *);
  struct lua_State *state;
  void *data;
};

IMPORT("lua_try") void browser_try(struct Call *call);
IMPORT("lua_throw") _Noreturn void browser_throw(void);

__attribute__((export_name("run_protected"))) void run_protected(struct Call *call) {
  call->function(call->state, call->data);
}

/* An exception leaves C's stack pointer where it was thrown. Returning from this function's own frame restores it. */
__attribute__((noinline)) static void try_call(struct Call call) {
  struct Call in_this_frame = call;
  browser_try(&in_this_frame);
}

#define LUAI_TRY(L, jump, action) try_call((struct Call){f, L, ud});
#define LUAI_THROW(L, jump) browser_throw()
#define luai_jmpbuf int

/* There are no signals, clocks or files. The sandbox removes or replaces every function that would use them, and
   Lua allocates through Rust. */

#define l_signalT int
#define arc4random() 0
#define time(result) 0
#define lua_writestring(text, length) ((void)0)
#define lua_writeline() ((void)0)
#define lua_writestringerror(format, text) ((void)0)
#undef stdin
#define stdin NULL
#define fopen(name, mode) NULL
#define freopen(name, mode, file) NULL
#define realloc(block, size) NULL
#define free(block) ((void)0)

#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c

#include "lapi.c"
#include "lcode.c"
#include "lctype.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "llex.c"
#include "lmem.c"
#include "lobject.c"
#include "lopcodes.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "ltable.c"
#include "ltm.c"
#include "lundump.c"
#include "lvm.c"
#include "lzio.c"

#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "ldblib.c"
#include "lmathlib.c"
#include "ltablib.c"
#include "lutf8lib.c"

/* The string library casts a start position to size_t, so with 32 bits `("abc"):sub(1 << 32)` would read before its
   string. The macro clamps the argument of each call of the function that does so, and leaves its definition alone. */

static lua_Integer clamp(lua_Integer position) { return position > INT_MAX ? INT_MAX : position; }

#define posrelatI(position, length) posrelatI(CLAMPED_##position, length)
#define CLAMPED_lua_Integer lua_Integer
#define CLAMPED_luaL_checkinteger(...) clamp(luaL_checkinteger(__VA_ARGS__))
#define CLAMPED_luaL_optinteger(...) clamp(luaL_optinteger(__VA_ARGS__))
#define CLAMPED_pi clamp(pi)
#include "lstrlib.c"

/* mlua refers to these libraries, but the sandbox never opens them. */
int luaopen_io(lua_State *L) { __builtin_trap(); }
int luaopen_os(lua_State *L) { __builtin_trap(); }
int luaopen_package(lua_State *L) { __builtin_trap(); }
void luaL_openlibs(lua_State *L) { __builtin_trap(); }
