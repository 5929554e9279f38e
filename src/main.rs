//! The `tilemod` command.

use std::process::ExitCode;

/// Lua and the bot allocate and free small blocks all the time, which mimalloc does faster than most systems.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tilemod::cli::main()
}
