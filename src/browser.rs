//! What a browser provides in place of an operating system. `web/page/worker.ts` implements it.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use crate::diagnostic::Diagnostic;

mod imports {
    #[link(wasm_import_module = "browser")]
    unsafe extern "C" {
        pub safe fn now() -> f64;
        pub safe fn utc_offset(milliseconds: f64) -> i32;
        pub fn fill_random(bytes: *mut u8, length: usize);
        pub safe fn running(if_stuck: *const u8, length: usize);
        pub safe fn respond(response: *const u8, length: usize);
        pub safe fn crash(why: *const u8, length: usize) -> !;
    }
}

/// The milliseconds since 1970. Asking also shows the page that the worker is alive.
pub fn now() -> f64 {
    imports::now()
}

/// A time zone that is the player's at this moment. The page has no database of time zones.
pub fn time_zone_at(time: Timestamp) -> TimeZone {
    let seconds = imports::utc_offset(time.as_millisecond() as f64);
    TimeZone::fixed(Offset::from_seconds(seconds).unwrap_or(Offset::UTC))
}

/// Tells the page that a mod is about to run, and what to report if the worker then falls silent.
pub fn running(if_stuck: &Diagnostic) {
    let json = serde_json::to_string(if_stuck).expect("a diagnostic is plain data");
    imports::running(json.as_ptr(), json.len());
}

/// Hands the page the response to its message.
pub fn respond(response: &str) {
    imports::respond(response.as_ptr(), response.len());
}

/// Ends this instance.
pub fn crash(why: &str) -> ! {
    imports::crash(why.as_ptr(), why.len())
}

/// The source of `rand`'s seeds. The crate `getrandom` looks for this name when its backend is `custom`.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    bytes: *mut u8,
    length: usize,
) -> Result<(), rand::rngs::SysError> {
    // SAFETY: the caller gives room for `length` bytes.
    unsafe { imports::fill_random(bytes, length) };
    Ok(())
}
