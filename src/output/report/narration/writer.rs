//! The steps of the UTF-8 decoder and of `_PyUnicodeWriter`, in English.

use std::ops::Range;

use super::StepText;
use crate::cpython::memory::Allocation;
use crate::cpython::targets::Target;
use crate::cpython::{
    BufferAction, BufferChange, CapacityRule, FORMAT_MARGIN, PendingWrite, WriterBuffer,
};
use crate::text::words::{commas, count, spaced_hex};
use crate::text::{Class, describe, preview};

pub fn scanned_utf8(first_non_ascii: Option<(usize, u32)>, length: usize) -> StepText {
    let Some((offset, point)) = first_non_ascii else {
        return StepText::new("Scan the input", "find_first_nonascii finds no byte above 7f.");
    };
    let detail = format!(
        "find_first_nonascii stops at byte {}, which is {}. A character that starts with that \
         byte needs {}. utf8_count_codepoints then counts {} in the whole input.",
        commas(offset),
        spaced_hex(&utf8_of(point)[..1]),
        Class::of(point).name(),
        count(length, "character")
    );
    StepText::new("Scan the input", detail)
}

pub fn copied_ascii(size: usize, is_whole: bool) -> StepText {
    let title = format!("Copy {}", numbered(["byte", "bytes"], &(0..size)));
    let detail = if is_whole {
        "Every byte is ASCII, so the bytes are the characters. The buffer is full, and is the result."
    } else {
        "The input starts with ASCII, which is copied as it is."
    };
    StepText::new(title, detail)
}

pub fn decoded(bytes: &Range<usize>, indices: &Range<usize>, start: &[u32]) -> StepText {
    let verb = if bytes.len() == 1 { "becomes" } else { "become" };
    let input = match start {
        [only] => spaced_hex(&utf8_of(*only)),
        _ => count(bytes.len(), "byte"),
    };
    let text = preview(start.iter().copied(), 16);
    let detail = format!("{input} {verb} {text}, at {}.", numbered(["index", "indices"], indices));
    StepText::new(format!("Decode {}", numbered(["byte", "bytes"], bytes)), detail)
}

pub fn buffer_change(change: &BufferChange, target: &Target) -> StepText {
    let BufferChange { action, buffer, written } = *change;
    match action {
        BufferAction::AllocatedForUtf8 { size, is_counted } => {
            let why = if is_counted {
                "The capacity is the number of characters, and the class is the one that the scan found.".into()
            } else {
                format!(
                    "The input has {}. The decoder assumes that they are ASCII, so it reserves one character for each byte.",
                    count(size, "byte")
                )
            };
            StepText::new("Allocate a buffer", format!("{why} {}", call_of_new(&buffer, None)))
        }
        BufferAction::Allocated { write, capacity } => {
            let detail = [
                Some(format!(
                    "The first write has {}{}.",
                    count(write.length, "character"),
                    widest(write)
                )),
                capacity_rule(capacity, &buffer),
                Some(call_of_new(&buffer, Some(write))),
            ];
            StepText::new("Allocate a buffer", sentences(detail))
        }
        BufferAction::Widened { old, write, capacity } => {
            let copied = match written {
                0 => "Nothing needs to be copied".into(),
                1 => "The 1 character already written is copied".into(),
                _ => format!("The {} characters already written are copied", commas(written)),
            };
            let detail = [
                Some(too_wide(write, old.class)),
                capacity_rule(capacity, &buffer),
                Some(call_of_new(&buffer, Some(write))),
                Some(format!("{copied}, and the old {} are freed.", count(old.request, "byte"))),
            ];
            StepText::new(format!("Widen to {}", buffer.class.name()), sentences(detail))
        }
        BufferAction::Grew { old, write, capacity } => {
            let detail = [
                Some(format!(
                    "The next write has {}, and the spare capacity is only {}.",
                    count(write.length, "character"),
                    commas(old.capacity - written)
                )),
                capacity_rule(capacity, &buffer),
                Some(realloc(&old, &buffer)),
            ];
            StepText::new("Grow the buffer", sentences(detail))
        }
        BufferAction::Shrunk { old, stays } => {
            let detail = format!(
                "The text uses {} of the {} that were reserved. {} {}",
                commas(written),
                count(old.capacity, "character"),
                realloc(&old, &buffer),
                block_after_shrink(&buffer, stays, target)
            );
            StepText::new("Shrink the buffer", detail)
        }
        BufferAction::Finished => {
            StepText::new("Keep the buffer", "The buffer is exactly full, so it is the result.")
        }
        BufferAction::FreedForSingleton => StepText::new(
            "Free the buffer",
            "The result is one character below U+0100, which has a singleton, so the buffer is not needed.",
        ),
    }
}

