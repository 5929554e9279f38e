//! What Unix tells a program about its terminal.

use std::sync::mpsc::Sender;
use std::{io, mem, ptr, thread};

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;

use super::Message;

pub fn listen(messages: &Sender<Message>) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGCONT])?;
    let (on_signal, on_hangup) = (messages.clone(), messages.clone());
    thread::Builder::new().name("signals".into()).spawn(move || {
        signals.forever().try_for_each(|signal| {
            on_signal.send(match signal {
                SIGTSTP => Message::Suspend,
                SIGCONT => Message::Continued,
                _ => Message::Quit,
            })
        })
    })?;
    thread::Builder::new()
        .name("hangup".into())
        .spawn(move || hangs_up().then(|| on_hangup.send(Message::Quit)))?;
    Ok(())
}

/// Waits for the terminal to go away. SIGHUP does not always come, and crossterm would spin.
fn hangs_up() -> bool {
    let mut stdin = libc::pollfd { fd: libc::STDIN_FILENO, events: 0, revents: 0 };
    // SAFETY: the pointer is to one `pollfd`, which outlives the call.
    while unsafe { libc::poll(&mut stdin, 1, -1) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    stdin.revents & (libc::POLLHUP | libc::POLLERR) != 0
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
        [libc::getpgrp(), -1].contains(&libc::tcgetpgrp(libc::STDIN_FILENO))
    }
}
