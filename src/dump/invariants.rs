//! What CPython guarantees of every `str`, held against a dump.

use std::collections::HashMap;

use super::Fault;
use crate::layout::{Field, Layout, Struct};
use crate::memory::{Block, BlockName, StrObject, compact_size, integer};
use crate::target::Target;
use crate::text::{Class, MAX_CODE_POINT, Widest, code};
use crate::words::{commas, count};

/// How a dump reads on one target.
pub struct Fit {
    pub target: Target,
    /// The struct without characters, if the dump holds all of it.
    pub header: Option<StrObject>,
    /// The size of the object, if its fields give one.
    pub size: Option<u64>,
    pub leftover: usize,
    /// The least that the dump lacks.
    pub missing: u64,
    pub faults: Vec<Fault>,
}

pub struct Examiner<'a> {
    dump: &'a [u8],
    /// Many targets read the same characters, by `(start, length, kind, big-endian)`.
    scanned: HashMap<(usize, usize, usize, bool), Option<Widest>>,
}

impl Examiner<'_> {
    pub fn new(dump: &[u8]) -> Examiner<'_> {
        Examiner { dump, scanned: HashMap::new() }
    }

    pub fn examine(&mut self, target: Target) -> Fit {
        let (layout, have) = (Layout::of(&target), self.dump.len());
        let read = |structure| {
            let bytes = self.dump.iter().copied().chain(std::iter::repeat(0));
            let bytes = bytes.take(layout.size_of(structure)).collect();
            StrObject::found(
                target,
                structure,
                Block::real(BlockName::Object, bytes, target.machine().big_endian),
            )
        };
        let truncated = |at_least: &str, size: u64| Fault {
            offset: have,
            message: format!(
                "the dump is truncated, with {at_least}{} missing from an object of {at_least}{}",
                count(size - have as u64, "byte"),
                commas(size)
            ),
        };
        if layout.state_bits.iter().any(|slot| slot.offset() >= have) {
            let least = compact_size(&layout, Class::Ascii, 0);
            let (faults, missing) = (vec![truncated("at least ", least)], least - have as u64);
            return Fit { target, header: None, size: None, leftover: 0, missing, faults };
        }

        let start = read(Struct::Ascii);
        let structure = match (start.is_set(Field::Compact), start.is_set(Field::Ascii)) {
            (false, _) => Struct::Unicode,
            (true, true) => Struct::Ascii,
            (true, false) => Struct::Compact,
        };
        let s = read(structure);
        let has_header = have >= s.header_size();
        let mut faults = state_faults(&s);
        // Against a length or a kind that is wrong, the other fields would only seem wrong too.
        if has_header && faults.is_empty() {
            faults = field_faults(&s);
        }

        let (header, kind) = (s.header_size() as u64, s.kind() as u64);
        let size = match s.get(Field::Length) {
            _ if structure == Struct::Unicode => Some(header),
            Some(0..0x400_0000_0000_0000) if matches!(kind, 1 | 2 | 4) => {
                Some(header + (s.count(Field::Length) + 1) * kind)
            }
            _ => None,
        };
        match size {
            Some(size) if size > have as u64 => faults.push(truncated("", size)),
            Some(_) if structure != Struct::Unicode => faults.extend(self.character_faults(&s)),
            _ => {}
        }
        let leftover = size.map_or(0, |size| (have as u64).saturating_sub(size) as usize);
        let missing = size.unwrap_or(header).saturating_sub(have as u64);
        Fit { target, header: has_header.then_some(s), size, leftover, missing, faults }
    }

    fn character_faults(&mut self, s: &StrObject) -> Vec<Fault> {
        let (start, length, kind) = (s.header_size(), s.length(), s.kind());
        let big_endian = s.target.machine().big_endian;
        let (data, rest) = self.dump[start..].split_at(length * kind);
        let scan = || Widest::of(data.chunks(kind).map(|bytes| integer(bytes, big_endian) as u32));
        let widest = *self.scanned.entry((start, length, kind, big_endian)).or_insert_with(scan);
        let Widest { index, point } = widest.unwrap_or(Widest { index: 0, point: 0 });

        let mut faults = Vec::new();
        let (declared, needed) = (s.class(), Class::of(point));
        let at_widest = |message| Fault { offset: start + index * kind, message };
        if point > MAX_CODE_POINT {
            faults.push(at_widest(format!("the code point {point:#x} is above U+10FFFF")));
        } else if needed > declared {
            faults.push(at_widest(format!("ascii is 1, but this character is {}", code(point))));
        } else if needed.kind() < kind {
            let (widest, enough) = (code(point), needed.kind());
            let message =
                format!("kind {kind} is not the narrowest: up to {widest} fits kind {enough}");
            faults.push(fault(s, Field::Kind, message));
        } else if needed < declared {
            faults.push(fault(s, Field::Ascii, "ascii is 0, but every character is ASCII".into()));
        }
        if rest[..kind].iter().any(|byte| *byte != 0) {
            faults.push(Fault {
                offset: start + data.len(),
                message: "the terminator is not zero".into(),
            });
        }
        faults
    }
}

