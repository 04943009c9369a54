//! Renders a course's text from Markdown to HTML. Any HTML in the source is escaped.

use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Diagnostic;
use super::comments::replace_comments;
use crate::Error;
use crate::cpython::targets::{Platform, Target, Version};
use crate::output::report::glossary::{TERMS, terms_in};
use crate::snippet::interpreter::Snippet;
use crate::text::printable;

/// Some Markdown, and the line of the file on which it starts.
#[derive(Clone, Debug, Default)]
pub struct Prose {
    pub markdown: String,
    pub line: usize,
}

impl Prose {
    pub fn new(markdown: &str, line: usize) -> Prose {
        Prose { markdown: markdown.into(), line }
    }

    /// Whether it has nothing but comments.
    pub fn is_empty(&self) -> bool {
        without_comments(&self.markdown).trim().is_empty()
    }
}

/// Renders the prose of one screen.
pub struct ProseRenderer {
    /// The release on which an expression such as `= sys.getsizeof('')` is evaluated.
    release: Version,
    /// Only the first mention of a term is underlined. `None` turns underlining off.
    marked_terms: Option<BTreeSet<usize>>,
    pub mistakes: Vec<Diagnostic>,
}

impl ProseRenderer {
    pub fn new(release: Version) -> ProseRenderer {
        ProseRenderer { release, marked_terms: None, mistakes: Vec::new() }
    }

    /// Creates a renderer that underlines glossary terms, so that the user can tap them.
    pub fn with_terms(release: Version) -> ProseRenderer {
        ProseRenderer { marked_terms: Some(BTreeSet::new()), ..ProseRenderer::new(release) }
    }

    pub fn paragraphs(&mut self, prose: &Prose) -> Markup {
        self.write(prose, &prose.markdown, false)
    }

    /// Renders the text of a heading, without the heading element.
    pub fn phrase(&mut self, prose: &Prose) -> Markup {
        // It is parsed as a heading, so that a phrase such as `1. Sizes` doesn't become a list.
        let heading = format!("# {}", prose.markdown.replace('\n', " "));
        html! { bdi { (self.write(prose, &heading, true)) } }
    }

    fn write(&mut self, prose: &Prose, markdown: &str, is_phrase: bool) -> Markup {
        let mut events = Vec::new();
        let mut is_in_code = false;
        let mut is_in_link = false;
        let mut raw_block = String::new();
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || prose.line + markdown[..range.start].matches('\n').count();
            match event {
                Event::Start(Tag::Heading { .. }) | Event::End(TagEnd::Heading(_)) if is_phrase => {
                }
                // The text direction of each paragraph follows its language.
                Event::Start(Tag::Paragraph) => {
                    events.push(Event::Html(r#"<p dir="auto">"#.into()))
                }
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    is_in_code = !is_in_code;
                    events.push(event);
                }
                Event::Text(text) if !is_in_code && !is_in_link => events.push(self.text(&text)),
                Event::Code(code) => events.push(self.code(&code, line)),

                Event::Html(raw) => raw_block.push_str(&raw),
                Event::End(TagEnd::HtmlBlock) => {
                    let text = without_comments(&std::mem::take(&mut raw_block));
                    if !text.trim().is_empty() {
                        events.push(markup(html! { p { (text) } }));
                    }
                }
                Event::InlineHtml(raw) => events.push(Event::Text(without_comments(&raw).into())),

                Event::Start(Tag::Link { dest_url, .. }) => {
                    is_in_link = is_safe_address(&dest_url);
                    if is_in_link {
                        events.push(opening_link(&dest_url));
                    }
                }
                Event::End(TagEnd::Link) => {
                    if std::mem::take(&mut is_in_link) {
                        events.push(event);
                    }
                }
                Event::Start(Tag::Image { .. }) => {
                    let message = "The page is one file, and can't show an image.";
                    self.mistakes.push(Diagnostic::new(line(), message));
                }
                Event::End(TagEnd::Image) => {}
                other => events.push(other),
            }
        }
        let mut written = String::new();
        pulldown_cmark::html::push_html(&mut written, events.into_iter());
        PreEscaped(written)
    }

    fn text(&mut self, text: &str) -> Event<'static> {
        let Some(marked) = &mut self.marked_terms else { return markup(html! { (text) }) };
        markup(html! {
            @for (words, term) in terms_in(text) {
                @match term {
                    Some(term) if marked.insert(term) => {
                        span.term data-meaning=(TERMS[term].definition) { (words) }
                    }
                    _ => (words),
                }
            }
        })
    }

    /// Inline code that starts with `= ` is replaced by its value.
    fn code(&mut self, code: &str, line: impl Fn() -> usize) -> Event<'static> {
        if let Some(expression) = code.strip_prefix("= ") {
            match self.value(expression) {
                Ok(value) => return Event::Text(printable(&value).into()),
                Err(error) => {
                    let message = format!("This value can't be computed: {error}");
                    self.mistakes.push(Diagnostic::new(line(), message));
                }
            }
        }
        markup(html! { code dir="ltr" { (code) } })
    }

    fn value(&self, expression: &str) -> Result<String, Error> {
        let target = Target::new(self.release, Platform::default())?;
        let run = Snippet::new(&format!("import sys; print({expression})"))?.run(target)?;
        match (run.exception(), run.printed()) {
            (Some(exception), _) => Err(Error::Input(format!("it raises {exception}"))),
            (None, [Some(value)]) => Ok(value.clone()),
            (None, _) => {
                Err(Error::Input("it must be one line that is the same in every run".into()))
            }
        }
    }
}

fn markup(markup: Markup) -> Event<'static> {
    Event::InlineHtml(markup.into_string().into())
}

/// Whether a link points into this page or to the web. Any other link is shown as plain text.
fn is_safe_address(address: &str) -> bool {
    ["#", "https://", "http://"].iter().any(|start| address.starts_with(start))
}

fn opening_link(address: &str) -> Event<'static> {
    let target = if address.starts_with('#') { "" } else { r#" target="_blank" rel="noopener""# };
    let address = html! { (address) }.into_string();
    Event::InlineHtml(format!(r#"<a href="{address}"{target}>"#).into())
}

fn without_comments(text: &str) -> String {
    replace_comments(text, "")
}
