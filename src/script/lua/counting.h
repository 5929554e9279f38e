/*
 * Makes counting a script's instructions cheap. A native build includes this file in place of portable.h.
 *
 * While any debug hook is set, Lua calls one function before each instruction and another after each return. With
 * only a count hook, the first almost always just counts down, and the second has nothing to do. So these macros put
 * that test in front of the calls. The hook runs after exactly the same instructions as without them.
 *
 * Lua also declares both functions with their names. The first token tells a declaration (`lua_State *L`) from a
 * call (`L`), so it is pasted into the name of the macro that goes on. Only GCC and Clang get these macros.
 */

#include "portable.h"

#if defined(lvm_c) && defined(__GNUC__)
#define luaG_traceexec(state, pc) TRACE_##state, pc)
#define TRACE_lua_State (luaG_traceexec)(lua_State
#define TRACE_L L->hookmask == LUA_MASKCOUNT && L->hookcount > 1 ? (L->hookcount--, 1) : (luaG_traceexec)(L
#endif

#if defined(ldo_c) && defined(__GNUC__)
#define rethook(state, call, results) RETURN_##state, call, results)
#define RETURN_lua_State (rethook)(lua_State
#define RETURN_L L->hookmask == LUA_MASKCOUNT ? (void)0 : (rethook)(L
#endif
