//! The functions that the wasm exports. `page/worker.ts` calls them.

use std::cell::RefCell;
use std::{panic, ptr};

use super::server::Server;
use crate::{browser, script};

thread_local! {
    static SERVER: RefCell<Server> = {
        // Otherwise a panic would be a trap that gives no reason.
        panic::set_hook(Box::new(|panic| browser::crash(&panic.to_string())));
        RefCell::default()
    };
}

/// Makes room for a message of `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    Box::into_raw(vec![0_u8; length].into_boxed_slice()).cast()
}

/// Responds to a message, and frees it.
///
/// # Safety
/// `message` is what `reserve(length)` returned.
#[unsafe(no_mangle)]
unsafe extern "C" fn answer(message: *mut u8, length: usize) {
    // SAFETY: this is the box that `reserve` gave away.
    let message = unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(message, length)) };
    script::reset_watchdog();
    let response = SERVER.with_borrow_mut(|server| server.answer(&String::from_utf8_lossy(&message)));
    browser::respond(&response);
}
