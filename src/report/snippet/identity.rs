//! Why an `is` came out as it did. A reason names all that the answer depends on, and nothing else.

use super::{code, code_on_line};
use crate::snippet::trace::Cause;
use crate::snippet::{Mode, Run};

pub const NO_PROMISE: &str =
    "Python promises only that assignment shares an object. To compare texts, use ==.";

/// One sentence, which starts with a small letter.
pub fn causes(run: &Run, causes: &[Cause]) -> String {
    if let [Cause::MadeAtRuntime(one), Cause::MadeAtRuntime(other)] = *causes {
        let (one, other) = (code_on_line(run, one), code_on_line(run, other));
        return format!(
            "{one} and {other} each build a new object at run time, without looking for an equal one."
        );
    }
    let clauses: Vec<_> = causes.iter().map(|it| cause(run, *it)).collect();
    clauses.join("; and ") + "."
}

fn cause(run: &Run, cause: Cause) -> String {
    let interns_all = run.target.rules.interns_every_literal_of_a_snippet();
    let on_line = |span| code_on_line(run, span);
    let unit = unit(run);
    match cause {
        Cause::Singleton { is_bytes: false } => {
            "CPython keeps one ready-made object for '' and for each character below U+0100, and both are that one".into()
        }
        Cause::Singleton { is_bytes: true } => {
            "CPython keeps one ready-made object for b'' and for each single byte, and both are that one".into()
        }
        Cause::OneEvaluation(span) => {
            format!("both are the object from {}, since assigning, passing and storing it never copy it", on_line(span))
        }
        Cause::Merged { folded, is_interned_too } => {
            let merged = match folded {
                Some(span) => format!("the compiler works out {} beforehand, and lets equal constants in one {unit} share one object", code(run, span)),
                None => format!("the compiler lets equal literals in one {unit} share one object"),
            };
            match (is_interned_too, interns_all) {
                (false, _) => merged,
                (true, true) => merged + ", and this build also interns every literal",
                (true, false) => merged + ", and it also interns a text of only ASCII letters, digits and _",
            }
        }
        Cause::Folded(span) => format!("the compiler works out {} beforehand, and treats it as a literal", code(run, span)),
        Cause::InternedLiteral if interns_all => "this build interns every literal, which keeps one object for each text".into(),
        Cause::InternedLiteral => {
            "a literal of only ASCII letters, digits and _ is interned, which keeps one object for each text".into()
        }
        Cause::InternKept(span) => format!("{} makes its argument the interned object for this text, and gives it back", on_line(span)),
        Cause::InternFound(span) => format!("{} gives the object that was already interned for this text", on_line(span)),
        Cause::GaveBack(span) => format!("{} has nothing to change, so it gives back the same object, which is safe because it never changes", on_line(span)),
        Cause::ResizedInPlace => "the string grew within the block that it had".into(),
        Cause::KeptByInterpreter => "CPython keeps one string for the text of True, and one for False".into(),
        Cause::OneContainer => "both lead to one container, since assigning and passing it never copy it".into(),
        Cause::OtherText => "their contents differ, so they can't be one object".into(),
        Cause::CompiledApart if matches!(run.snippet.mode, Mode::Repl | Mode::Cell) => {
            format!("each {unit} is compiled by itself, and this literal is not interned, because it is not a str of only ASCII letters, digits and _")
        }
        Cause::CompiledApart => "they are constants that were compiled apart".into(),
        Cause::MadeAtRuntime(span) => format!("{} builds a new object at run time, without looking for an equal one", on_line(span)),
        Cause::MadeEachTime(span) => format!("{} builds a new object each time, without looking for an equal one", on_line(span)),
        Cause::LiteralNotInterned(span) => format!("the literal {} was never interned, so sys.intern gave another object", on_line(span)),
        Cause::Relocated => "+ put the result in another block, while the old one was still in use".into(),
        Cause::TwoContainers => "they are two containers, whatever they hold".into(),
        Cause::BothAlive => "two objects that are alive at the same time never share an address".into(),
        Cause::MayBeInterned => "it depends on whether the interpreter interned this text for its own use before".into(),
        Cause::MayBeReused => "an address is free again once its object is gone or moved, and may be used again".into(),
    }
}

/// What is compiled at once.
fn unit(run: &Run) -> &'static str {
    match run.snippet.mode {
        Mode::Script => "file",
        Mode::Function => "function",
        _ if run.snippet.is_in_ipython() => "statement in IPython",
        _ if run.target.rules.prompt_compiles_statements_apart => "statement at the prompt",
        _ => "line at the prompt",
    }
}
