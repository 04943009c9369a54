//! What changed between two audits.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The part of a bill's JSON that is compared.
#[derive(Deserialize)]
pub struct Totals {
    #[serde(flatten)]
    all: Amounts,
    by_path: BTreeMap<String, Amounts>,
}

/// A tally in which any figure may be negative.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Amounts {
    pub strings: i64,
    pub getsizeof: i64,
    pub utf8_caches: i64,
    pub wstr_caches: i64,
    pub copies: i64,
    pub bytes_saving: i64,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sample: String,
}

/// The later audit less the earlier one.
#[derive(Serialize, JsonSchema)]
pub struct Growth {
    #[serde(flatten)]
    pub all: Amounts,
    /// Only the paths whose count or size changed.
    pub by_path: BTreeMap<String, Amounts>,
}

impl Growth {
    pub fn between(before: &Totals, after: &Totals) -> Growth {
        let nothing = Amounts::default();
        let paths: BTreeSet<_> = before.by_path.keys().chain(after.by_path.keys()).collect();
        let mut by_path = BTreeMap::new();
        for path in paths {
            let earlier = before.by_path.get(path).unwrap_or(&nothing);
            let change = after.by_path.get(path).unwrap_or(&nothing).less(earlier);
            if change.strings != 0 || change.getsizeof != 0 {
                by_path.insert(path.clone(), change);
            }
        }
        Growth { all: after.all.less(&before.all), by_path }
    }
}

impl Amounts {
    fn less(&self, earlier: &Amounts) -> Amounts {
        Amounts {
            strings: self.strings - earlier.strings,
            getsizeof: self.getsizeof - earlier.getsizeof,
            utf8_caches: self.utf8_caches - earlier.utf8_caches,
            wstr_caches: self.wstr_caches - earlier.wstr_caches,
            copies: self.copies - earlier.copies,
            bytes_saving: self.bytes_saving - earlier.bytes_saving,
            sample: if self.sample.is_empty() { &earlier.sample } else { &self.sample }.clone(),
        }
    }
}
