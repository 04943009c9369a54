//! The platform-specific code that starts and stops a child process.

use serde::Serialize;

pub use imp::{ProcessHandle, share_streams};

/// The descriptors or handles through which a child uses this command's stdin and stderr.
#[derive(Serialize)]
pub struct InheritedStreams {
    /// The id of this process. On Windows the child needs it to duplicate the handles.
    process: u32,
    input: Option<usize>,
    errors: Option<usize>,
    #[cfg(unix)]
    #[serde(skip)]
    _open: [Option<std::os::fd::OwnedFd>; 2],
}

#[cfg(unix)]
mod imp {
    use std::io;
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Arc, Mutex};

    use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    use super::InheritedStreams;
    use crate::host::signals::{self, Event, Subscription};

    /// This is higher than the descriptors that a wrapper script or a starting interpreter would
    /// use.
    const MIN_DESCRIPTOR: i32 = 50;

    /// Duplicates the streams. Any child that starts before the result is dropped inherits them.
    pub fn share_streams() -> InheritedStreams {
        let open = [inheritable(io::stdin()), inheritable(io::stderr())];
        let [input, errors] = open.each_ref().map(|copy| Some(copy.as_ref()?.as_raw_fd() as usize));
        InheritedStreams { process: std::process::id(), input, errors, _open: open }
    }

    fn inheritable(stream: impl AsFd) -> Option<OwnedFd> {
        let copy = fcntl_dupfd_cloexec(stream, MIN_DESCRIPTOR).ok()?;
        fcntl_setfd(&copy, FdFlags::empty()).ok()?;
        Some(copy)
    }

    pub struct ProcessHandle {
        pub child: Child,
        has_own_group: bool,
        _subscription: Subscription,
    }

    impl ProcessHandle {
        /// Starts a child that is terminated, suspended and resumed together with this command.
        ///
        /// An interpreter is often started by a wrapper script, so it gets its own process group,
        /// and signals go to the whole group. The exception is a child that shares the terminal,
        /// because only the foreground process group may read from a terminal.
        pub fn spawn(command: &mut Command, shares_terminal: bool) -> io::Result<ProcessHandle> {
            let has_own_group = !shares_terminal;
            if has_own_group {
                command.process_group(0);
            }
            let shared_pid = Arc::new(Mutex::new(None));
            let subscription = signals::subscribe({
                let shared_pid = Arc::clone(&shared_pid);
                move |event| {
                    if let Some(pid) = *shared_pid.lock().expect("no holder panics") {
                        forward(event, pid, has_own_group);
                    }
                }
            })?;
            // A signal that arrives during the spawn waits for this lock, so it cannot miss the
            // child.
            let mut pid = shared_pid.lock().expect("no holder panics");
            let child = command.spawn()?;
            *pid = Some(Pid::from_child(&child));
            Ok(ProcessHandle { child, has_own_group, _subscription: subscription })
        }

        pub fn kill(&mut self) {
            // The group may have other members after the child has ended.
            if self.has_own_group || matches!(self.child.try_wait(), Ok(None)) {
                forward(Event::Terminate, Pid::from_child(&self.child), self.has_own_group);
            }
        }
    }

    fn forward(event: Event, pid: Pid, has_own_group: bool) {
        let signal = match event {
            Event::Terminate => Signal::KILL,
            Event::Suspend => Signal::STOP,
            Event::Resume => Signal::CONT,
        };
        if has_own_group {
            kill_process_group(pid, signal).ok();
        } else {
            kill_process(pid, signal).ok();
        }
    }
}

#[cfg(windows)]
mod imp {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use super::InheritedStreams;

    /// The child duplicates the handles from this process.
    pub fn share_streams() -> InheritedStreams {
        InheritedStreams {
            process: std::process::id(),
            input: Some(io::stdin().as_raw_handle() as usize),
            errors: Some(io::stderr().as_raw_handle() as usize),
        }
    }

    pub struct ProcessHandle {
        pub child: Child,
    }

    impl ProcessHandle {
        pub fn spawn(command: &mut Command, _shares_terminal: bool) -> io::Result<ProcessHandle> {
            Ok(ProcessHandle { child: command.spawn()? })
        }

        pub fn kill(&mut self) {
            self.child.kill().ok();
        }
    }
}
