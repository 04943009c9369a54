//! Substring search in linear time.

use memchr::memmem;

/// The indices of up to `max_count` non-overlapping occurrences, from the left. An empty needle
/// occurs before each character, and at the end.
pub fn occurrences(text: &[u32], needle: &[u32], max_count: usize) -> Vec<usize> {
    if needle.is_empty() {
        return (0..=text.len()).take(max_count).collect();
    }
    let text = as_bytes(text);
    let needle = as_bytes(needle);
    memmem::find_iter(&text, &needle).take(max_count).map(|offset| offset / 3).collect()
}

/// Like `occurrences`, but searches from the right. The indices are still in increasing order.
pub fn last_occurrences(text: &[u32], needle: &[u32], max_count: usize) -> Vec<usize> {
    if needle.is_empty() {
        return (text.len().saturating_sub(max_count.saturating_sub(1))..=text.len())
            .take(max_count)
            .collect();
    }
    let text = as_bytes(text);
    let needle = as_bytes(needle);
    let mut found: Vec<_> =
        memmem::rfind_iter(&text, &needle).take(max_count).map(|offset| offset / 3).collect();
    found.reverse();
    found
}

/// Three bytes for each code point. Only the first has its top bit set, so that no match can start
/// in the middle of a character.
fn as_bytes(text: &[u32]) -> Vec<u8> {
    let encode =
        |point: &u32| [0x80 | (point >> 14) as u8, (point >> 7 & 0x7f) as u8, (point & 0x7f) as u8];
    text.iter().flat_map(encode).collect()
}
