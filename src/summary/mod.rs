//! The memory bill for many strings: count their shapes once, then price them for each target.

pub mod audit;
mod bill;
mod census;
mod duplicates;
mod marks;
mod price;
mod scan;
mod survey;
mod what_ifs;

pub use bill::{Bill, Change, Kind, Parts, Sharing, Waste, WhatIf, Widener};
pub use marks::Marks;
pub use survey::{Pieces, Survey};
