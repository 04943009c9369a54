//! The memory use of many strings. Their shapes are counted once, and sizes are then computed for
//! each target.

mod address_map;
pub mod audit;
mod duplicates;
mod histogram;
mod report;
mod scan;
mod sizes;
mod survey;
mod what_ifs;

pub use address_map::AddressMap;
pub use report::{Bill, Change, Kind, Parts, Sharing, Waste, WhatIf, Widener};
pub use survey::{ChunkedText, Survey};
