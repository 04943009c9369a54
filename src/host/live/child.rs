//! The interpreter as a child process, with a timeout on every reply.

use std::ffi::OsStr;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::system::ProcessHandle;
use crate::MAX_LENGTH;
use crate::text::{excerpt, printable};

const PROBE: &str = concat!(
    include_str!("../../python/pystr_inspect/_memory.py"),
    include_str!("strings.py"),
    include_str!("graphs.py"),
    include_str!("streams.py"),
    include_str!("hooks.py"),
    include_str!("prompt.py"),
    include_str!("snippets.py"),
    include_str!("probe.py")
);
pub const TIMEOUT: Duration = Duration::from_secs(20);
/// A timeout is measured by counting these intervals and not by the clock, so that it excludes the
/// time for which the command was suspended.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for a child that is expected to exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// The maximum size of a reply, which is more than the largest block needs in hex.
const MAX_REPLY_SIZE: u64 = 17 * MAX_LENGTH as u64;

/// Why the child gave no valid reply.
pub enum ChildError {
    /// The reply could not be parsed. The string is an excerpt from its start.
    InvalidReply(String),
    Timeout,
    /// The process has exited or has closed its output. `stderr` summarises its standard error.
    Exited {
        status: Option<process::ExitStatus>,
        stderr: String,
    },
}

impl fmt::Display for ChildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (status, stderr) = match self {
            ChildError::InvalidReply(start) => {
                return write!(f, "it answered {start}, which is not a valid reply");
            }
            ChildError::Timeout => {
                return write!(f, "it gave no answer in {} seconds", TIMEOUT.as_secs());
            }
            ChildError::Exited { status, stderr } => (status, stderr),
        };
        match (status, stderr.is_empty()) {
            (Some(status), true) if status.code().is_none() => write!(f, "it crashed ({status})"),
            // On an old release a fatal error aborts, after it has printed a message.
            (Some(status), false) if status.code().is_none() => {
                write!(f, "it crashed ({status}): {stderr}")
            }
            (_, false) => f.write_str(stderr),
            (Some(status), true) => write!(f, "it ended without an answer ({status})"),
            (None, true) => f.write_str("it closed its output without an answer"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Purpose {
    /// Building strings from recipes.
    Strings,
    /// Running a snippet. Only then can the child import installed packages and read the terminal.
    Code { stdin_is_terminal: bool },
}

/// Each pipe has a thread, so that a blocked read or write cannot delay the timeout. The thread
/// ends when its pipe closes.
pub struct Child {
    process: ProcessHandle,
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    stderr_summary: Receiver<String>,
}

impl Child {
    pub fn start(program: &OsStr, hash_seed: u32, purpose: Purpose) -> io::Result<Child> {
        // Python 2 can parse this line, though not the probe. The empty entry that it drops from
        // `sys.path` is the current folder; -I would drop it too, but would ignore the hash seed.
        // The probe has its own globals, so that a snippet can use `__main__`.
        let bootstrap = format!(
            "import sys; sys.path[:] = filter(None, sys.path); sys.version_info < (3, 3) and \
             sys.exit('it is Python %s, and this layout began with 3.3' % sys.version.split()[0]); \
             exec(sys.stdin.buffer.read({}), dict(__name__='probe'))",
            PROBE.len()
        );
        let mut command = Command::new(program);
        let shares_terminal = match purpose {
            Purpose::Strings => {
                command.arg("-S").env_remove("PYTHONPATH");
                false
            }
            Purpose::Code { stdin_is_terminal } => stdin_is_terminal,
        };
        command.args(["-B", "-c", &bootstrap]);
        command.env("PYTHONHASHSEED", hash_seed.to_string()).env("PYTHONSAFEPATH", "1");
        command.env_remove("PYTHONINSPECT").env_remove("PYTHONIOENCODING");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = ProcessHandle::spawn(&mut command, shares_terminal)?;
        let child = &mut process.child;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };

        let (requests, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            let mut all = std::iter::once(PROBE.to_string()).chain(to_write);
            all.try_for_each(|request| stdin.write_all(request.as_bytes()))
        });
        let (reply_sender, replies) = mpsc::sync_channel(0);
        thread::spawn(move || {
            lines(stdout, MAX_REPLY_SIZE).try_for_each(|line| reply_sender.send(line))
        });
        let (summary_sender, stderr_summary) = mpsc::channel();
        thread::spawn(move || summary_sender.send(summarise_stderr(stderr)));
        Ok(Child { process, requests: Some(requests), replies, stderr_summary })
    }

    pub fn send(&mut self, request: serde_json::Value) {
        // If the child has exited, the next `receive` reports the error.
        self.requests.as_ref().map(|requests| requests.send(format!("{request}\n")));
    }

    /// Waits for the next reply, for at most `TIMEOUT`.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<T, ChildError> {
        let mut waited = Duration::ZERO;
        loop {
            match self.receive_within(POLL_INTERVAL) {
                Err(ChildError::Timeout) if waited < TIMEOUT => waited += POLL_INTERVAL,
                result => return result,
            }
        }
    }

    pub fn receive_within<T: DeserializeOwned>(&mut self, time: Duration) -> Result<T, ChildError> {
        match self.replies.recv_timeout(time) {
            Ok(line) => serde_json::from_slice(&line).map_err(|_| {
                let start = line.trim_ascii().iter().map(|byte| u32::from(*byte));
                ChildError::InvalidReply(excerpt(start, 40))
            }),
            Err(RecvTimeoutError::Timeout) => Err(ChildError::Timeout),
            Err(RecvTimeoutError::Disconnected) => {
                let stderr = self.stderr_summary.recv_timeout(EXIT_TIMEOUT).unwrap_or_default();
                self.wait(EXIT_TIMEOUT);
                let status = self.process.child.try_wait().ok().flatten();
                Err(ChildError::Exited { status, stderr })
            }
        }
    }

    /// Closes the interpreter's input, which makes it exit. Returns whether it exited in `time`.
    pub fn exits_within(&mut self, time: Duration) -> bool {
        self.requests = None;
        self.wait(time)
    }

    /// Returns whether the child has ended.
    fn wait(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        loop {
            match self.process.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                Ok(None) => return false,
                // If SIGCHLD is ignored, the kernel discards the exit status and `waitpid` fails.
                Ok(Some(_)) | Err(_) => return true,
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.exits_within(EXIT_TIMEOUT);
        self.process.kill();
        self.process.child.wait().ok();
    }
}

/// Returns all of a short output. From a long one it takes the lines that contain "error:", or else
/// the first line.
fn summarise_stderr(stderr: impl Read) -> String {
    const MAX_LINES: usize = 4;
    let all = lines(stderr, 1000).map(|line| printable(String::from_utf8_lossy(&line).trim()));
    let mut first = Vec::new();
    let mut errors = Vec::new();
    for line in all.filter(|line| !line.is_empty()) {
        if errors.len() < MAX_LINES && line.to_ascii_lowercase().contains("error:") {
            errors.push(line.clone());
        }
        if first.len() <= MAX_LINES {
            first.push(line);
        }
    }
    if first.len() <= MAX_LINES {
        first.join(" ")
    } else if errors.is_empty() {
        first.swap_remove(0)
    } else {
        errors.join("; ")
    }
}

fn lines(pipe: impl Read, max_size: u64) -> impl Iterator<Item = Vec<u8>> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let size = reader.by_ref().take(max_size).read_until(b'\n', &mut line).ok()?;
        (size > 0).then_some(line)
    })
}
