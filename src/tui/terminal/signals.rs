//! What Unix tells a program about its terminal.

use std::sync::mpsc::Sender;
use std::{io, thread};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Signal, kill_current_process_group};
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
    let stdin = io::stdin();
    let mut watched = [PollFd::new(&stdin, PollFlags::empty())];
    while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
    watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
}

/// Stops the whole job, as the terminal would have: the shell may be waiting for a wrapper script.
/// SIGTSTP is caught, so SIGTTIN stands in. Unlike SIGSTOP, it does nothing if no shell could resume us.
pub fn stop() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::TTIN)?)
}
