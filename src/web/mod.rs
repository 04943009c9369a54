//! The playground's shell: a request goes into WebAssembly, and its reply comes out, both as JSON.
//!
//! A `link` holds all that is on the screen: an `example` that the reader typed, and a place in a
//! `course`. `pages` makes the course's markup. The scripts only move text in and out.

mod command;
mod course;
mod digits;
mod example;
mod headline;
mod link;
mod next_step;
mod offers;
mod pages;
mod request;
mod suggestion;

use std::sync::Mutex;

/// The request, and then its reply. The script writes and reads it through the module's memory.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[allow(unsafe_code, reason = "an export needs a fixed name")]
mod exports {
    use super::{BUFFER, request};

    /// Where the buffer lies, once it has this many bytes.
    #[unsafe(no_mangle)]
    extern "C" fn buffer(size: usize) -> *mut u8 {
        let mut buffer = BUFFER.lock().expect("there is one thread");
        buffer.resize(size, 0);
        buffer.as_mut_ptr()
    }

    /// Replaces the request by its reply, and returns the size of that.
    #[unsafe(no_mangle)]
    extern "C" fn answer() -> usize {
        let mut buffer = BUFFER.lock().expect("there is one thread");
        *buffer = request::reply(&buffer);
        buffer.len()
    }
}
