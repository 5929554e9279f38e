//! What Unix tells a program about its terminal.

use std::ffi::c_int;
use std::time::Duration;
use std::{io, mem, ptr, thread};

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::hangup;
use crate::tui::inbox::{Inbox, Message};

const WAIT_FOR_OTHER_SIGNALS: Duration = Duration::from_millis(200);
const PATIENCE_WITH_LOOP: Duration = Duration::from_secs(7);

/// Starts the threads that turn signals, and the loss of the terminal, into messages.
pub fn listen(inbox: &Inbox) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGCONT])?;
    let (on_signal, on_hangup) = (inbox.clone(), inbox.clone());
    thread::Builder::new().name("signals".into()).spawn(move || {
        loop {
            for signal in next_signals(&mut signals) {
                match signal {
                    SIGTSTP => on_signal.send(Message::Suspend),
                    SIGCONT => on_signal.send(Message::Continued),
                    _ => quit(&on_signal),
                }
            }
        }
    })?;
    thread::Builder::new().name("hangup".into()).spawn(move || {
        hangup::wait(libc::STDIN_FILENO);
        quit(&on_hangup);
    })?;
    Ok(())
}

/// Asks the loop to quit. If the loop is stuck writing to a terminal that takes no more output, this ends the process.
fn quit(inbox: &Inbox) -> ! {
    inbox.send(Message::Quit);
    thread::sleep(PATIENCE_WITH_LOOP);
    super::exit(0, || ())
}

/// A shell ends a stopped job by sending SIGTERM and SIGCONT, which can be heard in either order. SIGCONT has
/// to be passed on last, since taking the terminal from the background would stop the process again.
fn next_signals(signals: &mut Signals) -> Vec<c_int> {
    let mut heard: Vec<c_int> = signals.wait().collect();
    if heard.contains(&SIGCONT) && !is_in_foreground() {
        thread::sleep(WAIT_FOR_OTHER_SIGNALS);
        heard.extend(signals.pending());
        heard.sort_by_key(|&signal| signal == SIGCONT);
    }
    heard
}

/// Also true where there is no job control.
fn is_in_foreground() -> bool {
    // SAFETY: both calls only ask.
    unsafe { [libc::getpgrp(), -1].contains(&libc::tcgetpgrp(libc::STDIN_FILENO)) }
}

/// Stops the whole job, as the terminal would have: the shell may be waiting for a wrapper script.
/// It takes SIGTSTP itself, which unlike SIGSTOP does nothing where no shell could resume us.
/// Returns whether the terminal is ours again afterwards.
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
