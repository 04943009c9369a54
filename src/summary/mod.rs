//! The memory bill for many strings: count their shapes once, then price them for each target.

mod bill;
mod census;
mod duplicates;
mod price;
mod scan;
mod survey;
mod what_ifs;

pub use bill::{Bill, Change, Kind, Parts, Sharing, Waste, WhatIf, Widener};
pub use survey::{Pieces, Survey};
