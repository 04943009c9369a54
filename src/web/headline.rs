//! The headline above a result about strings, such as `84 bytes`.
//!
//! A snippet has no headline, because its output comes first.

use maud::{Markup, html};

use super::example::{Example, Tab};
use crate::cpython::layout::Layout;
use crate::cpython::memory::{Allocation, BlockPlacement};
use crate::inspect::inspection::Inspection;
use crate::inspect::recipe::Recipe;
use crate::output::view::Part;
use crate::text::words::{and, commas};
use crate::text::{Text, look_alike};

/// If there are more numbers than this, they are shown as a range.
const MAX_LISTED: usize = 3;
/// Strings with more code points than this are not checked for looking alike.
const MAX_LOOKALIKE_LENGTH: usize = 1000;

/// Returns `None` if a step, a drawing or an exception is the main result.
pub fn headline(example: &Example) -> Option<Markup> {
    if example.code.is_some() || example.frees() {
        return None;
    }
    let focus = example.focus.filter(|_| example.tab == Tab::Map);
    let compares = matches!(example.tab, Tab::Brief | Tab::Map) && focus.is_none();
    if compares && !example.is_question && are_unequal_lookalikes(example) {
        return Some(html! { p.lead { "Not equal" } });
    }
    let mut is_estimate = false;
    let (numbers, unit, of_what) = match example.tab {
        Tab::Map if focus == Some(Part::Header) => {
            (measure(example, header)?, "byte", " of header")
        }
        // The view shows one field or the data, so the size of the whole string is not relevant.
        Tab::Map if focus.is_some() => return None,
        Tab::Brief | Tab::Map | Tab::Releases => {
            (measure(example, Inspection::getsizeof)?, "byte", "")
        }
        Tab::Forms => (lengths(example)?, "code point", ""),
        Tab::Structs if example.language.is_none() => {
            (measure(example, header)?, "byte", " of header")
        }
        Tab::Pool => {
            let blocks = measure(example, block)?;
            is_estimate = blocks.iter().any(|it| it.is_estimate);
            (blocks.iter().map(|it| it.bytes).collect(), "byte", " allocated")
        }
        Tab::Steps | Tab::Structs => return None,
    };
    let smallest = numbers.iter().min()?;
    let largest = numbers.iter().max()?;
    let number = if example.is_question {
        "?".into()
    } else if smallest == largest {
        commas(largest)
    } else if example.tab == Tab::Releases || numbers.len() > MAX_LISTED {
        format!("{} to {}", commas(smallest), commas(largest))
    } else {
        and(numbers.iter().map(commas))
    };
    let is_same_for_all = smallest == largest && example.texts.len() > 1 && !example.is_question;
    Some(
        html! { p.lead { @if is_estimate { "about " } (number) " " (unit) @if number != "1" { "s" } (of_what) @if is_same_for_all { " each" } } },
    )
}

/// Whether there are several strings that all look the same, and no two of them are equal.
fn are_unequal_lookalikes(example: &Example) -> bool {
    let Ok(texts) = example.parsed_texts() else { return false };
    let texts: Vec<&[u32]> = texts.iter().map(Text::code_points).collect();
    let differs_from_earlier = |index: usize| !texts[..index].contains(&texts[index]);
    texts.len() > 1
        && example.repeat != Some(0)
        && texts.iter().all(|text| text.len() <= MAX_LOOKALIKE_LENGTH)
        && (1..texts.len())
            .all(|index| differs_from_earlier(index) && look_alike(texts[0], texts[index]))
}

fn header(inspection: &Inspection) -> Option<u64> {
    Some(Layout::of(&inspection.target()).size_of(inspection.valid_object()?.structure) as u64)
}

/// Returns `None` for a static string.
fn block(inspection: &Inspection) -> Option<Allocation> {
    Some(BlockPlacement::of(inspection.valid_object()?)?.allocation)
}

/// Measures each string on each target.
fn measure<T>(example: &Example, size: fn(&Inspection) -> Option<T>) -> Option<Vec<T>> {
    let targets = example.targets().ok()?;
    let mut sizes = Vec::new();
    for typed in &example.texts {
        let whole = recipe(example, typed)?;
        let recipe = whole.abridged().unwrap_or(whole);
        for target in &targets {
            let inspection = recipe.inspect(*target).ok()?;
            sizes.push(size(&inspection).filter(|_| inspection.is_ok())?);
        }
    }
    Some(sizes)
}

/// The length of each string after its steps.
fn lengths(example: &Example) -> Option<Vec<u64>> {
    let target = *example.targets().ok()?.first()?;
    let length = |typed: &String| {
        let inspection = recipe(example, typed)?.inspect(target).ok()?;
        let text = inspection.text().filter(|_| inspection.is_ok())?;
        Some(text.code_points().len() as u64)
    };
    example.texts.iter().map(length).collect()
}

fn recipe(example: &Example, typed: &str) -> Option<Recipe> {
    let text = Text::read(typed, example.has_escapes).ok()?;
    example.recipe(text.repeat(example.repeat.unwrap_or(1)).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::web::link::Link;

    /// The sizes are those of `sys.getsizeof` on real interpreters.
    #[test]
    fn it_is_the_answer_of_each_view() {
        let cases = [
            ("text=héllo", Some("78 bytes")),
            ("text=héllo&then=utf8&view=map", Some("85 bytes")),
            ("text=ab&repeat=5000&then=append=€", Some("20,076 bytes")),
            ("text=hello&text=hi", Some("54 and 51 bytes")),
            ("text=ab&text=cd", Some("51 bytes each")),
            ("text=hello&view=releases", Some("46 to 62 bytes")),
            ("text=👍🏽&view=forms", Some("2 code points")),
            ("text=a&view=forms", Some("1 code point")),
            ("text=ab&text=cd&question", Some("? bytes")),
            ("text=%5Cud800&escapes&then=utf8", None),
            ("text=héllo&view=structs", Some("72 bytes of header")),
            ("text=hi&view=structs&beside=3.12", Some("48 and 40 bytes of header")),
            ("text=héllo&view=pool", Some("80 bytes allocated")),
            ("text=hi&view=structs&language=c", None),
            ("text=é&text=e%CC%81", Some("Not equal")),
            ("text=é&text=e%CC%81&view=map", Some("Not equal")),
            ("text=é&text=é", Some("74 bytes each")),
            ("text=é&text=e%CC%81&question", Some("? bytes")),
            ("text=hello&view=map&focus=header", Some("48 bytes of header")),
            ("text=hello&view=map&focus=state", None),
            ("text=hello&focus=header", Some("54 bytes")),
            ("text=a&view=steps", None),
            ("text=hi&then=free", None),
            ("code=1", None),
        ];
        for (link, words) in cases {
            let markup = headline(&Link::read(link).example).map(Markup::into_string);
            assert_eq!(markup, words.map(|it| format!(r#"<p class="lead">{it}</p>"#)), "{link}");
        }
    }
}