/// What is wrong with the fields up to `state`.
fn state_faults(s: &StrObject) -> Vec<Fault> {
    let (kind, interned) = (s.kind(), s.count(Field::Interned));
    let (is_compact, is_ascii) = (s.is_set(Field::Compact), s.is_set(Field::Ascii));
    let length = s.get(Field::Length).unwrap_or(0);
    let most = (s.target.ssize_max() / kind.max(1) as i128).min((1 << 58) - 1);
    // Where the header has a flag for it, a high count alone doesn't make an object immortal.
    let has_flag =
        s.target.rules.free_threaded || s.get(Field::Flags).is_none_or(|flags| flags & 1 == 1);
    let is_immortal = s.is_immortal() && has_flag;
    let count = if s.target.rules.free_threaded { Field::RefLocal } else { Field::Refcnt };

    let was_used = interned != 0 || s.get(Field::Hash) != Some(-1);

    let checks = [
        (
            count,
            s.is_set(Field::Static) && !is_immortal,
            "it is statically allocated, but not immortal".into(),
        ),
        (Field::Length, length < 0, format!("length {length} is negative")),
        (Field::Length, length > most, format!("length {} does not fit in memory", commas(length))),
        (Field::Interned, interned > 3, format!("interned is {interned}, which is above 3")),
        (
            Field::Interned,
            interned == 3 && !s.nature.is_static,
            "interned is 3, but it is not static".into(),
        ),
        (
            Field::Kind,
            s.is_ready() && !matches!(kind, 1 | 2 | 4),
            format!("kind is {kind}, not 1, 2 or 4"),
        ),
        (
            Field::Ascii,
            is_ascii && matches!(kind, 2 | 4),
            format!("ascii is 1, but kind is {kind}"),
        ),
        (Field::Ready, !s.is_ready() && is_compact, "it is compact, but not ready".into()),
        (
            Field::Ready,
            !s.is_ready() && !is_compact && (kind != 0 || is_ascii || length != 0 || was_used),
            "it is not ready, but has a kind, a length, a hash or a state bit".into(),
        ),
    ];
    broken(s, checks)
}

/// What is wrong with the fields after `state`.
fn field_faults(s: &StrObject) -> Vec<Fault> {
    let is_full = s.structure == Struct::Unicode;
    let differs = |field| s.get(field).is_some_and(|value| Some(value) != s.get(Field::Length));
    let (length, utf8_length) = (s.count(Field::Length), s.count(Field::Utf8Length));
    let could_be_utf8 = (length + 1..=4 * length).contains(&utf8_length);
    let utf8_agrees = match (s.is_set(Field::Ascii), s.is_set(Field::Utf8)) {
        (true, _) => !is_full || s.get(Field::Utf8) == s.get(Field::Data) && utf8_length == length,
        (false, true) => could_be_utf8,
        // A length beside NULL is let through, since the model's own bytes have 0 for an address.
        (false, false) => s.get(Field::Utf8Length) == Some(0) || !is_full && could_be_utf8,
    };
    let wstr_fits =
        s.get(Field::WstrLength).is_none_or(|units| (0..=2 * i128::from(length)).contains(&units));
    let checks = [
        (Field::Utf8Length, !utf8_agrees, "utf8 and utf8_length don't agree with the text".into()),
        (
            Field::WstrLength,
            s.is_ready() && !wstr_fits,
            "wstr_length doesn't agree with length".into(),
        ),
        (
            Field::Wstr,
            is_full && !s.is_ready() && !s.is_set(Field::Wstr),
            "it is not ready, but wstr is NULL".into(),
        ),
        (
            Field::WstrLength,
            s.shares_data(Field::Wstr) && differs(Field::WstrLength),
            "kind equals sizeof(wchar_t), but wstr_length is not length".into(),
        ),
        (
            Field::Data,
            is_full && s.is_ready() && !s.is_set(Field::Data),
            "compact is 0, but data is NULL".into(),
        ),
    ];
    broken(s, checks)
}

fn broken(s: &StrObject, checks: impl IntoIterator<Item = (Field, bool, String)>) -> Vec<Fault> {
    let broken = checks.into_iter().filter(|(_, is_broken, _)| *is_broken);
    broken.map(|(field, _, message)| fault(s, field, message)).collect()
}

fn fault(s: &StrObject, field: Field, message: String) -> Fault {
    Fault { offset: s.slot(field).map_or(0, |slot| slot.offset()), message }
}
