//! `sys.getsizeof` for values other than str and bytes.

use super::Value;
use crate::cpython::layout::{Layout, Struct};
use crate::cpython::targets::{GcHead, Target};

/// The parts of what `sys.getsizeof` counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct SizeParts {
    /// The garbage collector's header, which `__sizeof__` leaves out.
    pub gc_header: u64,
    pub header: u64,
    /// A number's digits, or a pointer for each item.
    pub content: u64,
    /// The unused capacity of a list.
    pub spare: u64,
}

impl SizeParts {
    /// Returns `None` if the size is unknown.
    pub fn of(value: &Value, target: &Target) -> Option<SizeParts> {
        let rules = target.rules;
        let word = target.word() as u64;
        let object = Layout::of(target).size_of(Struct::Object) as u64;
        let gc_header = if rules.gc_head == GcHead::None { 0 } else { 2 * word };
        let plain = |header, content| SizeParts { header, content, ..SizeParts::default() };
        Some(match value {
            Value::None => plain(object, 0),
            Value::Float(_) => plain(object, 8),
            // On older releases, the size of a digit in a 32-bit build depends on its
            // configuration.
            Value::Bool(_) | Value::Int(_) if word == 8 || rules.zero_has_a_digit => {
                let bits = u64::BITS - value.as_int()?.unsigned_abs().leading_zeros();
                let digits = bits.div_ceil(30).max(rules.zero_has_a_digit.into());
                plain(object + word, 4 * u64::from(digits))
            }
            Value::Tuple(items) => {
                let hash = if rules.tuples_cache_hash { word } else { 0 };
                SizeParts {
                    gc_header,
                    ..plain(object + word + hash, word * items.get().len() as u64)
                }
            }
            Value::List(items) if rules.has_modelled_list_capacity => {
                let array = items.array.get().filter(|array| array.length == items.get().len())?;
                let spare = word * (array.capacity - array.length) as u64;
                SizeParts {
                    gc_header,
                    spare,
                    ..plain(object + 3 * word, word * array.length as u64)
                }
            }
            _ => return None,
        })
    }

    pub fn sizeof(&self) -> u64 {
        self.header + self.content + self.spare
    }

    pub fn getsizeof(&self) -> u64 {
        self.gc_header + self.sizeof()
    }
}
