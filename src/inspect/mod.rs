//! One string: how it is made, the result, and its comparison with real bytes.

pub(crate) mod annotate;
pub(crate) mod dump;
pub(crate) mod inspection;
pub(crate) mod recipe;
pub(crate) mod verdict;
