//! What a summary reports. These types are also its JSON.

use schemars::JsonSchema;
use serde::Serialize;

/// The memory use of many strings on one target. Every size is in bytes.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Bill {
    /// How many strings there are.
    pub strings: u64,
    /// The sum of `sys.getsizeof`, as Python would add it up.
    pub getsizeof: u64,
    /// The total size of the allocated blocks. Singletons are shared, so they count as 0.
    pub allocated: u64,
    /// Whether some of `allocated` depends on the C library's `malloc`.
    pub allocated_is_estimate: bool,
    /// The parts that add up to `allocated`.
    pub parts: Parts,
    /// One pointer for each string, as a list holds them. Not part of `allocated`.
    pub pointers: u64,
    /// How many of the strings are singletons.
    pub singletons: u64,
    /// ASCII, Latin-1, UCS-2 and UCS-4.
    pub kinds: Vec<Kind>,
    /// The characters that add the most memory by making their strings wider.
    pub culprits: Vec<Widener>,
    /// Alternatives, the greatest saving first.
    pub what_ifs: Vec<WhatIf>,
    /// With `--duplicates`.
    #[serde(flatten)]
    pub sharing: Option<Sharing>,
}

/// Where the allocated bytes go.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Parts {
    /// The structs.
    pub headers: u64,
    /// The characters at one byte each.
    pub text: u64,
    /// The extra bytes of characters that are stored in two or four bytes.
    pub widening: u64,
    /// The zero after each string.
    pub terminators: u64,
    /// The bytes that the allocator adds by rounding sizes up.
    pub rounding: u64,
}

/// The strings of one class.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Kind {
    /// `ASCII`, `Latin-1`, `UCS-2` or `UCS-4`.
    pub name: &'static str,
    /// Bytes per character.
    pub kind: usize,
    /// How many there are.
    pub strings: u64,
    /// The total size of their allocated blocks.
    pub allocated: u64,
}

/// A character, and the extra memory of the strings whose widest character it is, compared with
/// ASCII strings of the same length.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Widener {
    /// The character.
    pub code_point: u32,
    /// How many strings have it as their widest.
    pub strings: u64,
    /// The extra bytes for wider characters and terminators.
    pub widening: u64,
    /// The extra bytes for the longer struct.
    pub headers: u64,
    /// The line of the first such string, counted from 1.
    pub line: u64,
}

/// Another way to store the same strings.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WhatIf {
    /// An identifier that is stable between releases.
    pub id: Change,
    /// A description for people, which may change between releases.
    pub change: String,
    /// The total size of the allocated blocks after the change.
    pub allocated: u64,
    /// The bytes saved. It is negative if the change needs more memory.
    pub saving: i64,
}

/// A possible change to the strings or to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Change {
    /// Run on the newest release.
    NewerRelease,
    /// Run on a free-threaded build.
    FreeThreaded,
    /// Run on a build with the GIL.
    WithGil,
    /// Keep `bytes` in UTF-8 in place of `str`.
    Utf8Bytes,
    /// Every UTF-8 cache gets filled.
    Utf8Caches,
    /// Each string comes straight from the UTF-8 decoder, which may allocate too much and then
    /// shrink the block.
    DecodedFromUtf8,
    /// Intern every string.
    InternAll,
    /// Intern only the strings that occur more than once.
    InternRepeated,
}

/// The memory use of equal strings, and what interning them would save.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sharing {
    /// How many different strings there are.
    pub distinct: u64,
    /// The size of the second and later copies.
    pub duplicated: u64,
    /// The size of the dict that interning every string would fill.
    pub intern_table: u64,
    /// `duplicated` minus `intern_table`. Negative where interning everything costs memory.
    pub net_saving: i64,
    /// The repeated strings that waste the most memory.
    pub repeats: Vec<Waste>,
}

/// A string that occurs more than once.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Waste {
    /// The string's start, as a Python literal that may end in `…`.
    pub preview: String,
    /// How often it occurs.
    pub count: u64,
    /// The size of the second and later copies.
    pub wasted: u64,
}
