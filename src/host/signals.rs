//! Cleanup for the Unix signals that terminate or suspend this command.
//!
//! A signal handler is shared by the whole process, so one thread serves all subscribers. It calls
//! them, and then performs the signal's default action. A signal that was ignored when the command
//! started, as `nohup` ignores `SIGHUP`, stays ignored.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::{emulate_default_handler, raise};

/// What a signal does to this command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The command is about to end, and no destructor will run.
    Terminate,
    /// The command is about to be suspended, as by Ctrl-Z.
    Suspend,
    /// The command runs again after `Suspend`.
    Resume,
}

/// Dropping this removes the callback.
#[must_use]
pub struct Subscription {
    id: u64,
}

struct Subscribers {
    has_thread: bool,
    next_id: u64,
    callbacks: BTreeMap<u64, Box<dyn FnMut(Event) + Send>>,
}

static SUBSCRIBERS: Mutex<Subscribers> =
    Mutex::new(Subscribers { has_thread: false, next_id: 0, callbacks: BTreeMap::new() });

/// Calls `callback` for each event. Like destructors, the newest callback runs first.
pub fn subscribe(callback: impl FnMut(Event) + Send + 'static) -> io::Result<Subscription> {
    let mut subscribers = lock_subscribers();
    if !subscribers.has_thread {
        let all = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP];
        let mut signals = Signals::new(all.into_iter().filter(|signal| !is_ignored(*signal)))?;
        thread::spawn(move || signals.forever().for_each(handle));
        subscribers.has_thread = true;
    }
    let id = subscribers.next_id;
    subscribers.next_id += 1;
    subscribers.callbacks.insert(id, Box::new(callback));
    Ok(Subscription { id })
}

impl Drop for Subscription {
    fn drop(&mut self) {
        lock_subscribers().callbacks.remove(&self.id);
    }
}

impl Subscribers {
    fn emit(&mut self, event: Event) {
        for callback in self.callbacks.values_mut().rev() {
            callback(event);
        }
    }
}

fn lock_subscribers() -> MutexGuard<'static, Subscribers> {
    SUBSCRIBERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn handle(signal: c_int) {
    let mut subscribers = lock_subscribers();
    if signal == SIGTSTP {
        subscribers.emit(Event::Suspend);
        suspend();
        subscribers.emit(Event::Resume);
    } else {
        subscribers.emit(Event::Terminate);
        emulate_default_handler(signal).ok();
    }
}

/// Performs the default action of `SIGTSTP`, and returns when the process runs again.
///
/// `emulate_default_handler` would raise `SIGSTOP`, which stops the process even if there is no
/// shell to resume it.
#[expect(unsafe_code, reason = "no safe API changes a signal's action temporarily")]
fn suspend() {
    let own = current_action(SIGTSTP);
    // SAFETY: the default action runs no code in this process.
    unsafe { libc::signal(SIGTSTP, libc::SIG_DFL) };
    raise(SIGTSTP).ok();
    // SAFETY: this restores the action that was installed before.
    unsafe { libc::sigaction(SIGTSTP, &own, ptr::null_mut()) };
}

fn is_ignored(signal: c_int) -> bool {
    current_action(signal).sa_sigaction == libc::SIG_IGN
}

#[expect(unsafe_code, reason = "no safe API reads a signal's action")]
fn current_action(signal: c_int) -> libc::sigaction {
    // SAFETY: zero is valid for each field, and with a null action the call changes nothing.
    unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}
