//! Extracts code from pasted text, which may be indented or may include prompts and output.

mod notebook;

use std::ops::Range;

use super::limits::on_a_large_stack;

/// The structure of a pasted session: its prompts and their output.
#[derive(Clone, Debug)]
pub struct Session {
    pub prompt: Prompt,
    pub inputs: Vec<Input>,
    /// The line of the first input that follows an `exit()`, and so is not run.
    pub unrun_from: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    /// `>>>`.
    Python,
    /// `In [1]:`.
    IPython,
}

/// What was typed after one prompt.
#[derive(Clone, Debug)]
pub struct Input {
    /// The number of its first line, counted from 1.
    pub line: usize,
    /// The pasted output, without blank lines. It is empty from the first use of `input()` on.
    pub output: Vec<String>,
}

/// Drops the indent that all lines share.
pub fn dedent(text: &str) -> String {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if first.starts_with([' ', '\t']) { textwrap::dedent(text) } else { text.into() }
}

/// Extracts a session's code, and keeps its line numbers. Returns `None` if `text` has no prompt.
pub fn read_session(text: &str) -> Option<(String, Session)> {
    let text = dedent(text);
    let prompt = find_prompt(&text)?;
    let lines: Vec<&str> = text.lines().collect();
    let mut parts = lines.chunk_by(|_, next| prompt.strip_primary(next).is_none());
    let mut session = Session { prompt, inputs: Vec::new(), unrun_from: None };
    let mut code: Vec<&str> = Vec::new();
    // A terminal mixes the reply to `input()` with the output, and later output depends on it.
    let mut reads_input = false;
    while let Some(part) = parts.next() {
        let line = code.len() + 1;
        let typed = prompt.typed(part);
        if typed.is_empty() {
            // A line before the first prompt is either the interpreter's banner or code.
            code.extend(part.iter().map(|line| if is_banner(line) { "" } else { line }));
            session.inputs.push(Input { line, output: Vec::new() });
        } else if ends_the_session(typed[0]) {
            session.unrun_from = parts.next().map(|_| line + part.len());
            break;
        } else {
            reads_input |= typed.iter().any(|line| line.contains("input("));
            let output = if reads_input { Vec::new() } else { output(&part[typed.len()..]) };
            session.inputs.push(Input { line, output });
            code.extend(typed);
            code.resize(line - 1 + part.len(), "");
        }
    }
    Some((code.join("\n"), session))
}

/// What was printed under an input. IPython may spread a long value over several lines.
fn output(lines: &[&str]) -> Vec<String> {
    let value_start = lines.iter().position(|line| after_numbered(line, "Out").is_some());
    let (printed, value) = lines.split_at(value_start.unwrap_or(lines.len()));
    let value = value.iter().map(|line| after_numbered(line, "Out").unwrap_or(line).trim());
    let value: Vec<&str> = value.take_while(|line| !line.starts_with('#')).collect();
    let printed = printed.iter().filter(|line| !line.contains("= RESTART"));
    let mut output: Vec<String> = printed.map(|line| line.trim_end().into()).collect();
    output.push(value.join(" ").trim().into());
    output.retain(|line| !line.is_empty());
    output
}

fn ends_the_session(typed: &str) -> bool {
    matches!(typed.trim(), "exit()" | "quit()" | "exit(0)" | "sys.exit()")
}

impl Session {
    /// The line numbers of each input, up to the start of the next input.
    pub fn lines_of_inputs(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.inputs.iter().skip(1).map(|next| next.line).chain([usize::MAX]);
        self.inputs.iter().zip(ends).map(|(input, end)| input.line..end)
    }
}

/// A prompt inside a docstring belongs to a script. Anywhere else, `>>>` is not valid Python.
fn find_prompt(text: &str) -> Option<Prompt> {
    let mut quotes = 0;
    for line in text.lines() {
        let prompts = [Prompt::Python, Prompt::IPython];
        if quotes % 2 == 0
            && let Some(prompt) = prompts.into_iter().find(|it| it.strip_primary(line).is_some())
        {
            return Some(prompt);
        }
        quotes += line.matches("\"\"\"").count() + line.matches("'''").count();
    }
    None
}

