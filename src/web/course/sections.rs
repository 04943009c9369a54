//! Splits Markdown at its headings, and finds the Python code under each.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use super::Prose;

/// A heading of the first three levels, and all that follows it up to the next.
pub struct Section {
    /// `None` for the text above the first heading.
    pub level: Option<HeadingLevel>,
    pub heading: Prose,
    pub body: Prose,
    /// The first block of Python in the body.
    pub code: Option<CodeBlock>,
}

pub struct CodeBlock {
    /// The line of the opening fence.
    pub line: usize,
    /// What follows the word `python` on that line.
    pub settings: String,
    pub text: String,
    pub is_closed: bool,
    /// The rest of the section's body.
    pub before: Prose,
    pub after: Prose,
}

/// A top-level block of Markdown, such as a paragraph or a list.
struct Block<'a> {
    tag: Tag<'a>,
    range: Range<usize>,
    /// The range of its contents, without its own markup.
    inside: Option<Range<usize>>,
}

pub fn sections(text: &str) -> Vec<Section> {
    let line_starts = text.match_indices('\n').map(|(newline, _)| newline + 1);
    let file = File { text, line_starts: line_starts.collect() };
    let blocks = blocks(text);
    let groups: Vec<&[Block]> = blocks.chunk_by(|_, next| next.level().is_none()).collect();

    let mut sections = Vec::new();
    for (position, group) in groups.iter().enumerate() {
        let first = &group[0];
        let end = groups.get(position + 1).map_or(text.len(), |next| next[0].range.start);
        let (heading, body) = match first.level() {
            Some(_) => (file.prose(first.inside()), first.range.end..end),
            None => (Prose::default(), 0..end),
        };
        let code = group.iter().find_map(|block| file.code_block(block, &body));
        sections.push(Section { level: first.level(), heading, body: file.prose(body), code });
    }
    sections
}

/// What follows the language on an opening fence, if that language is Python.
pub fn python_settings(info: &str) -> Option<&str> {
    let (language, settings) = info.split_once(char::is_whitespace).unwrap_or((info, ""));
    let is_python = ["python", "python3", "py"].contains(&language.to_lowercase().as_str());
    is_python.then(|| settings.trim())
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut depth = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        if let Event::End(_) = event {
            depth -= 1;
            continue;
        }
        if depth > 0
            && let Some(block) = blocks.last_mut()
        {
            let so_far = block.inside.clone().unwrap_or(range.clone());
            block.inside = Some(so_far.start..so_far.end.max(range.end));
        }
        if let Event::Start(tag) = event {
            if depth == 0 {
                blocks.push(Block { tag, range, inside: None });
            }
            depth += 1;
        }
    }
    blocks
}

impl Block<'_> {
    /// The heading's level, if this block starts a section.
    fn level(&self) -> Option<HeadingLevel> {
        match self.tag {
            Tag::Heading { level, .. } if level <= HeadingLevel::H3 => Some(level),
            _ => None,
        }
    }

    fn inside(&self) -> Range<usize> {
        self.inside.clone().unwrap_or(self.range.start..self.range.start)
    }
}

struct File<'a> {
    text: &'a str,
    /// The byte offset of every line except the first.
    line_starts: Vec<usize>,
}

impl File<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + self.line_starts.partition_point(|start| *start <= offset)
    }

    fn prose(&self, range: Range<usize>) -> Prose {
        let text = self.text[range.clone()].trim_start_matches('\n');
        Prose::new(text.trim_end(), self.line(range.end - text.len()))
    }

    fn code_block(&self, block: &Block, body: &Range<usize>) -> Option<CodeBlock> {
        let Tag::CodeBlock(CodeBlockKind::Fenced(info)) = &block.tag else { return None };
        let settings = python_settings(info)?;
        let text = &self.text[block.inside()];
        Some(CodeBlock {
            line: self.line(block.range.start),
            settings: settings.into(),
            text: text.into(),
            is_closed: is_closed(&self.text[block.range.clone()]),
            before: self.prose(body.start..block.range.start),
            after: self.prose(block.range.end..body.end),
        })
    }
}

/// Without its own closing fence, a block includes the opening fence of the next block.
pub fn is_closed(block: &str) -> bool {
    let block = block.trim_start();
    let fence = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
    let is_prefix = |c: char| c.is_whitespace() || c == '>';
    block.lines().filter(|line| line.trim_start_matches(is_prefix).starts_with(fence)).count() == 2
}
