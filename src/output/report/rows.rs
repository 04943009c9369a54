//! The map as rows, which every format except JSON is rendered from.

use std::iter::once;
use std::ops::Range;

use super::fields::Reading;
use crate::cpython::layout::{Field, Slot, Struct};
use crate::cpython::memory::{
    BitRange, Block, BlockName, Buffer, Character, PyObject, Unknown, bits_of, overlap,
};
use crate::output::view::View;
use crate::text::words::{commas, count, spaced_hex};
use crate::text::{self, MAX_CODE_POINT};

/// A buffer with more characters than this is folded: only its two ends and its widest character
/// are shown.
pub const FOLD_ABOVE: usize = 16;

pub const DATA_MEANING: &str = "the characters";
pub const BYTES_DATA_MEANING: &str = "the bytes";
pub const TERMINATOR_MEANING: &str = "not counted in the length";

/// What a byte is for. Each role has one colour in every format, and some figures use a role only
/// for its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Object,
    Field,
    State,
    Data,
    Terminator,
    Cache,
    Padding,
}

impl Role {
    pub fn of(slot: &Slot) -> Role {
        match slot.field {
            Field::Padding => Role::Padding,
            Field::State => Role::State,
            Field::Wstr | Field::WstrLength | Field::Utf8 | Field::Utf8Length => Role::Cache,
            _ if slot.owner == Struct::Object => Role::Object,
            _ => Role::Field,
        }
    }
}

pub fn label_of(slot: &Slot) -> &'static str {
    if slot.field == Field::Padding { "(padding)" } else { slot.field.name() }
}

#[derive(Clone, Debug)]
pub enum Cells {
    Bytes(Vec<Byte>),
    Bits(Bits),
    Folded,
}

#[derive(Clone, Debug)]
pub struct Byte {
    /// Two hex digits, with `?` for a digit never initialised and `*` for one that varies.
    pub digits: String,
    pub is_known: bool,
}

impl Cells {
    pub fn text(&self) -> String {
        match self {
            Cells::Bytes(bytes) => {
                bytes.iter().map(|byte| &byte.digits[..]).collect::<Vec<_>>().join(" ")
            }
            Cells::Bits(bits) => bits.pattern.clone(),
            Cells::Folded => "…".into(),
        }
    }
}

/// A bit-field, within its byte.
#[derive(Clone, Debug)]
pub struct Bits {
    /// The byte, top bit first, with `.` for the bits of other fields.
    pub pattern: String,
    /// The field's own bits.
    pub digits: String,
    /// The position of `digits` in `pattern`.
    pub start: usize,
}

/// The name of a struct or buffer in a map.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    /// Follows the name, and is left out if it does not fit.
    pub detail: Option<String>,
}

impl Heading {
    pub fn new(name: impl Into<String>) -> Heading {
        Heading { name: name.into(), detail: None }
    }

    pub fn text(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{}: {detail}", self.name),
            None => self.name.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The struct or buffer that begins with this row.
    pub heading: Option<Heading>,
    pub block: BlockName,
    /// The name of what the offset counts from, if that is not the block.
    pub base: Option<&'static str>,
    pub offset: usize,
    pub bits: Range<usize>,
    pub repeats_offset: bool,
    pub cells: Cells,
    pub role: Role,
    pub label: String,
    /// The glossary term that explains the row.
    pub term: &'static str,
    pub c_type: &'static str,
    pub value: String,
    /// The value with its meaning.
    pub phrase: String,
    pub point: Option<u32>,
    /// For a character, its index in the text.
    pub index: Option<usize>,
    /// For a pointer, the block and offset that it points to.
    pub points_to: Option<(BlockName, usize)>,
    pub is_marked: bool,
}

impl Row {
    /// A row for a range of bytes in any block, with no value or meaning yet.
    pub fn of_bytes(block: &Block, bytes: Range<usize>, role: Role, label: String) -> Row {
        let cells = Cells::Bytes(bytes.clone().map(|offset| hex_digits(block, offset)).collect());
        Row { cells, ..Row::new(block.name, bits_of(bytes), role, label) }
    }

