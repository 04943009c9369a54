//! The playground's shell: a link goes into WebAssembly, and its answer comes out as JSON.

mod lessons;
mod question;

use std::sync::Mutex;

use serde_json::{Value, json};

use crate::Error;
use crate::target::{Platform, Target, Version};
use crate::view::{Format, View};
use question::Question;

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
    let reply = match request.split_once('#').unwrap_or((request, "")) {
        ("choices", _) => Ok(choices()),
        (wanted, link) => Question::read(link).and_then(|question| ask(wanted, &question)),
    };
    reply.unwrap_or_else(|error| json!({"error": error.to_string()}))
}

fn ask(wanted: &str, question: &Question) -> Result<Value, Error> {
    let saved = |view| Ok(json!({"file": question.answer(view)?}));
    match wanted {
        "json" => saved(question.view(Format::Json)),
        "slide" => saved(View {
            is_brief: true,
            shows_maps: false,
            is_embedded: false,
            ..question.view(Format::Svg)
        }),
        _ => {
            let lesson = question.lesson.map(|it| lessons::show(it, question));
            let answer = question.is_asked().then(|| question.answer(question.view(Format::Html)));
            Ok(
                json!({"lesson": lesson, "answer": answer.transpose()?, "command": question.command()}),
            )
        }
    }
}

/// What the page's lists offer, each after its default.
fn choices() -> Value {
    let usual = Target::default();
    json!({
        "python": [usual.version().to_string(), Version::all().iter().map(Version::to_string).collect::<Vec<_>>()],
        "platform": [usual.platform().to_string(), Platform::all().iter().map(Platform::to_string).collect::<Vec<_>>()],
    })
}
