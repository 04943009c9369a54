//! Adapts any page for teaching: gives it a custom title, or shortens it for a slide.

use super::{Element, Page};
use crate::output::view::View;

pub const MAX_SENTENCES_ON_SLIDE: usize = 2;
pub const MAX_ALERTS_ON_SLIDE: usize = 3;

/// Applies the view's options to a page. Only the document's first page gets the custom title.
pub fn adapt<'a>(mut page: Page<'a>, view: &View, is_first: bool) -> Page<'a> {
    if view.is_slide() {
        page = as_slide(page);
    }
    if let Some(title) = &view.title
        && is_first
        && let Some(Element::Title(original)) = page.first_mut()
    {
        // The original title names the string and the target, so it stays as a subtitle.
        let original = std::mem::replace(original, title.into());
        page.insert(1, Element::Aside(original));
    }
    page
}

/// Each page after the first keeps only its title, as a heading, and its figures.
pub fn append_to_slide(slide: &mut Page<'static>, page: Page) {
    let is_first = slide.is_empty();
    for element in page {
        match element.into_owned() {
            Element::Title(title) if !is_first => slide.push(Element::Heading(title)),
            element if is_first || element.is_figure() => slide.push(element),
            _ => {}
        }
    }
}

/// Keeps the figures, and the first alerts and sentences. Removes asides and hints.
fn as_slide(mut page: Page<'_>) -> Page<'_> {
    // A page with several tables, such as a memory report, keeps only the first.
    let mut tables = (0..page.len()).filter(|at| matches!(page[*at], Element::Table(_)));
    if let (Some(first), Some(_)) = (tables.next(), tables.next()) {
        page.truncate(first + 1);
    }
    let mut alerts = 0;
    let mut sentences = 0;
    page.retain(|element| match element {
        Element::Alert(_) => {
            alerts += 1;
            alerts <= MAX_ALERTS_ON_SLIDE
        }
        Element::Text(_) => {
            sentences += 1;
            sentences <= MAX_SENTENCES_ON_SLIDE
        }
        Element::Aside(_) | Element::Hint(_) => false,
        _ => true,
    });
    page
}
