//! Signals, job control, and noticing that the terminal has gone away.

use std::ffi::c_int;
use std::io::{self, ErrorKind};
use std::os::fd::RawFd;
use std::time::Duration;
use std::{mem, process, ptr, thread};

use filedescriptor::{Error, POLLIN, pollfd};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use crate::tui::event::{Message, post};

/// How long the loop gets to quit by itself.
const QUIT_TIMEOUT: Duration = Duration::from_secs(7);
const RESTORE_TIMEOUT: Duration = Duration::from_secs(1);
const WAIT_FOR_OTHER_SIGNALS: Duration = Duration::from_millis(200);
/// The pause between two checks for a hangup, in which the input thread reads whatever has come.
const HANGUP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// One check can be wrong if the input thread takes a key in the middle of it, so this many must agree.
const HANGUP_CHECKS: usize = 5;

/// Starts the threads that turn signals, and the loss of the terminal, into messages. `restore` restores the terminal.
pub fn listen(restore: fn()) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGCONT])?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        loop {
            for signal in next_signals(&mut signals) {
                match signal {
                    SIGTSTP => post(Message::Suspend),
                    SIGCONT => post(Message::Continued),
                    _ => quit(restore),
                }
            }
        }
    })?;
    thread::Builder::new().name("hangup".into()).spawn(move || {
        wait_for_hangup(libc::STDIN_FILENO);
        quit(restore);
    })?;
    Ok(())
}

/// Asks the loop to quit. If the loop is stuck writing to a terminal that takes no output, this ends the process.
fn quit(restore: fn()) -> ! {
    post(Message::Quit);
    thread::sleep(QUIT_TIMEOUT);
    // Restoring the terminal may block in the same way, so it gets a thread and a time limit.
    thread::Builder::new().name("restore".into()).spawn(restore).ok();
    thread::sleep(RESTORE_TIMEOUT);
    crossterm::terminal::disable_raw_mode().ok();
    process::exit(0)
}

/// A shell ends a stopped job by sending SIGTERM and SIGCONT, which can arrive in either order. SIGCONT has to be
/// passed on last, since taking the terminal from the background would stop the process again.
fn next_signals(signals: &mut Signals) -> Vec<c_int> {
    let mut received: Vec<c_int> = signals.wait().collect();
    if received.contains(&SIGCONT) && !is_in_foreground() {
        thread::sleep(WAIT_FOR_OTHER_SIGNALS);
        received.extend(signals.pending());
        received.sort_by_key(|&signal| signal == SIGCONT);
    }
    received
}

/// Whether this process may use the terminal. It is also true where there is no job control.
fn is_in_foreground() -> bool {
    // SAFETY: neither call takes a pointer or changes anything.
    unsafe { [libc::getpgrp(), -1].contains(&libc::tcgetpgrp(libc::STDIN_FILENO)) }
}

/// Stops the whole job, as the terminal would have, since the shell may be waiting for a wrapper script. It sends
/// SIGTSTP, which unlike SIGSTOP does nothing if no shell could resume the job. Returns whether the process is in the
/// foreground afterwards.
pub fn stop() -> bool {
    // SAFETY: all zeros is the default action, and the handler is put back exactly as it was.
    unsafe {
        let (default, mut handler) = (mem::zeroed(), mem::zeroed());
        libc::sigaction(SIGTSTP, &default, &mut handler);
        libc::kill(0, SIGTSTP);
        libc::sigaction(SIGTSTP, &handler, ptr::null_mut());
    }
    is_in_foreground()
}

/// Returns when `terminal` is gone. This is needed because SIGHUP does not always come, and crossterm would then
/// spin. Systems report a hangup in different ways, but on all of them such a terminal is always readable and never
/// has any input. This function reads nothing, and sleeps for as long as no input comes.
fn wait_for_hangup(terminal: RawFd) {
    let looks_gone = |_| {
        thread::sleep(HANGUP_CHECK_INTERVAL);
        is_at_end(terminal)
    };
    while !(is_readable(terminal, None) && (0..HANGUP_CHECKS).all(looks_gone)) {}
}

fn is_at_end(terminal: RawFd) -> bool {
    !has_input(terminal) && is_readable(terminal, Some(Duration::ZERO)) && !has_input(terminal)
}

/// Whether a read would return at once, even if only to fail. `poll` on macOS does not work for terminals, so
/// `filedescriptor` uses `select` there.
fn is_readable(terminal: RawFd, timeout: Option<Duration>) -> bool {
    match filedescriptor::poll(&mut [pollfd { fd: terminal, events: POLLIN, revents: 0 }], timeout) {
        Ok(ready) => ready > 0,
        Err(Error::Poll(error) | Error::Io(error)) => error.kind() != ErrorKind::Interrupted,
        Err(_) => true,
    }
}

fn has_input(terminal: RawFd) -> bool {
    let mut bytes: c_int = 0;
    // SAFETY: FIONREAD writes one `c_int`, which outlives the call.
    unsafe { libc::ioctl(terminal, libc::FIONREAD, &mut bytes) == 0 && bytes > 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Read, Write};
    use std::os::fd::AsRawFd;
    use std::os::unix::net::UnixStream;

    /// A closed socket is like a terminal whose end shows as an empty read and not as an error.
    #[test]
    fn only_the_end_is_the_end_and_input_is_left_alone() {
        let (mut ours, mut theirs) = UnixStream::pair().unwrap();
        assert!(!is_at_end(ours.as_raw_fd()));
        theirs.write_all(b"w").unwrap();
        drop(theirs);
        assert!(!is_at_end(ours.as_raw_fd()));
        assert_eq!(ours.read(&mut [0; 8]).unwrap(), 1);
        assert!(is_at_end(ours.as_raw_fd()));
        wait_for_hangup(ours.as_raw_fd());
    }
}
