//! The picture beside an answer. Two simple pictures exist only in courses: code points and UTF-8.

use maud::{Markup, PreEscaped, html};
use unicode_normalization::char::canonical_combining_class;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;
use crate::output::view::Format;
use crate::text::words::{count, spaced_hex};
use crate::text::{self, Text};
use crate::web::buffers::buffers;
use crate::web::course::{Picture, Question, Solution};

/// The maximum number of code points that get a tile.
const MAX_TILES: usize = 24;

pub fn picture(question: &Question, solution: &Solution) -> Markup {
    let settings = &question.settings;
    let strings = settings.shown_names.iter().zip(&solution.shown);
    match settings.picture {
        Picture::Tab(_) => embedded(solution.example.answer(Format::Html)),
        Picture::Buffers => embedded(buffers(&solution.example, Format::Html)),
        Picture::CodePoints => html! {
            @for (name, text) in strings {
                p.caption { code { (name) } " has " (count(text.code_points().len(), "code point")) }
                (tiles(text, number))
            }
            p.aside { "Under each code point is its number, in decimal and in Unicode's hexadecimal notation." }
        },
        Picture::Utf8 => html! {
            @for (name, text) in strings {
                p.caption { code { (name) } " in UTF-8" }
                (tiles(text, utf8))
            }
            p.aside { "Under each character are its bytes, in hexadecimal." }
        },
    }
}

fn embedded(markup: Result<String, Error>) -> Markup {
    match markup {
        Ok(markup) => html! { div.answer { (PreEscaped(markup)) } },
        Err(error) => html! { p.aside { "There is no picture: " (error) } },
    }
}

fn number(point: u32) -> Markup {
    html! { span.bytes { (point) } span.aside { (text::code(point)) } }
}

fn utf8(point: u32) -> Markup {
    let Some(character) = char::from_u32(point) else { return html! { span.bytes { "none" } } };
    html! {
        span.bytes { (spaced_hex(character.to_string().as_bytes())) }
        span.aside { (count(character.len_utf8(), "byte")) }
    }
}

/// A tile for each code point, with a brace under those that form one grapheme.
fn tiles(text: &Text, detail: fn(u32) -> Markup) -> Markup {
    let all = text.code_points();
    let shown = &all[..all.len().min(MAX_TILES)];
    html! {
        div.figure tabindex="0" role="group" aria-label="The code points. The arrow keys move within it." {
            div.tiles {
                @for grapheme in graphemes(shown) {
                    div.grapheme {
                        div.tiles { @for point in grapheme { (tile(*point, detail)) } }
                        @if grapheme.len() > 1 { p.brace { "seen as " bdi { (text::quote_grapheme(grapheme)) } } }
                    }
                }
                @if shown.len() < all.len() { p.aside { "and " (count(all.len() - shown.len(), "other code point")) } }
            }
        }
    }
}

fn tile(point: u32, detail: fn(u32) -> Markup) -> Markup {
    let label = label(point);
    let explanation = match text::name(point) {
        Some(name) => format!("{}, {name}", text::code(point)),
        None => text::code(point),
    };
    html! {
        div.tile.data data-explain=(explanation) {
            span.box-label.word[label.is_ascii() && label.len() > 1] { (label) }
            (detail(point))
        }
    }
}

/// A combining mark is drawn on a dotted circle, which represents its base letter.
fn label(point: u32) -> String {
    match char::from_u32(point) {
        Some(mark) if canonical_combining_class(mark) != 0 => format!("◌{mark}"),
        _ => text::cell_label(point),
    }
}

fn graphemes(mut points: &[u32]) -> Vec<&[u32]> {
    let character = |point: &u32| char::from_u32(*point).unwrap_or(char::REPLACEMENT_CHARACTER);
    let text: String = points.iter().map(character).collect();
    let mut graphemes = Vec::new();
    for grapheme in text.graphemes(true) {
        let (first, rest) = points.split_at(grapheme.chars().count());
        graphemes.push(first);
        points = rest;
    }
    graphemes
}
