//! What a run prints, line by line.

use super::halt::Result;
use super::library::bytes;
use super::value::{Part, Value};
use super::vm::Vm;
use crate::cpython::memory::Address;
use crate::cpython::{Codec, Handler};
use crate::text::{Span, code_points, utf8_size};

#[derive(Default)]
pub struct Output {
    pub lines: Vec<OutputLine>,
    /// The top-level statement that is running.
    pub statement: Span,
    /// The value of the last bare expression that was shown. At the prompt, it is `_`.
    pub last_echo: Option<Value>,
    /// The index of the printed line that has no line break yet.
    open: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct OutputLine {
    pub parts: Vec<Part>,
    /// It is the value of a bare expression outside the prompt, where Python would print nothing.
    pub is_value: bool,
    /// The top-level statement that started this line.
    pub statement: Span,
}

impl OutputLine {
    pub fn of_text(text: &str) -> OutputLine {
        OutputLine { parts: vec![Part::Known(code_points(text))], ..OutputLine::default() }
    }

    /// Returns `None` if some part is unknown.
    pub fn text(&self) -> Option<String> {
        let mut text = String::new();
        for part in &self.parts {
            let Part::Known(points) = part else { return None };
            text.extend(points.iter().filter_map(|point| char::from_u32(*point)));
        }
        Some(text)
    }

    /// Whether a real run could have printed `text` for this line.
    pub fn could_be(&self, text: &str) -> bool {
        let text = code_points(text);
        let mut rest = &text[..];
        let mut may_skip = false;
        for (position, part) in self.parts.iter().enumerate() {
            let Part::Known(known) = part else {
                may_skip = true;
                continue;
            };
            if may_skip && position + 1 == self.parts.len() {
                return rest.ends_with(known);
            }
            let max_skipped = if may_skip { rest.len() } else { 0 };
            let Some(at) = (0..=max_skipped).find(|at| rest[*at..].starts_with(known)) else {
                return false;
            };
            (rest, may_skip) = (&rest[at + known.len()..], false);
        }
        may_skip || rest.is_empty()
    }
}

/// A position in the output.
#[derive(Clone, Copy, Debug, Default)]
pub struct OutputMark {
    pub lines: usize,
    /// The index of the line that has no line break yet, its number of parts, and the length of its
    /// last part.
    open: Option<(usize, usize, usize)>,
}

impl OutputMark {
    /// Truncates the complete output to this position.
    pub fn cut(self, lines: &[OutputLine]) -> Vec<OutputLine> {
        let mut lines = lines[..self.lines.min(lines.len())].to_vec();
        if let Some((index, parts, characters)) = self.open
            && let Some(line) = lines.get_mut(index)
        {
            line.parts.truncate(parts);
            if let Some(Part::Known(text)) = line.parts.last_mut() {
                text.truncate(characters);
            }
        }
        lines
    }
}

impl Output {
    pub fn mark(&self) -> OutputMark {
        let open = self.open.map(|index| match &self.lines[index].parts[..] {
            parts @ [.., Part::Known(text)] => (index, parts.len(), text.len()),
            parts => (index, parts.len(), 0),
        });
        OutputMark { lines: self.lines.len(), open }
    }

    fn open_line(&mut self) -> &mut Vec<Part> {
        let index = *self.open.get_or_insert(self.lines.len());
        if index == self.lines.len() {
            self.lines.push(OutputLine { statement: self.statement, ..OutputLine::default() });
        }
        &mut self.lines[index].parts
    }

    fn write_known(&mut self, text: &[u32]) {
        for piece in text.split_inclusive(|point| *point == u32::from('\n')) {
            let without_newline = piece.strip_suffix(&['\n'.into()]);
            let parts = self.open_line();
            match parts.last_mut() {
                Some(Part::Known(last)) => last.extend(without_newline.unwrap_or(piece)),
                _ => parts.push(Part::Known(without_newline.unwrap_or(piece).into())),
            }
            if without_newline.is_some() {
                self.open = None;
            }
        }
    }
}

/// `sys.stdout.write`, with UTF-8 as the encoding.
pub fn write(vm: &mut Vm, parts: &[Part]) -> Result<()> {
    /// What a placeholder counts as against the limit, in bytes.
    const PLACEHOLDER_SIZE: usize = 8;
    vm.timeit.note_change(Address::default());
    for part in parts {
        match part {
            Part::Known(text) => {
                let size = utf8_size(text.iter().copied());
                if size.is_none() {
                    bytes::encode_text(vm, text, Codec::Utf8, Handler::Strict)?;
                }
                vm.limits.print(size.unwrap_or(0), vm.output.lines.len())?;
                vm.output.write_known(text);
            }
            Part::Unknown(placeholder) => {
                vm.limits.print(PLACEHOLDER_SIZE + placeholder.length(), vm.output.lines.len())?;
                vm.output.open_line().push(part.clone());
            }
        }
    }
    Ok(())
}

/// Shows a value that Python would not print, on a line of its own.
pub fn write_value(vm: &mut Vm, parts: &[Part]) -> Result<()> {
    let open = vm.output.open.take();
    let line = vm.output.lines.len();
    write(vm, parts)?;
    vm.output.lines[line].is_value = true;
    vm.output.open = open;
    Ok(())
}

pub fn write_text(vm: &mut Vm, text: &str) -> Result<()> {
    write(vm, &[Part::Known(code_points(text))])
}
