//! Notes for standard error, about commands that are valid but probably not what the user meant.

use std::ffi::{OsStr, OsString};

use clap::ColorChoice;

use super::args::{Args, FormatName};
use crate::text::quote;

pub fn hints(args: &Args) -> Vec<String> {
    let is_python = |argument: &&OsString| {
        let name = std::path::Path::new(argument).file_name().and_then(OsStr::to_str);
        name.is_some_and(|name| name.starts_with("python") || name.starts_with("pypy"))
    };
    let mut hints = Vec::new();
    if let (Some(None), Some(argument)) = (&args.live, args.text.iter().find(is_python)) {
        let argument = quote(&argument.to_string_lossy());
        hints.push(format!(
            "{argument} is inspected as a string. To name the interpreter, write --live={argument}, with the ="
        ));
    }
    if args.color == ColorChoice::Always
        && (args.json || args.format.is_some_and(|format| format != FormatName::Table))
    {
        hints.push("--color applies only to --format table".into());
    }
    if args.summary && args.text.is_empty() && !args.lines {
        hints.push(
            "the whole input is one string. Add --lines to read each line as a string".into(),
        );
    }
    if !args.decode {
        let mut texts = args.text.iter().filter_map(|argument| argument.to_str());
        hints.extend(
            texts.find_map(|text| python_syntax_hint(text, args.escapes)).map(String::from),
        );
    }
    hints
}

/// A note if the text looks like Python syntax, since its quotes and backslashes are taken
/// literally.
fn python_syntax_hint(text: &str, has_escapes: bool) -> Option<&'static str> {
    let body = text.trim_start_matches(['b', 'f', 'r', 'u']);
    let is_quoted = ['\'', '"']
        .into_iter()
        .any(|quote| body.strip_prefix(quote).is_some_and(|rest| rest.contains(quote)));
    let has_escape = ["\\x", "\\u", "\\U0", "\\N{", "\\n", "\\t", "\\0"]
        .iter()
        .any(|escape| text.contains(escape));
    if is_quoted {
        Some("the quotes are part of this string. To run it as Python, use -c")
    } else {
        (has_escape && !has_escapes)
            .then_some("the backslash is part of this string. To read it as an escape, use -e")
    }
}
