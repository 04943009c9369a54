//! Code as people paste it: indented, or copied from a prompt together with what it printed.

/// What a pasted session has beside its code.
#[derive(Clone, Debug)]
pub struct Session {
    pub prompt: Prompt,
    pub inputs: Vec<Input>,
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
    /// Its first line, from 1.
    pub line: usize,
    /// What the paste shows under it, without blank lines.
    pub output: Vec<String>,
}

/// Drops the indent that all lines share.
pub fn without_margin(text: &str) -> String {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if first.starts_with([' ', '\t']) { textwrap::dedent(text) } else { text.into() }
}

/// The code of a session, on the lines where it stood. None if `text` is no session.
pub fn read_session(text: &str) -> Option<(String, Session)> {
    let text = without_margin(text);
    let prompt = find_prompt(&text)?;
    let (mut code, mut inputs) = (String::new(), Vec::<Input>::new());
    let mut is_typing = false;
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(typed) = prompt.after_first(line) {
            inputs.push(Input { line: number, output: Vec::new() });
            code += typed;
            is_typing = true;
        } else if is_typing && let Some(typed) = prompt.after_further(line) {
            code += typed;
        } else if let Some(input) = inputs.last_mut() {
            let output = after_numbered(line, "Out[").unwrap_or(line).trim_end();
            if !output.is_empty() {
                input.output.push(output.into());
            }
            is_typing = false;
        } else if !is_banner(line) {
            code += line;
        }
        code.push('\n');
    }
    Some((code, Session { prompt, inputs }))
}

/// A prompt inside a docstring belongs to a script. Anywhere else, `>>>` is no Python.
fn find_prompt(text: &str) -> Option<Prompt> {
    let mut quotes = 0;
    for line in text.lines() {
        let prompts = [Prompt::Python, Prompt::IPython];
        if quotes % 2 == 0
            && let Some(prompt) = prompts.into_iter().find(|it| it.after_first(line).is_some())
        {
            return Some(prompt);
        }
        quotes += line.matches("\"\"\"").count() + line.matches("'''").count();
    }
    None
}

impl Prompt {
    fn after_first(self, line: &str) -> Option<&str> {
        match self {
            Prompt::Python => line.trim_start().strip_prefix(">>>").map(after_space),
            Prompt::IPython => after_numbered(line, "In ["),
        }
    }

    fn after_further(self, line: &str) -> Option<&str> {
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

/// What follows `In [12]:` or `Out[12]:`.
fn after_numbered<'a>(line: &'a str, opening: &str) -> Option<&'a str> {
    let (number, rest) = line.trim_start().strip_prefix(opening)?.split_once("]:")?;
    number.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ').then(|| after_space(rest))
}

fn after_space(text: &str) -> &str {
    text.strip_prefix([' ', '\u{a0}']).unwrap_or(text)
}

/// The command that started the interpreter, and its greeting.
fn is_banner(line: &str) -> bool {
    let openings =
        ["Python 2", "Python 3", "IPython ", "[GCC", "[Clang", "Type \"", "Type '", "Tip: "];
    let command = line.rsplit_once(['$', '%', '>']).map(|(_, command)| command.trim_start());
    openings.iter().any(|opening| line.starts_with(opening))
        || command.is_some_and(|it| it.starts_with("py") || it.starts_with("ipython"))
}

impl Input {
    /// What it printed, without comments, warnings and any traceback.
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
    line.starts_with("Traceback (") || line.starts_with(&"-".repeat(20)) || is_exception(line)
}

fn is_exception(line: &str) -> bool {
    let class = line.split(':').next().unwrap_or_default();
    class.ends_with("Error")
        && class.len() > "Error".len()
        && class.bytes().all(|byte| byte.is_ascii_alphabetic())
}
