//! The JSON contract. These types are what is printed, and the schema is derived from them.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::pool::Pool;
use super::snippet::Snippet;
use super::structs::{BitPlace, Declared};
use crate::cpython::targets;
use crate::output::report::faults::FaultNote;
use crate::output::report::glossary::Term;
use crate::output::report::live::DifferenceText;
use crate::summary::Bill;
use crate::summary::audit::{AuditReport, Growth};

/// One line of pystr-inspect's output: one string, snippet or summary on one target.
#[derive(Serialize, JsonSchema)]
pub struct Record<'a> {
    /// The version of this format. New keys may come without a new version.
    pub schema: u8,
    pub target: Target,
    /// `checked against a real interpreter` or `derived from headers`.
    pub layout: &'static str,
    /// With `--lines`: the line's number, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(flatten)]
    pub body: Body<'a>,
    /// With `--explain`: each thing that the interpreter decided or did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
    /// With `--explain`: the calls to the object allocator that made the string, in order. Null if
    /// some of them are not modelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocations: Option<Nullable<Vec<AllocatorCall>>>,
    /// With `--new` and a text: what is wrong with the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faults: Option<Vec<FaultNote>>,
    /// With `--then`: what each step changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<Vec<Then>>,
    /// With `--structs`: each struct of a `str`, from the innermost out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structs: Option<Vec<Declared>>,
    /// With `--structs=c`, `=rust` or `=ctypes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declarations: Option<String>,
    /// With `--pool`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<Pool>,
    /// With `--live`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Live<'a>>,
    /// With `--decode`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decode: Option<Decode>,
    /// From the Python module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Seen<'a> {
    /// The start of `sys.version`.
    pub release: &'a str,
    /// `hex(id(s))`.
    pub address: String,
    /// How many of its references the call itself holds.
    pub held: u64,
    pub faults: Vec<FaultNote>,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Target {
    pub python: String,
    pub platform: String,
    pub debug: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Body<'a> {
    Map(Box<Map<'a>>),
    /// CPython would raise.
    Raised {
        repr: Nullable<Streamed<'a>>,
        raises: &'a str,
        message: &'a str,
    },
    /// A dump with no struct to read: it is too short, or the debug allocator has overwritten it.
    #[schemars(extend("required" = ["repr", "decode"], "not" = {"required": ["struct"]}))]
    Truncated {
        repr: (),
    },
    /// `--structs` without a string.
    #[schemars(extend("required" = ["structs"], "not" = {"required": ["repr"]}))]
    Structs {},
    Summary(&'a Bill),
    Snippet(Box<Snippet<'a>>),
    Term(&'a Term),
    /// From the Python module.
    Audit(&'a AuditReport),
    /// From the Python module: the difference between two audits.
    Growth(&'a Growth),
}

#[derive(Serialize, JsonSchema)]
pub struct Map<'a> {
    /// A Python literal of the text; null where the characters are unwritten, or are not in the dump.
    pub repr: Nullable<Streamed<'a>>,
    /// The text itself. Null where `repr` is, and if the text has a surrogate.
    pub text: Nullable<Streamed<'a>>,
    /// Each bit-field of `state` by name. An unknown one is null.
    #[schemars(with = "std::collections::BTreeMap<String, Option<u8>>")]
    #[serde(serialize_with = "as_object")]
    pub state: Vec<(&'static str, Option<u8>)>,
    pub length: Number,
    pub kind: usize,
    #[serde(rename = "struct")]
    pub structure: &'static str,
    /// The first occurrence of the highest code point.
    pub widest: Nullable<Widest>,
    /// The first character that forces the string's class; null for ASCII.
    pub decides: Nullable<Widest>,
    /// `str.__sizeof__(s)`.
    pub sizeof: Number,
    /// `sys.getsizeof(s)`.
    pub getsizeof: Number,
    /// The total size of the blocks that the allocator returned.
    pub allocated: Number,
    pub allocated_is_estimate: bool,
    /// Left out with `--brief`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks: Option<Vec<Block<'a>>>,
    /// With `--forms`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forms: Option<Forms<'a>>,
    /// Only if the text looks like UTF-8 that was read as something else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mojibake: Option<Mojibake>,
}

#[derive(Serialize, JsonSchema)]
pub struct Mojibake {
    /// The text as it was meant.
    pub text: String,
    /// `cp1252` or `latin-1`.
    pub read_as: &'static str,
    /// Only if the string is so long that `text` is just its start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Forms<'a> {
    pub graphemes: usize,
    pub code_points: usize,
    /// Hex; null for a text with a surrogate, which Python can't encode.
    pub utf8: Nullable<Streamed<'a>>,
    pub utf16le: Nullable<Streamed<'a>>,
    pub utf32le: Nullable<Streamed<'a>>,
    pub nfc: Normal,
    pub nfd: Normal,
    /// `sys.getsizeof(s.encode())`.
    pub bytes_getsizeof: Nullable<u64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Normal {
    pub length: usize,
    pub getsizeof: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Widest {
    pub index: usize,
    pub code_point: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Block<'a> {
    /// `object`, `data`, `utf8` or `wstr`.
    pub name: &'static str,
    pub size: usize,
    /// Hex, with 0 for every bit that isn't known.
    pub bytes: Streamed<'a>,
    /// Hex, with 1 for every bit whose value is known. In a modelled string, these are the bits
    /// that are the same in all processes.
    pub known: Streamed<'a>,
    /// They cover the block exactly, in order.
    pub fields: Vec<Field>,
}

#[derive(Serialize, JsonSchema)]
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub size: usize,
    /// Null for padding.
    pub c_type: Nullable<&'static str>,
    /// The struct that declares it; null for characters.
    #[serde(rename = "struct")]
    pub structure: Nullable<&'static str>,
    #[serde(flatten)]
    pub value: Value,
    /// For a pointer that isn't NULL, the block that it points into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_to: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<Vec<BitField>>,
}

#[derive(Serialize, JsonSchema)]
pub struct BitField {
    pub name: &'static str,
    /// In bits from the start of `state`, in declaration order.
    pub offset: usize,
    pub width: usize,
    #[serde(flatten)]
    pub place: BitPlace,
    #[serde(flatten)]
    pub value: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct Value {
    /// Null if it is unknown, and for `state`, padding and characters, which are not a single number.
    pub value: Nullable<Number>,
    /// Why some of its bits aren't known: `address`, `uninitialised` or `history`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<&'static str>,
    pub meaning: String,
}

/// A hash, an address, or a number whose magnitude is 2^53 or more is a string, so that no reader
/// rounds it.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Number {
    Exact(i64),
    Text(String),
}

/// A key that is always there, though its value may be null.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Nullable<T> {
    Some(T),
    Null,
}

#[derive(Serialize, JsonSchema)]
pub struct Step {
    pub title: String,
    pub detail: String,
    /// The C function in which it happens on this release.
    pub function: &'static str,
    pub wrote: Vec<Bytes>,
}

#[derive(Serialize, JsonSchema)]
pub struct AllocatorCall {
    /// `malloc`, `realloc` or `free`.
    pub call: &'static str,
    /// The requested size. For `free`, the size with which the block was requested.
    pub size: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Bytes {
    pub block: &'static str,
    pub offset: usize,
    pub size: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Then {
    pub step: &'static str,
    pub note: String,
    /// Ordinary Python code that does this.
    pub cause: &'static str,
    /// The names of the fields that changed.
    pub changed: Vec<&'static str>,
    /// `sys.getsizeof(s)` afterwards, and by how much that grew.
    pub getsizeof: u64,
    pub grew: i64,
    /// For an append: whether the object was resized, and not replaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_place: Option<bool>,
    /// For `free`: whether the object was freed. The sizes are then those that it had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freed: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Live<'a> {
    pub matches: bool,
    /// False for a snippet outside the modelled subset of Python, where nothing is compared.
    pub modelled: bool,
    /// The keys of a snippet's record that come from the model, and not from the interpreter.
    pub from_model: &'static [&'static str],
    /// The start of `sys.version`.
    pub release: &'a str,
    pub differences: Vec<DifferenceText>,
    /// How many bytes have a bit that the model knows.
    pub compared: usize,
    /// How many of those agree.
    pub agreeing: usize,
    /// The object was already in this interpreter: a singleton, or an interned string.
    pub already_there: bool,
    /// The fields that earlier use of the object has set. They do not count as differences.
    pub inherited: Vec<DifferenceText>,
    /// How the interpreter differs from the nearest modelled target.
    pub notes: &'a [String],
}

#[derive(Serialize, JsonSchema)]
pub struct Decode {
    pub valid: bool,
    /// It has the signs of a block that went back to the allocator.
    pub freed: bool,
    pub faults: Vec<FaultNote>,
    /// The minimum number of bytes that a truncated dump lacks.
    pub missing: Number,
    /// Bytes past the object's end, which were ignored.
    pub leftover: usize,
    /// The other targets that fit as well as the one shown.
    pub also_fits: Vec<Target>,
    pub notes: Vec<String>,
}

/// A string that is written as it is made, since it may run to a hundred megabytes.
#[derive(JsonSchema)]
#[schemars(inline, description = "")]
pub struct Streamed<'a>(#[schemars(with = "String")] pub Box<dyn Display + 'a>);

/// Keeps the order of the entries.
fn as_object<S: Serializer>(
    entries: &[(&str, Option<u8>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().copied())
}

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl From<targets::Target> for Target {
    fn from(target: targets::Target) -> Target {
        Target {
            python: target.version().to_string(),
            platform: target.platform().to_string(),
            debug: target.is_debug(),
        }
    }
}

impl From<i128> for Number {
    fn from(number: i128) -> Number {
        if number.abs() < 1 << 53 {
            Number::Exact(number as i64)
        } else {
            Number::Text(number.to_string())
        }
    }
}

impl<T> From<Option<T>> for Nullable<T> {
    fn from(option: Option<T>) -> Nullable<T> {
        option.map_or(Nullable::Null, Nullable::Some)
    }
}
