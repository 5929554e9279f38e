//! Makes Lua give the same results with every C library and processor. `lua/portable.h`, which Lua is compiled with,
//! is the other half of this.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use mlua::ffi::{self, lua_State};
use mlua::{Lua, Table};

use super::stack::{run_original, text, wrap};

/// The NaN that `0 / 0` gives on x86-64. On ARM it has the other sign.
const NAN: f64 = f64::from_bits(0xfff8 << 48);

/// Defines the functions that `portable.h` puts in place of C's. These round correctly, so there is only one result
/// that they can have. C's differ between libraries in the last bit, and MinGW's `sin` and `pow` in many more.
macro_rules! export {
    ($($name:ident($($argument:ident),+) = $function:path;)+) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            $function($($argument),+)
        }
    )+};
}

export! {
    portable_acos(x) = pxfm::f_acos;
    portable_asin(x) = pxfm::f_asin;
    portable_atan2(y, x) = pxfm::f_atan2;
    portable_cos(x) = pxfm::f_cos;
    portable_cosh(x) = pxfm::f_cosh;
    portable_exp(x) = pxfm::f_exp;
    portable_log(x) = pxfm::f_log;
    portable_log10(x) = pxfm::f_log10;
    portable_log2(x) = pxfm::f_log2;
    portable_pow(x, y) = pxfm::f_pow;
    portable_sin(x) = pxfm::f_sin;
    portable_sinh(x) = pxfm::f_sinh;
    portable_tan(x) = pxfm::f_tan;
    portable_tanh(x) = pxfm::f_tanh;
}

/// Wraps the functions of `string` that pack and unpack.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    let string: Table = lua.globals().get("string")?;
    wrap(lua, &string, "pack", string_pack)?;
    wrap(lua, &string, "packsize", with_fixed_sizes)?;
    wrap(lua, &string, "unpack", with_fixed_sizes)
}

/// The bits of a NaN depend on the processor, so every NaN is packed alike.
unsafe extern "C-unwind" fn string_pack(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `wrap` made.
    unsafe {
        for index in 2..=ffi::lua_gettop(state) {
            if ffi::lua_type(state, index) == ffi::LUA_TNUMBER && ffi::lua_tonumber(state, index).is_nan() {
                ffi::lua_pushnumber(state, NAN);
                ffi::lua_replace(state, index);
            }
        }
        with_fixed_sizes(state)
    }
}

/// Rewrites the format of `pack`, `packsize` or `unpack`, so that C's `long` and `size_t` have 8 bytes everywhere.
unsafe extern "C-unwind" fn with_fixed_sizes(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_pack`. The buffer does not move, and Lua frees it after an error.
    unsafe {
        let Some(format) = text(state, 1) else { return run_original(state) };
        let mut buffer = MaybeUninit::uninit();
        let buffer = buffer.as_mut_ptr();
        ffi::luaL_buffinit(state, buffer);
        for (at, option) in format.iter().enumerate() {
            let fixed: &[u8] = match option {
                b'l' => b"j",
                b'L' | b'T' => b"J",
                b's' if !format.get(at + 1).is_some_and(u8::is_ascii_digit) => b"s8",
                _ => &format[at..=at],
            };
            ffi::luaL_addlstring(buffer, fixed.as_ptr().cast(), fixed.len());
        }
        ffi::luaL_pushresult(buffer);
        ffi::lua_replace(state, 1);
        run_original(state)
    }
}
