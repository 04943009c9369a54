//! The playground's WebAssembly module. It takes a request and returns a reply, both as JSON.
//!
//! A `link` holds the whole state of the screen: an `example` that the user typed, and a place in a
//! `course`. `pages` generates the course's HTML. The scripts send requests and show the replies.

mod buffers;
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
mod slide;
mod suggestion;

use std::sync::Mutex;

/// The request, and then its reply. The script writes and reads it through the module's memory.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[allow(unsafe_code, reason = "an export needs a fixed name")]
mod exports {
    use super::{BUFFER, request};

    /// Resizes the buffer to `size` bytes, and returns its address.
    #[unsafe(no_mangle)]
    extern "C" fn buffer(size: usize) -> *mut u8 {
        let mut buffer = BUFFER.lock().expect("there is one thread");
        buffer.resize(size, 0);
        buffer.as_mut_ptr()
    }

    /// Replaces the request with its reply, and returns the reply's size.
    #[unsafe(no_mangle)]
    extern "C" fn answer() -> usize {
        let mut buffer = BUFFER.lock().expect("there is one thread");
        *buffer = request::reply(&buffer);
        buffer.len()
    }
}
