//! Text that looks like UTF-8 read as something else: what it says, and how to repair it.

use super::{Page, Piece, Strip, Tile};
use crate::report::rows::Role;
use crate::text::mojibake::{Misreading, Mojibake, Stretch};
use crate::text::{excerpt, face, quote};
use crate::words::spaced_hex;

/// How many characters the figure has, and how many of them come before the first wrong one.
const SHOWN: usize = 7;
const BEFORE: usize = 3;

pub fn diagnosis(seen: &[u32], mojibake: &Mojibake) -> String {
    if mojibake.is_mixed {
        let Stretch { seen, meant } = &mojibake.first;
        let [seen, meant] = [seen, meant].map(|text| excerpt(text.chars().map(u32::from), 24));
        return format!(
            "In this text, {seen} looks like the UTF-8 of {meant}, read as {}.",
            mojibake.read_as.codec()
        );
    }
    let is_latin_1 = seen.iter().all(|point| *point <= 0xff);
    let (seen, meant) =
        (excerpt(seen.iter().copied(), 24), excerpt(mojibake.text.chars().map(u32::from), 24));
    // The two agree on every character up to U+00FF that isn't a control.
    let codec = if is_latin_1 && mojibake.read_as == Misreading::Cp1252 {
        "cp1252 or latin-1"
    } else {
        mojibake.read_as.codec()
    };
    format!("{seen} looks like the UTF-8 of {meant}, read as {codec}.")
}

pub fn repair(mojibake: &Mojibake) -> String {
    let line = match mojibake.read_as {
        // The sound characters would not survive a round trip.
        _ if mojibake.is_mixed => {
            format!("s.replace({}, {})", quote(&mojibake.first.seen), quote(&mojibake.first.meant))
        }
        // Python's cp1252 refuses five bytes that the reader let through.
        Misreading::LenientCp1252 => {
            "b''.join(c.encode('latin-1' if c < 'Ā' else 'cp1252') for c in s).decode()".into()
        }
        read_as => format!("s.encode('{}').decode('utf-8')", read_as.codec()),
    };
    format!(
        "To repair such a string s, write {line}; for text that was garbled more than once, try the package ftfy."
    )
}

/// Each byte with the character that it was read as, under the character that it belongs to.
pub fn figure(mojibake: &Mojibake) -> Strip {
    let text = if mojibake.is_mixed { &mojibake.first.meant } else { &mojibake.text };
    let first_wrong = text.chars().position(|c| !c.is_ascii()).unwrap_or(0);
    let tile = |meant: char| {
        let bytes = meant.to_string().into_bytes();
        let seen: Vec<_> =
            bytes.iter().map(|byte| face(mojibake.read_as.character(*byte))).collect();
        let role = if meant.is_ascii() { Role::Data } else { Role::Terminator };
        let note = format!(
            "These bytes were read as {}, and mean {}.",
            seen.join(" "),
            face(meant.into())
        );
        Tile {
            foot: Some(face(meant.into())),
            ..Tile::new(role, seen.join(" "), spaced_hex(&bytes), note)
        }
    };
    Strip {
        subject: "What you see, the bytes behind it, and what they mean in UTF-8".into(),
        tiles: text
            .chars()
            .skip(first_wrong.saturating_sub(BEFORE))
            .take(SHOWN)
            .map(tile)
            .collect(),
        ..Strip::default()
    }
}

pub fn page(seen: &[u32], mojibake: &Mojibake) -> Page<'static> {
    vec![
        Piece::Strip(figure(mojibake)),
        Piece::Text(diagnosis(seen, mojibake)),
        Piece::Text(repair(mojibake)),
    ]
}
