//! One text as graphemes, as code points, and as bytes in each encoding.

use super::Column::{Name, Number, Prose};
use super::{Element, Page, Table, bits, map, mojibake, notes};
use crate::cpython::memory::PyObject;
use crate::inspect::annotate::mojibake::Mojibake;
use crate::inspect::annotate::{Forms, Normal, Utf};
use crate::inspect::inspection::Inspection;
use crate::output::view::{Format, View};
use crate::text::words::{commas, count, spaced_hex};
use crate::text::{self, is_escaped, preview};

/// The table is folded after this many code points.
const MAX_CODE_POINTS: usize = 32;
const MAX_CODE_POINTS_ON_SLIDE: usize = 7;
const MAX_BIT_EXAMPLES: usize = 6;
const MAX_BIT_EXAMPLES_ON_SLIDE: usize = 2;

/// The page of `--forms`. `None` if there is no text to show.
pub fn page(inspection: &Inspection, view: &View) -> Option<Page<'static>> {
    let s = inspection.valid_object()?;
    let forms = Forms::of(s)?;
    let mut page = vec![Element::Title(map::title(inspection, view))];
    let bits = bits::bits(s.points(), view.limit(MAX_BIT_EXAMPLES, MAX_BIT_EXAMPLES_ON_SLIDE));
    if inspection.explanation().is_some() && !bits.is_empty() {
        page.extend(bits);
        page.extend(map::evidence(inspection));
        return Some(page);
    }
    if let Some(found) = Mojibake::find(s.points()) {
        page.extend(mojibake::page(&s.points().take(100).collect::<Vec<_>>(), &found));
        if view.is_slide() {
            return Some(page);
        }
    }
    if forms.code_points > 0 {
        page.push(Element::Table(code_point_table(s, &forms, view)));
        page.push(Element::Aside(
            "Bytes are in hex. UTF-16 and UTF-32 have the low byte first.".into(),
        ));
    }
    if !view.is_slide() || forms.code_points == 0 {
        page.push(Element::Table(lengths(&forms)));
    }
    page.extend(notes::clusters(s).into_iter().map(Element::Text));
    page.push(Element::Text(match forms.utf8 {
        Some((size, object_size)) => format!(
            "s.encode() holds {} of UTF-8. In memory that bytes object takes {} bytes, and the string {}.",
            count(size, "byte"),
            commas(object_size),
            commas(inspection.getsizeof()?)
        ),
        None => {
            "s.encode() raises UnicodeEncodeError: a surrogate cannot be encoded.".into()
        }
    }));
    let normals = [("NFC", "composed", &forms.nfc), ("NFD", "decomposed", &forms.nfd)];
    let others = normals.into_iter().filter(|(.., it)| !s.points().eq(it.points.iter().copied()));
    page.extend(others.map(|(name, description, it)| Element::Text(normal(name, description, it))));
    page.extend(map::evidence(inspection));
    Some(page)
}

/// A row for each code point, with a bracket around those of one grapheme.
fn code_point_table(s: &PyObject, forms: &Forms, view: &View) -> Table {
    let limit = view.limit(MAX_CODE_POINTS, MAX_CODE_POINTS_ON_SLIDE);
    let positions =
        forms.graphemes.iter().flat_map(|size| (0..*size).map(move |position| (position, *size)));
    let stored = s.text().into_iter().flat_map(|text| {
        text.characters().map(move |it| spaced_hex(&text.block.bytes()[it.bytes]))
    });
    let points: Vec<u32> = s.points().take(limit.saturating_add(1)).collect();
    let shown = if points.len() == forms.code_points { points.len() } else { limit };
    let rows =
        positions.zip(stored).take(shown).enumerate().map(|(index, ((position, size), stored))| {
            let point = points[index];
            let bracket = match (position, size - position) {
                (0, 1) => format!("{} ─", text::cell_label(point)),
                (0, _) => {
                    format!("{} ┬", grapheme(&points[index..points.len().min(index + size)], view))
                }
                (_, 1) => "└".into(),
                _ => "├".into(),
            };
            let label = if size == 1 || is_escaped(point) {
                String::new()
            } else {
                format!(" {}", text::cell_label(point))
            };
            let encoded =
                Utf::ALL.map(|utf| utf.encode(point).map_or("none".into(), |it| spaced_hex(&it)));
            [&[bracket, text::code(point) + &label], &encoded[..], &[stored]].concat()
        });
    let mut rows: Vec<_> = rows.collect();
    if shown < forms.code_points {
        let more = format!("{} more", commas(forms.code_points - shown));
        rows.push(["…", &more, "", "", "", ""].map(String::from).into());
    }
    let columns = [
        Number("Grapheme"),
        Name("Code point"),
        Name("UTF-8"),
        Name("UTF-16"),
        Name("UTF-32"),
        Name("CPython"),
    ];
    Table { label_columns: 2, ..Table::new(columns, rows) }
}

/// The grapheme as displayed. A text table shows only its first code point if terminals disagree
/// about its width.
fn grapheme(points: &[u32], view: &View) -> String {
    let is_graphic = matches!(view.format, Format::Svg | Format::Slide | Format::Html);
    let whole =
        if is_graphic { text::quote_grapheme(points) } else { preview(points.iter().copied(), 8) };
    if whole.contains(['\\', '…']) {
        text::cell_label(points[0]) + "…"
    } else {
        whole[1..whole.len() - 1].into()
    }
}

fn lengths(forms: &Forms) -> Table {
    let lengths = [
        Some(forms.code_points),
        Some(forms.utf16_units),
        forms.utf8.map(|(size, _)| size),
        forms.utf8.is_some().then_some(forms.graphemes.len()),
    ];
    lengths_table(lengths.map(|length| length.map_or("none".into(), commas)))
}

/// The length of a text in each of four groups of languages.
pub fn lengths_table([code_points, utf16_units, utf8_bytes, graphemes]: [String; 4]) -> Table {
    let rows = [
        ("Python", code_points, "code points"),
        ("JavaScript and Java", utf16_units, "UTF-16 units"),
        ("Rust and Go", utf8_bytes, "UTF-8 bytes"),
        ("Swift", graphemes, "graphemes"),
    ];
    let rows = rows.map(|(languages, length, unit)| [languages.into(), length, unit.into()]);
    Table::new([Prose("Language"), Number("Length"), Prose("It counts")], rows)
}

fn normal(name: &str, description: &str, Normal { points, getsizeof }: &Normal) -> String {
    // The text would look the same, so list its code points instead.
    let mut codes: Vec<_> = points.iter().take(8).map(|point| text::code(*point)).collect();
    if points.len() > 8 {
        codes.push("…".into());
    }
    let length = count(points.len(), "code point");
    let size = count(getsizeof, "byte");
    format!(
        "In {name}, the {description} form, it is a different string, of {length} and {size}: {}",
        codes.join(" ")
    )
}
