//! What starting and stopping a child takes on each system.

use std::path::PathBuf;

use serde::Serialize;

pub use imp::{Process, lend_streams};

/// How a child reaches this command's standard input and standard error.
#[derive(Serialize)]
pub struct LentStreams {
    /// This process, whose handles they are on Windows.
    process: u32,
    input: Option<usize>,
    errors: Option<usize>,
    #[cfg(unix)]
    #[serde(skip)]
    _open: [Option<std::os::fd::OwnedFd>; 2],
}

/// What has to be known of a child to stop it cleanly.
#[derive(Default)]
#[cfg_attr(not(unix), expect(dead_code))]
pub struct Stopping {
    /// It may read from the terminal.
    pub shares_terminal: bool,
    /// To be removed if a signal ends this command.
    pub folder: Option<PathBuf>,
}

#[cfg(unix)]
mod imp {
    use std::io;
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::{LentStreams, Stopping};

    /// Above the numbers that a wrapper script or a starting interpreter would use.
    const FIRST_LENT: i32 = 50;

    /// Any child that starts while the result lives inherits them.
    pub fn lend_streams() -> LentStreams {
        let open = [inheritable(io::stdin()), inheritable(io::stderr())];
        let [input, errors] = open.each_ref().map(|copy| Some(copy.as_ref()?.as_raw_fd() as usize));
        LentStreams { process: std::process::id(), input, errors, _open: open }
    }

    fn inheritable(stream: impl AsFd) -> Option<OwnedFd> {
        let copy = fcntl_dupfd_cloexec(stream, FIRST_LENT).ok()?;
        fcntl_setfd(&copy, FdFlags::empty()).ok()?;
        Some(copy)
    }

    pub struct Process {
        pub child: Child,
        has_own_group: bool,
    }

    impl Process {
        /// An interpreter is often behind a wrapper script, so it gets a process group to be stopped
        /// with. But only the terminal's own group may read from it.
        pub fn spawn(command: &mut Command, stopping: Stopping) -> io::Result<Process> {
            let has_own_group = !stopping.shares_terminal;
            if has_own_group {
                command.process_group(0);
            }
            // A group of its own doesn't hear Ctrl-C, so that has to be passed on.
            let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
            let child = command.spawn()?;
            let pid = Pid::from_child(&child);
            std::thread::spawn(move || {
                let signal = signals.forever().next()?;
                if has_own_group {
                    kill_process_group(pid, Signal::KILL).ok();
                } else {
                    kill_process(pid, Signal::KILL).ok();
                }
                if let Some(folder) = stopping.folder {
                    std::fs::remove_dir_all(folder).ok();
                }
                signal_hook::low_level::emulate_default_handler(signal).ok()
            });
            Ok(Process { child, has_own_group })
        }

        pub fn kill(&mut self) {
            if self.has_own_group {
                kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
            } else {
                self.child.kill().ok();
            }
        }
    }
}

#[cfg(windows)]
mod imp {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use super::{LentStreams, Stopping};

    /// The child copies the handles out of this process.
    pub fn lend_streams() -> LentStreams {
        LentStreams {
            process: std::process::id(),
            input: Some(io::stdin().as_raw_handle() as usize),
            errors: Some(io::stderr().as_raw_handle() as usize),
        }
    }

    pub struct Process {
        pub child: Child,
    }

    impl Process {
        pub fn spawn(command: &mut Command, _: Stopping) -> io::Result<Process> {
            Ok(Process { child: command.spawn()? })
        }

        pub fn kill(&mut self) {
            self.child.kill().ok();
        }
    }
}
