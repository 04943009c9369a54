//! Windows-1252 as Python has it: Latin-1, with other characters for 27 of the bytes 80 to 9f.
//! The web's table also takes the five bytes that are left, which Python refuses.

use std::ops::Range;

const OWN_BYTES: Range<u8> = 0x80..0xa0;

/// The character of each of those bytes, or NUL.
const OWN_CHARACTERS: [char; 32] = [
    '€', '\0', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\0', 'Ž', '\0', //
    '\0', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\0', 'ž', 'Ÿ',
];

pub fn decode(byte: u8) -> Option<u32> {
    if !OWN_BYTES.contains(&byte) {
        return Some(byte.into());
    }
    match OWN_CHARACTERS[usize::from(byte - OWN_BYTES.start)] {
        '\0' => None,
        c => Some(c.into()),
    }
}

pub fn encode(point: u32) -> Option<u8> {
    match u8::try_from(point) {
        Ok(byte) => (!OWN_BYTES.contains(&byte)).then_some(byte),
        Err(_) => OWN_BYTES.into_iter().find(|byte| decode(*byte) == Some(point)),
    }
}
