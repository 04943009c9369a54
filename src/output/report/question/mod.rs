//! Pages whose answers are blank, for a class to predict.
//!
//! A question is built only from what is given: a recipe or the source of a snippet, the targets,
//! and the fields that they declare. Nothing here receives an `Inspection` or a `Run`, so a page
//! cannot contain an answer, in its text or in the shape of a figure.

mod comparison;
mod given;
mod header;
mod snippet;
mod string;
mod structs;

pub use comparison::comparison;
pub use given::GivenString;
pub use snippet::snippet;
pub use string::string;
pub use structs::structs;

use super::rows::Role;
use super::{BoxRow, Column, Element, LabelledBox, Table};
use crate::Error;

const BLANK: &str = "?";
const BLANK_SIZE: &str = "? bytes";

/// The error for a view or an input that has no question, such as `a dump`.
pub fn refusal(subject: &str) -> Error {
    Error::Input(format!(
        "{subject} can't be shown as a question. For a string, choose the map, the brief view, \
         the forms, an enlarged part, the pool or the drawing of the structs. For a snippet, \
         choose the result of the whole run"
    ))
}

fn blank_box(role: Role, label: impl Into<String>, blank: &str) -> LabelledBox {
    LabelledBox::new(role, label.into(), blank.into(), "Predict what belongs in this blank.".into())
}

/// Boxes whose total size is blank. They are not drawn to scale, since that would show the sizes.
fn blank_total(subject: impl Into<String>, tiles: Vec<LabelledBox>) -> Element<'static> {
    let size = Some(BLANK_SIZE.into());
    Element::BoxRow(BoxRow { subject: subject.into(), size, tiles, ..BoxRow::default() })
}

fn add_blank_column(table: &mut Table, column: Column<&str>) {
    table.add_column(column, std::iter::repeat(BLANK.into()));
}

/// The sentence that says what to predict.
fn prompt(task: &str) -> Element<'static> {
    Element::Text(format!("Predict {task}."))
}
