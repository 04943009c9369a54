//! Python's names for its codecs. Snippets and `--encoding` both use this table.
//!
//! `tests/scripts/record-codec-names` writes `names.txt`, and describes its format.

/// A name that `codecs.lookup` accepts in the newest release.
pub struct CodecName {
    /// In lower case and with underscores, such as `iso_8859_1`.
    pub name: &'static str,
    /// The module in Python's `encodings` package that has the codec, such as `latin_1`.
    pub module: &'static str,
    /// False if some release from 3.8 lacks this name, or uses it for another codec.
    pub is_in_every_release: bool,
}

impl CodecName {
    pub fn all() -> impl Iterator<Item = CodecName> {
        include_str!("names.txt").lines().flat_map(|line| {
            let module = line.split(' ').next().unwrap_or(line);
            line.split(' ').map(move |word| CodecName {
                name: word.trim_end_matches('?'),
                module,
                is_in_every_release: !word.ends_with('?'),
            })
        })
    }
}
