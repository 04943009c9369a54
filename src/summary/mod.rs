//! The memory bill for many strings: count their shapes once, then price them for each target.

mod bill;
mod census;
mod duplicates;
mod price;
mod scan;
mod survey;

pub use bill::{Bill, Kind, Parts, Sharing, Waste, WhatIf, Widener};
pub use survey::Survey;
