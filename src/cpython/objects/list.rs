//! The capacity of a list's array, which is the list's field `allocated`.

use crate::cpython::targets::Rules;

/// A list's length and capacity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Array {
    pub length: usize,
    pub capacity: usize,
    /// `ob_item` is not NULL. That is also true of an array that was resized to a capacity of 0.
    pub is_allocated: bool,
}

impl Array {
    pub fn exact(length: usize) -> Array {
        Array::with_capacity(length, length)
    }

    pub fn with_capacity(length: usize, capacity: usize) -> Array {
        Array { length, capacity, is_allocated: capacity > 0 }
    }

    /// `list_resize`. It keeps an array that would be at least half full. Otherwise it
    /// over-allocates by an eighth, so that repeated appends seldom copy.
    pub fn resized(self, length: usize, rules: &Rules) -> Array {
        let min_length = if rules.small_lists_never_shrink && self.capacity <= 32 {
            0
        } else {
            self.capacity / 2
        };
        if (min_length..=self.capacity).contains(&length) {
            return Array { length, ..self };
        }
        let capacity = if length == 0 {
            0
        } else if !rules.lists_grow_in_fours {
            length + length / 8 + if length < 9 { 3 } else { 6 }
        } else {
            let overallocated = (length + length / 8 + 6) / 4 * 4;
            // CPython does not over-allocate for a step that is larger than the spare capacity
            // would be.
            let is_large_step = length.saturating_sub(self.length) > overallocated - length;
            if is_large_step { length.next_multiple_of(4) } else { overallocated }
        };
        Array { length, capacity, is_allocated: true }
    }

    pub fn appended(self, rules: &Rules) -> Array {
        if self.length < self.capacity && rules.append_never_shrinks {
            return Array { length: self.length + 1, ..self };
        }
        self.resized(self.length + 1, rules)
    }

    /// After as many appends as it takes to reach this length.
    pub fn appended_to(self, length: usize, rules: &Rules) -> Array {
        (self.length..length).fold(self, |array, _| array.appended(rules))
    }

    /// `list_ass_slice`, which `remove` and `del` also call.
    pub fn spliced(self, length: usize, rules: &Rules) -> Array {
        match length {
            0 => Array::default(),
            _ if length == self.length => self,
            _ => self.resized(length, rules),
        }
    }

    /// `list_extend` with a list or a tuple.
    pub fn extended(self, added: usize, rules: &Rules) -> Array {
        match added {
            0 => self,
            _ if !self.is_allocated && rules.preallocates_on_extend => {
                Array::with_capacity(added, added.next_multiple_of(2))
            }
            _ => self.resized(self.length + added, rules),
        }
    }

    /// `list_extend` with any other iterable. It reserves the `expected` number of items, and
    /// shrinks at the end.
    pub fn extended_by_length_hint(self, expected: usize, added: usize, rules: &Rules) -> Array {
        let mut array = Array { length: self.length, ..self.extended(expected, rules) };
        for _ in 0..added {
            array = if array.length < array.capacity {
                Array { length: array.length + 1, ..array }
            } else {
                array.appended(rules)
            };
        }
        array.resized(array.length, rules)
    }
}
