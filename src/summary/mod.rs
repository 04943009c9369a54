//! The memory use of many strings. Their shapes are counted once, and sizes are then computed for
//! each target.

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
