//! The memory bill for many strings: count their shapes once, then price them for each target.

mod bill;
mod census;
mod duplicates;
mod price;
mod read;
mod scan;

pub use bill::{Bill, Parts};
pub use read::{Progress, Survey};
