//! The playground's shell: a link goes into WebAssembly, and its answer comes out as JSON.

mod lessons;
mod example;

use std::sync::Mutex;

use serde_json::{Value, json};

use crate::Error;
use crate::target::{Platform, Target, Version};
use crate::view::{Format, View};
use example::Question;

/// The request, and then its reply. The script writes and reads it through the module's memory.
static LETTER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[allow(unsafe_code, reason = "an export needs a fixed name")]
mod exports {
    use super::{LETTER, reply};

    /// Where the letter lies, once it has this many bytes.
    #[unsafe(no_mangle)]
    extern "C" fn letter(size: usize) -> *mut u8 {
        let mut letter = LETTER.lock().expect("there is one thread");
        letter.resize(size, 0);
        letter.as_mut_ptr()
    }

    /// Replaces the letter by its reply, and returns the size of that.
    #[unsafe(no_mangle)]
    extern "C" fn answer() -> usize {
        let mut letter = LETTER.lock().expect("there is one thread");
        *letter = reply(&String::from_utf8_lossy(&letter)).to_string().into_bytes();
        letter.len()
    }
}

/// A request is what is wanted, `#`, and a link's query.
fn reply(request: &str) -> Value {
    let (wanted, link) = request.split_once('#').unwrap_or((request, ""));
    let (question, damage) = Question::read(link);
    let answer = |view| match question.answer(view) {
        Ok(answer) => (Some(answer), None),
        Err(error) => (None, Some(error)),
    };
    let (answer, error) = match wanted {
        "choices" => return choices(),
        _ if !question.is_asked() => (None, None),
        "json" => answer(question.view(Format::Json)),
        "slide" => answer(View {
            is_brief: true,
            shows_maps: false,
            is_embedded: false,
            ..question.view(Format::Svg)
        }),
        _ => answer(question.view(Format::Html)),
    };
    json!({
        "answer": answer,
        "error": damage.or(error).as_ref().map(Error::to_string),
        "lesson": question.lesson.map(|it| lessons::show(it, &question)).unwrap_or_default(),
        "command": question.command(),
    })
}

/// What the page's lists offer, each after its default.
fn choices() -> Value {
    let usual = Target::default();
    json!({
        "python": [usual.version().to_string(), Version::all().iter().map(Version::to_string).collect::<Vec<_>>()],
        "platform": [usual.platform().to_string(), Platform::all().iter().map(Platform::to_string).collect::<Vec<_>>()],
    })
}