    /// A row with no cells, value or meaning yet.
    pub fn new(block: BlockName, bits: Range<usize>, role: Role, label: String) -> Row {
        Row {
            heading: None,
            block,
            base: None,
            offset: bits.start / 8,
            repeats_offset: false,
            cells: Cells::Folded,
            role,
            label,
            term: "",
            c_type: "",
            value: String::new(),
            phrase: String::new(),
            point: None,
            index: None,
            points_to: None,
            is_marked: false,
            bits,
        }
    }

    /// A character's Unicode name. The lookup is slow, so it is done only on demand.
    pub fn name(&self) -> Option<String> {
        text::name(self.point?)
    }

    /// The full description of the row, shown when the user points at it.
    pub fn explanation(&self) -> String {
        let mut parts = vec![format!("{}: {}", self.label, self.phrase)];
        parts.extend(self.name());
        if !self.c_type.is_empty() {
            parts.push(self.c_type.into());
        }
        parts.push(match self.base {
            Some(base) => format!("offset {} of the {base}", self.offset),
            None => format!("offset {} of the {} block", self.offset, self.block.as_str()),
        });
        parts.join(" · ")
    }

    pub fn unmarked(&self) -> Row {
        Row { is_marked: false, ..self.clone() }
    }

    /// The offset for a table. Empty if the previous row has the same offset.
    pub fn shown_offset(&self) -> String {
        if self.repeats_offset { String::new() } else { self.offset.to_string() }
    }
}

/// Which characters of a long buffer are shown.
#[derive(Clone, Copy)]
pub struct Folding {
    /// A buffer with more characters than this is folded.
    pub limit: usize,
    /// The index of a character that is never folded away. The default is the widest one.
    pub keep: Option<usize>,
}

impl Folding {
    pub const DEFAULT: Folding = Folding { limit: FOLD_ABOVE, keep: None };

    pub fn of(view: &View) -> Folding {
        Folding { limit: view.limit(FOLD_ABOVE, FOLD_ABOVE), keep: None }
    }
}

/// Every row of `s`, created lazily. Those that overlap `marks` are marked.
pub fn rows<'a>(
    s: &'a PyObject,
    marks: Vec<BitRange>,
    Folding { limit, keep }: Folding,
) -> impl Iterator<Item = Row> + 'a {
    let builder = RowBuilder { s };
    let buffers = s.blocks().iter().filter_map(|block| s.buffer(block.name));
    let keep = keep.or_else(|| Some(s.widest()?.index));
    let rows = builder
        .header()
        .into_iter()
        .chain(buffers.flat_map(move |it| builder.buffer(it, limit, keep)));
    rows.map(move |row| {
        let is_marked =
            marks.iter().any(|it| it.block == row.block && overlap(&it.bits, &row.bits));
        Row { is_marked, ..row }
    })
}

/// The rows of the text and its terminator alone, folded if there are more than `limit` characters.
pub fn characters(s: &PyObject, limit: usize) -> impl Iterator<Item = Row> {
    s.text_buffer().into_iter().flat_map(move |buffer| {
        RowBuilder { s }.buffer(buffer, limit, s.first_widest().map(|(index, _)| index))
    })
}

/// The indices of the characters that are shown, in order. A text of more than `limit` characters
/// keeps only its two ends and the character at `keep`.
pub fn kept_indices(
    length: usize,
    limit: usize,
    keep: Option<usize>,
) -> impl Iterator<Item = usize> {
    let head_end = if length <= limit { length } else { limit.div_ceil(4) };
    let tail_start = if length <= limit { length } else { length - limit.div_ceil(8) };
    let keep = keep.filter(|index| (head_end..tail_start).contains(index));
    let mut ranges = Vec::new();
    let mut kept = 0..head_end;
    for next in keep.map(|index| index..index + 1).into_iter().chain(once(tail_start..length)) {
        // Never fold a single character, because the fold would also take one row.
        if next.start <= kept.end + 1 {
            kept.end = next.end;
        } else {
            ranges.push(std::mem::replace(&mut kept, next));
        }
    }
    ranges.push(kept);
    ranges.into_iter().flatten()
}