fn call_of_new(buffer: &WriterBuffer, write: Option<PendingWrite>) -> String {
    // The decoder writes one character, and passes that character. Other callers pass the limit
    // of a class.
    let decoded = write.filter(|it| it.utf8_offset.is_some()).and_then(|it| it.widest);
    format!(
        "PyUnicode_New({}, {}) allocates {}.",
        buffer.capacity,
        decoded.unwrap_or(buffer.class.maxchar()),
        count(buffer.request, "byte")
    )
}

fn realloc(old: &WriterBuffer, new: &WriterBuffer) -> String {
    format!(
        "realloc changes the size from {} to {}.",
        commas(old.request),
        count(new.request, "byte")
    )
}

fn block_after_shrink(buffer: &WriterBuffer, stays: Option<bool>, target: &Target) -> String {
    let allocator = buffer.block.allocator.name();
    let block = count(buffer.block.bytes, "byte");
    let smallest = Allocation::of(target, buffer.request as u64).bytes;
    match stays {
        Some(true) if smallest < buffer.block.bytes => format!(
            "That saves too little, so {allocator} keeps the block of {block}, although {} would be enough.",
            commas(smallest)
        ),
        Some(true) => format!("{allocator} keeps the same block of {block}."),
        Some(false) => format!("{allocator} copies the string to a block of {block}."),
        None => format!("{allocator} may keep the block or move the string."),
    }
}

fn too_wide(write: PendingWrite, old: Class) -> String {
    let point = write.widest.expect("ASCII fits every buffer");
    let character = describe(point);
    match write.utf8_offset {
        Some(offset) => format!(
            "Byte {}, which is {}, starts {character}. That does not fit {}.",
            commas(offset),
            spaced_hex(&utf8_of(point)[..1]),
            old.name()
        ),
        None => format!("The next write has {character}, which does not fit {}.", old.name()),
    }
}

fn widest(write: PendingWrite) -> String {
    match write.widest {
        Some(point) => format!(", and {} needs {}", describe(point), Class::of(point).name()),
        None => ", all ASCII".into(),
    }
}

fn capacity_rule(rule: CapacityRule, buffer: &WriterBuffer) -> Option<String> {
    Some(match rule {
        CapacityRule::Unchanged => return None,
        CapacityRule::MinLength => format!(
            "The minimum capacity is the format's length plus {FORMAT_MARGIN}, which is {}.",
            commas(buffer.capacity)
        ),
        CapacityRule::Overallocated { needed, divisor } => format!(
            "More text may follow, so the capacity is {needed} + {needed} / {divisor} = {}.",
            buffer.capacity,
        ),
        CapacityRule::Exact => "This is the last write, so the capacity is exact.".into(),
    })
}

/// `byte 3`, or `bytes 3–5`.
fn numbered([singular, plural]: [&str; 2], range: &Range<usize>) -> String {
    match range.len() {
        1 => format!("{singular} {}", commas(range.start)),
        _ => format!("{plural} {}–{}", commas(range.start), commas(range.end - 1)),
    }
}

fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn utf8_of(point: u32) -> Vec<u8> {
    char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().into_bytes()
}
