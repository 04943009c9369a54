//! Bytes as people paste them: from `bytes.hex()`, `xxd -p`, a C array, or gdb's `x/Nxb`.

use crate::Error;
use crate::text::excerpt;

pub fn from_hex(text: &str) -> Result<Vec<u8>, Error> {
    let is_from_gdb = text.contains(':');
    let mut words = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
        .peekable();
    let mut bytes = Vec::new();
    while let Some(word) = words.next() {
        // gdb's address column is `0x7f01:` or `0x7f01 <symbol+8>:`.
        if word.ends_with(':') && (word.starts_with("0x") || word.starts_with('<'))
            || words.peek().is_some_and(|next| next.starts_with('<'))
        {
            continue;
        }
        let refuse = |why: &str| {
            let word = excerpt(word.chars().map(u32::from), 24);
            Error::Input(format!(
                "{word}, at offset {} of the dump, {why}. Give bytes as bytes.hex(), xxd -p or \
                 gdb's x/Nxb print them",
                bytes.len()
            ))
        };
        let prefixed = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
        let digits = prefixed.unwrap_or(word);
        let decoded = match digits.len() {
            _ if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_hexdigit()) => {
                Err(refuse("is not hex"))
            }
            3.. if is_from_gdb && prefixed.is_some() => {
                Err(refuse("is a word, whose byte order is unknown"))
            }
            1 if prefixed.is_some() => {
                hex::decode(format!("0{digits}")).map_err(|_| refuse("is not hex"))
            }
            _ => hex::decode(digits).map_err(|_| refuse("has an odd number of digits")),
        };
        bytes.extend(decoded?);
    }
    Ok(bytes)
}
