//! The renderers. Each receives finished text and figures, and only formats them.

mod bidi;
mod diagrams;
mod figures;
pub mod html;
pub mod json;
pub mod markdown;
mod sequence;
mod short_map;
pub mod svg;
mod table;
mod terminal;
mod theme;

pub use terminal::Terminal;
