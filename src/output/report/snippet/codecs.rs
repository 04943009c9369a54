//! The data on which a codec fails, with the invalid part marked.

use crate::output::report::rows::Role;
use crate::output::report::{BoxRow, LabelledBox};
use crate::snippet::reasons::{CodecFailure, Direction};
use crate::text;
use crate::text::words::commas;

pub fn figure(failure: &CodecFailure) -> BoxRow {
    let is_text = failure.direction == Direction::Encoding;
    let fold = || {
        LabelledBox::new(
            Role::Padding,
            "…".into(),
            "…".into(),
            "The rest of the data is not shown.".into(),
        )
    };
    let mut tiles = Vec::new();
    if failure.offset > 0 {
        tiles.push(fold());
    }
    for (index, &item) in (failure.offset..).zip(&failure.window) {
        let is_at_fault = failure.fault.contains(&index);
        let role = if is_at_fault { Role::Terminator } else { Role::Data };
        let (label, number) = if is_text {
            (text::cell_label(item), text::code(item))
        } else if (0x20..0x7f).contains(&item) {
            (text::cell_label(item), format!("{item:02x}"))
        } else {
            ("·".into(), format!("{item:02x}"))
        };
        let note = format!(
            "Position {}{}.",
            commas(index),
            if is_at_fault { ", where the codec fails" } else { "" }
        );
        tiles.push(LabelledBox::new(
            role,
            label,
            if is_at_fault { format!("▸{number}◂") } else { number },
            note,
        ));
    }
    if failure.offset + failure.window.len() < failure.length {
        tiles.push(fold());
    }
    let subject = if is_text { "The characters" } else { "The bytes" };
    BoxRow {
        subject: format!("{subject}, and where {} fails", failure.name),
        tiles,
        ..BoxRow::default()
    }
}
