//! What an audit reports. These types are also its JSON, and every size is in bytes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Advice, PathId};
use crate::summary::Bill;

/// A summary's report, extended with figures that can only be measured on live objects. Its
/// `getsizeof` is measured too.
#[derive(Serialize, JsonSchema)]
pub struct AuditReport {
    #[serde(flatten)]
    pub bill: Bill,
    pub utf8_caches: u64,
    pub wstr_caches: u64,
    /// The part of `getsizeof` that is in the `__dict__` of instances of subclasses of str.
    pub instance_dicts: u64,
    /// The size of the strings that equal one counted earlier and that `sys.intern` accepts.
    pub copies: u64,
    pub bytes_saving: u64,
    /// The totals for each dict key. Empty if `samples` is false.
    pub by_key: BTreeMap<String, KeyTally>,
    /// Each string is counted under one of its shortest paths.
    pub by_path: BTreeMap<String, PathTally>,
    /// Sorted by saving, greatest first. The savings of two entries for one path overlap.
    pub advice: Vec<Advice>,
    /// The paths that have malformed strings, with the highest count first.
    pub malformed: Vec<Malformed>,
    pub unseen: Vec<Unseen>,
    pub skipped: Vec<Skipped>,
    /// The resident memory of the process, if the whole process was audited.
    pub process_memory: Option<u64>,
    /// How many interned strings are never freed, if the whole process was audited on 3.12 or later.
    pub immortal_interned: Option<u64>,
    /// Whether the report contains text from the program's data.
    pub samples: bool,
}

/// The measured memory use of a group of strings.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Tally {
    pub strings: u64,
    pub getsizeof: u64,
    pub utf8_caches: u64,
    pub wstr_caches: u64,
    /// The extra bytes needed to store characters in more than one byte each.
    pub widening: u64,
    /// The size of the strings that equal one counted earlier and that `sys.intern` accepts.
    pub copies: u64,
    /// The saving from storing UTF-8 `bytes`, for the non-ASCII strings that would become smaller.
    pub bytes_saving: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct KeyTally {
    /// The values under the key.
    #[serde(flatten)]
    pub values: Tally,
    /// The number of distinct str objects that are used as this key.
    pub key_objects: u64,
    /// The size of all but one of those objects.
    pub key_copies: u64,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct PathTally {
    #[serde(flatten)]
    pub tally: Tally,
    /// The start of the first string, as a Python literal that may end in `…`. Null without samples.
    pub sample: Option<String>,
    /// The same for the last string, which in a list or a dict is usually the newest.
    pub last_sample: Option<String>,
}

/// The strings at one path that break an invariant of CPython.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Malformed {
    pub path: String,
    pub count: u64,
}

/// Text that is not held as str objects, as in an Arrow array.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unseen<P = String> {
    pub path: P,
    #[serde(rename = "type")]
    pub type_name: String,
    pub nbytes: u64,
}

/// Objects that the audit did not traverse. The strings that they refer to are not counted.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Skipped<P = String> {
    /// The local variables of other threads, which a free-threaded build can't read safely.
    Threads { count: u64 },
    /// Objects of one type that refer to code, such as modules and classes.
    Code {
        #[serde(rename = "type")]
        type_name: String,
        count: u64,
        /// The path of the first one.
        path: P,
    },
    /// Objects of one type that do not report all their references to the garbage collector.
    Opaque {
        #[serde(rename = "type")]
        type_name: String,
        count: u64,
        path: P,
    },
    /// Arrays of one type that are slices, and keep a larger array of objects alive.
    View {
        #[serde(rename = "type")]
        type_name: String,
        count: u64,
        path: P,
    },
}

impl Skipped<PathId> {
    pub(super) fn with_path(self, text_of: impl Fn(PathId) -> Option<String>) -> Option<Skipped> {
        Some(match self {
            Skipped::Threads { count } => Skipped::Threads { count },
            Skipped::Code { type_name, count, path } => {
                Skipped::Code { type_name, count, path: text_of(path)? }
            }
            Skipped::Opaque { type_name, count, path } => {
                Skipped::Opaque { type_name, count, path: text_of(path)? }
            }
            Skipped::View { type_name, count, path } => {
                Skipped::View { type_name, count, path: text_of(path)? }
            }
        })
    }
}

impl Tally {
    pub(super) fn merge(&mut self, more: Tally) {
        self.strings += more.strings;
        self.getsizeof += more.getsizeof;
        self.utf8_caches += more.utf8_caches;
        self.wstr_caches += more.wstr_caches;
        self.widening += more.widening;
        self.copies += more.copies;
        self.bytes_saving += more.bytes_saving;
    }

    pub fn caches(&self) -> u64 {
        self.utf8_caches + self.wstr_caches
    }
}