impl Prompt {
    /// The code at the start of `lines`, which run from one prompt to the next.
    fn typed<'a>(self, lines: &[&'a str]) -> Vec<&'a str> {
        let Some(first) = self.strip_primary(lines[0]) else { return Vec::new() };
        let rest = &lines[1..];
        let mut continuation: Vec<&str> =
            rest.iter().map_while(|it| self.strip_continuation(it)).collect();
        if continuation.is_empty() {
            let count = match self {
                Prompt::IPython if first.trim().is_empty() => {
                    on_a_large_stack(|| notebook::lines_of_code(rest))
                }
                _ => lines_of_block(first, rest),
            };
            continuation.extend(&rest[..count]);
        }
        [vec![first], continuation].concat()
    }

    fn strip_primary(self, line: &str) -> Option<&str> {
        match self {
            Prompt::Python => line.trim_start().strip_prefix(">>>").map(after_space),
            Prompt::IPython => after_numbered(line, "In"),
        }
    }

    fn strip_continuation(self, line: &str) -> Option<&str> {
        let line = line.trim_start();
        match self {
            Prompt::Python => line.strip_prefix("...").map(after_space),
            Prompt::IPython => {
                let rest = line.strip_prefix("...")?.trim_start_matches('.');
                rest.strip_prefix(':').map(after_space)
            }
        }
    }
}

/// IDLE shows no prompt before the continuation lines of a block, which ends at a blank line.
fn lines_of_block(first: &str, rest: &[&str]) -> usize {
    let is_in_block = |line: &&&str| {
        let is_clause =
            ["else", "elif ", "except", "finally"].iter().any(|it| line.starts_with(it));
        !line.trim().is_empty() && (line.starts_with(char::is_whitespace) || is_clause)
    };
    let opens_a_block = first.split(" #").next().is_some_and(|it| it.trim_end().ends_with(':'));
    let lines = rest.iter().take_while(is_in_block).take_while(|line| !starts_traceback(line));
    if opens_a_block { lines.count() } else { 0 }
}

/// Returns the text after `In [12]:` or `Out[12]:`.
fn after_numbered<'a>(line: &'a str, prefix: &str) -> Option<&'a str> {
    let numbered = line.trim_start().strip_prefix(prefix)?.trim_start();
    let (number, rest) = numbered.strip_prefix('[')?.split_once("]:")?;
    number.chars().all(|c| c.is_ascii_digit() || c.is_whitespace()).then(|| after_space(rest))
}

fn after_space(text: &str) -> &str {
    text.strip_prefix([' ', '\u{a0}']).unwrap_or(text)
}

/// Whether this is the command that started the interpreter, or a line of its banner.
fn is_banner(line: &str) -> bool {
    let prefixes = [
        "Python 2", "Python 3", "IPython ", "[GCC", "[Clang", "Type \"", "Type '", "Tip: ",
        "Enter \"",
    ];
    let command = line.rsplit_once(['$', '%', '>']).map(|(_, command)| command.trim_start());
    prefixes.iter().any(|prefix| line.starts_with(prefix))
        || line.contains("= RESTART")
        || command.is_some_and(|it| it.starts_with("py") || it.starts_with("ipython"))
}

impl Input {
    /// The printed lines, without comments, warnings and any traceback.
    pub fn printed(&self) -> impl Iterator<Item = &String> {
        let before_traceback = self.output.iter().take_while(|line| !starts_traceback(line));
        before_traceback.filter(|line| !line.starts_with('#') && !line.contains("Warning: "))
    }

    /// The last line of its traceback, such as `IndexError: string index out of range`.
    pub fn exception(&self) -> Option<&String> {
        self.output.iter().rfind(|line| is_exception(line))
    }
}

fn starts_traceback(line: &str) -> bool {
    let prefixes = ["Traceback (", "File \"<", "Cell In[", "--------------------"];
    prefixes.iter().any(|prefix| line.trim_start().starts_with(prefix)) || is_exception(line)
}

fn is_exception(line: &str) -> bool {
    let class = line.split(':').next().unwrap_or_default();
    class.ends_with("Error")
        && class.len() > "Error".len()
        && class.bytes().all(|byte| byte.is_ascii_alphabetic())
}
