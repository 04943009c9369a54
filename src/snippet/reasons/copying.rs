//! Why a `+` copies, as a clause that follows "because".

use crate::cpython::ResizeBlocker;
use crate::snippet::interpreter::event::NoResize;
use crate::text::glyph;

pub fn why_copied(blocker: ResizeBlocker, no_resize: Option<NoResize>) -> String {
    let Some(no_resize) = no_resize else { return describe(blocker) };
    match no_resize {
        NoResize::PlainAdd => "on this release only s += t and s = s + t try to resize",
        NoResize::Prepend => "only the left side of + can grow, and here the string is on the right",
        NoResize::ContainerItem => "the container's slot still refers to the string while + runs",
        NoResize::Bytes => "+ never resizes a bytes object",
        NoResize::NotLocal => "on this release += tries to resize only a local variable, inside a function",
        NoResize::DeclaredGlobal => "+= never resizes a variable that is declared global",
        NoResize::Captured => "an inner function, a comprehension or a generator uses this variable too",
        NoResize::FusedStore => "on this release += cannot resize when the next statement on its line starts with a local variable",
        NoResize::NotSpecialised { ticks } => {
            return format!("on this release += resizes only after its function has had {ticks} calls or iterations of a for loop, and a while loop's test counts as neither");
        }
        NoResize::FirstExecution => "CPython starts to resize for += only after this line has run once",
        NoResize::NeverOnThisBuild => "this build never resizes for +",
    }
    .into()
}

fn describe(blocker: ResizeBlocker) -> String {
    match blocker {
        ResizeBlocker::Subclass => "+ returns a plain str, even for a subclass".into(),
        ResizeBlocker::Wider { point, from, to } => {
            format!("{} widens every character from {from} to {to} bytes", glyph(point))
        }
        ResizeBlocker::NotAscii { point } => {
            format!("{} is not ASCII, so the result needs a larger header", glyph(point))
        }
        ResizeBlocker::Singleton => "a singleton is shared".into(),
        ResizeBlocker::Interned => "an interned string is shared".into(),
        ResizeBlocker::Shared => {
            "something else refers to the string: a name, a slot, or the code that contains it as a literal"
                .into()
        }
        ResizeBlocker::Hashed => "its hash is cached, and would be wrong afterwards".into(),
        ResizeBlocker::NotAttempted => {
            "here the bytecode calls PyUnicode_Concat, and not PyUnicode_Append".into()
        }
    }
}