pub fn bit_field(s: &PyObject, slot: &Slot) -> Row {
    let head = s.head();
    let reading = Reading::of(s, slot);
    let mut pattern = ['.'; 8];
    for bit in slot.bits.clone() {
        pattern[head.mask(bit).leading_zeros() as usize] = match head.read(&(bit..bit + 1)) {
            Ok(0) => '0',
            Ok(_) => '1',
            Err(why) => symbol(why),
        };
    }
    let start =
        slot.bits.clone().map(|bit| head.mask(bit).leading_zeros() as usize).min().unwrap_or(0);
    Row {
        cells: Cells::Bits(Bits {
            pattern: pattern.iter().collect(),
            digits: pattern[start..][..slot.bits.len()].iter().collect(),
            start,
        }),
        term: slot.field.name(),
        c_type: slot.c_type,
        value: reading.shown.clone(),
        phrase: reading.phrase(),
        ..Row::new(head.name, slot.bits.clone(), Role::State, slot.field.name().into())
    }
}

fn heading(s: &PyObject, structure: Struct) -> Heading {
    let needs_explaining = structure == Struct::Ascii && s.structure != Struct::Ascii;
    let detail = "the part that every str begins with, ASCII or not";
    Heading { name: structure.name().into(), detail: needs_explaining.then(|| detail.into()) }
}

#[derive(Clone, Copy)]
struct RowBuilder<'a> {
    s: &'a PyObject,
}

impl<'a> RowBuilder<'a> {
    fn header(self) -> Vec<Row> {
        let s = self.s;
        let mut rows = Vec::<Row>::new();
        let mut owner = None;
        for reading in Reading::members(s) {
            let slot = &reading.slot;
            let is_first = owner.replace(slot.owner) != Some(slot.owner);
            let role = Role::of(slot);
            let label = label_of(slot);
            let start = |block| if block == BlockName::Object { s.header_size() } else { 0 };
            let bytes = slot.offset()..slot.offset() + slot.size();
            rows.push(Row {
                heading: is_first.then(|| heading(s, slot.owner)),
                term: slot.field.name(),
                c_type: slot.c_type,
                value: reading.shown.clone(),
                phrase: reading.phrase(),
                points_to: s.destination(slot.field).map(|block| (block, start(block))),
                ..Row::of_bytes(s.head(), bytes, role, label.into())
            });
            if slot.field == Field::State {
                for row in s.layout.state_bits.iter().map(|slot| bit_field(s, slot)) {
                    let repeats_offset =
                        rows.last().is_some_and(|above| above.offset == row.offset);
                    rows.push(Row { repeats_offset, ..row });
                }
            }
        }
        rows
    }

    /// The rows of a buffer. Folding keeps the two ends, and the character at `keep`.
    fn buffer(
        self,
        buffer: Buffer<'a>,
        limit: usize,
        keep: Option<usize>,
    ) -> impl Iterator<Item = Row> + 'a {
        let name = buffer.block.name;
        let is_text = name == self.s.data_block() || !self.s.is_ready();
        let role = if is_text { Role::Data } else { Role::Cache };
        let c_type = buffer.c_type();
        let elements = commas(buffer.len() + 1);
        let mut heading = Some(match name {
            BlockName::Object if buffer.is_bytes => {
                Heading::new(format!("{c_type} ob_sval[{elements}]"))
            }
            BlockName::Object => Heading::new(format!("{c_type} data[{elements}]")),
            _ => Heading {
                name: format!("{} block", name.as_str()),
                detail: Some(format!("{c_type} {}[{elements}]", name.as_str())),
            },
        });

        let mut unread = buffer.characters();
        let mut first_unread = 0;
        let kept = kept_indices(buffer.characters().count(), limit, keep).map_while(move |index| {
            let skipped = index - std::mem::replace(&mut first_unread, index + 1);
            Some((index, unread.nth(skipped)?))
        });

