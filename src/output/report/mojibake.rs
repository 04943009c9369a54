//! Text that looks like UTF-8 decoded with the wrong codec: the original text, and how to repair
//! it.

use super::{BoxRow, Element, LabelledBox, Page};
use crate::inspect::annotate::mojibake::Mojibake;
use crate::inspect::annotate::remarks;
use crate::output::report::rows::Role;
use crate::text::cell_label;
use crate::text::words::spaced_hex;

/// The maximum number of characters in the figure.
const SHOWN: usize = 7;
/// How many of them may come before the first one that was decoded wrongly.
const BEFORE: usize = 3;

/// A box for each original character, with its bytes and the characters that they were decoded as.
pub fn figure(mojibake: &Mojibake) -> BoxRow {
    let text = if mojibake.is_mixed { &mojibake.first.meant } else { &mojibake.text };
    let first_wrong = text.chars().position(|c| !c.is_ascii()).unwrap_or(0);
    let character_box = |meant: char| {
        let bytes = meant.to_string().into_bytes();
        let seen: Vec<_> =
            bytes.iter().map(|byte| cell_label(mojibake.read_as.character(*byte))).collect();
        let role = if meant.is_ascii() { Role::Data } else { Role::Terminator };
        let note = format!(
            "These bytes were read as {}, and mean {}.",
            seen.join(" "),
            cell_label(meant.into())
        );
        LabelledBox {
            footer: Some(cell_label(meant.into())),
            ..LabelledBox::new(role, seen.join(" "), spaced_hex(&bytes), note)
        }
    };
    BoxRow {
        subject: "The characters that you see, their bytes, and what those mean in UTF-8".into(),
        tiles: text
            .chars()
            .skip(first_wrong.saturating_sub(BEFORE))
            .take(SHOWN)
            .map(character_box)
            .collect(),
        ..BoxRow::default()
    }
}

pub fn page(seen: &[u32], mojibake: &Mojibake) -> Page<'static> {
    vec![
        Element::BoxRow(figure(mojibake)),
        Element::Text(remarks::diagnosis(seen, mojibake) + " This line repairs it:"),
        Element::Code(remarks::repair(mojibake, &remarks::literal_or_s(seen))),
        Element::Aside(remarks::FTFY.into()),
    ]
}