        let mut next = (0, buffer.start);
        let characters = kept.flat_map(move |(index, character)| {
            let (from, offset) = std::mem::replace(&mut next, (index + 1, character.bytes.end));
            let folded = (from < index).then(|| Row {
                value: format!("{} more", commas(index - from)),
                phrase: format!(
                    "{} more, {}",
                    commas(index - from),
                    count(character.bytes.start - offset, "byte")
                ),
                ..Row::new(name, bits_of(offset..character.bytes.start), role, "…".into())
            });
            folded.into_iter().chain([self.character(buffer, index, character, role)])
        });
        let stored = buffer.block.read_unit(buffer.terminator().start, buffer.unit);
        let is_overwritten = stored.is_some_and(|value| value != 0);
        let terminator = Row {
            c_type,
            term: "terminator",
            phrase: if self.s.meta.sizes_before_free.is_some() {
                "no longer a terminator"
            } else if is_overwritten {
                "not zero, but it must be"
            } else {
                TERMINATOR_MEANING
            }
            .into(),
            ..Row::of_bytes(
                buffer.block,
                buffer.terminator(),
                Role::Terminator,
                "terminator".into(),
            )
        };
        characters.chain(once(terminator)).map(move |row| Row { heading: heading.take(), ..row })
    }

    fn character(self, buffer: Buffer, index: usize, character: Character, role: Role) -> Row {
        let element = (character.bytes.start - buffer.start) / buffer.unit;
        let is_written = self.s.meta.unwritten_from.is_none_or(|first| index < first);
        let point = character.point.filter(|_| is_written);
        let (value, meaning) = match point {
            None if self.s.meta.sizes_before_free.is_some() => {
                (String::new(), "no longer a character".into())
            }
            None => (String::new(), "not written yet".into()),
            Some(byte) if buffer.is_bytes => (byte.to_string(), byte_meaning(self.s, index, byte)),
            Some(point @ ..=MAX_CODE_POINT) => {
                let mut meaning = text::code(point);
                // A string that is wrongly marked as ASCII is never encoded: its bytes are copied.
                let is_encoded = role == Role::Data && !self.s.is_set(Field::Ascii);
                if let Some(c) = char::from_u32(point).filter(|c| !c.is_ascii() && is_encoded) {
                    meaning += &format!(", UTF-8 {}", spaced_hex(c.to_string().as_bytes()));
                }
                (text::glyph(point), meaning)
            }
            Some(point) => (format!("{point:#x}"), "is not a code point".into()),
        };
        Row {
            c_type: buffer.c_type(),
            phrase: format!("{value} {meaning}").trim_start().into(),
            value,
            point: if buffer.is_bytes { None } else { point },
            term: if buffer.is_bytes { "byte" } else { "code point" },
            index: Some(index),
            ..Row::of_bytes(buffer.block, character.bytes, role, format!("[{element}]"))
        }
    }
}

/// The character that a byte belongs to, if the bytes came from a text.
fn byte_meaning(bytes: &PyObject, index: usize, byte: u32) -> String {
    let mut start = 0;
    for character in bytes.meta.encoding.iter().flat_map(|encoding| &encoding.characters) {
        if index < start + character.size {
            let whole = character.point.map_or("the byte order mark".into(), text::glyph);
            return match character.size {
                1 => format!("is {whole}"),
                size => format!("is byte {} of {size} of {whole}", index - start + 1),
            };
        }
        start += character.size;
    }
    if byte < 0x80 { format!("is {} in ASCII", text::glyph(byte)) } else { "is not ASCII".into() }
}

/// A byte in hex. A digit is shown only if all four of its bits are known.
fn hex_digits(block: &Block, offset: usize) -> Byte {
    let digit = |shift: u8| {
        let mut bits =
            bits_of(offset..offset + 1).filter(|bit| block.mask(*bit) >> shift & 0xf != 0);
        match bits.find_map(|bit| block.why_unknown(&(bit..bit + 1))) {
            Some(why) => symbol(why),
            None => b"0123456789abcdef"[usize::from(block.bytes()[offset] >> shift & 0xf)].into(),
        }
    };
    Byte { digits: [digit(4), digit(0)].iter().collect(), is_known: block.known_at(offset) == 0xff }
}

fn symbol(why: Unknown) -> char {
    if why == Unknown::Uninitialised { '?' } else { '*' }
}
