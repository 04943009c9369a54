//! What a question says about a string: its text, its origin and its steps.

use super::{BLANK, BLANK_SIZE, blank_box};
use crate::cpython::targets::Target;
use crate::cpython::{Origin, Step};
use crate::inspect::recipe::{Recipe, Start};
use crate::output::report::rows::{FOLD_ABOVE, Role, kept_indices};
use crate::output::report::{LabelledBox, map};
use crate::output::view::View;
use crate::text::words::{and, commas};
use crate::text::{cell_label, excerpt, preview};

/// A line of a slide fits the boxes of this many characters.
const MAX_CHARACTERS_ON_SLIDE: usize = 12;

/// The parts of a recipe that a question shows. A long text is not kept.
pub struct GivenString {
    /// The string as a title shows it.
    subject: String,
    /// A shorter form, for a table or a button.
    pub label: String,
    pub(super) origin: Origin,
    pub(super) steps: Vec<Step>,
    /// The size and the maxchar, if the user calls `PyUnicode_New`.
    pub(super) call: Option<(i128, u32)>,
    pub(super) explains: bool,
    /// A blank box for each character and for the terminator, before and after the steps.
    pub(super) data_before: Vec<LabelledBox>,
    pub(super) data_after: Vec<LabelledBox>,
}

impl GivenString {
    pub fn of(recipe: &Recipe, view: &View) -> GivenString {
        let (text, call) = match &recipe.start {
            Start::Text(text, _) => (Some(text), None),
            Start::New { size, maxchar, text } => (text.as_ref(), Some((*size, *maxchar))),
        };
        let before = text.map_or(&[][..], |text| text.code_points());
        let mut after = before.to_vec();
        for step in &recipe.steps {
            if let Step::Append(tail) = step {
                after.extend(tail.code_points());
            }
        }
        let name = |literal: String| match map::call_of_new(&recipe.start) {
            Some(call) => call,
            None if recipe.origin() == Origin::Subclass => format!("S({literal})"),
            None => literal,
        };
        let limit = view.limit(FOLD_ABOVE, MAX_CHARACTERS_ON_SLIDE);
        let data = |points: &[u32]| {
            let mut boxes = match (text, points) {
                (None, []) => vec![blank_box(Role::Data, "data", BLANK_SIZE)],
                _ => characters(points, limit),
            };
            boxes.push(blank_box(Role::Terminator, "end", BLANK));
            boxes
        };
        GivenString {
            subject: name(excerpt(before.iter().copied(), 36)),
            label: name(preview(before.iter().copied(), 24)),
            origin: recipe.origin(),
            steps: recipe.steps.clone(),
            call,
            explains: recipe.explains,
            data_before: data(before),
            data_after: data(&after),
        }
    }

    pub fn is_freed(&self) -> bool {
        self.steps.last() == Some(&Step::Free)
    }

    pub(super) fn title(&self, targets: &[Target], view: &View) -> String {
        self.title_of(&self.subject, targets, view)
    }

    /// The title of a page about `subject`, which has the origin and the steps of this string.
    pub(super) fn title_of(&self, subject: &str, targets: &[Target], view: &View) -> String {
        let origin = map::origin_phrase(self.origin);
        let title = format!("{subject}{origin} on {}", view.name_of(targets));
        if self.steps.is_empty() { title } else { format!("{title}, after {}", and(&self.steps)) }
    }
}

/// A long text is folded as in a map. Its widest character stays, since the answer depends on it.
fn characters(points: &[u32], limit: usize) -> Vec<LabelledBox> {
    let widest = points.iter().max().filter(|point| **point >= 0x80);
    let widest = points.iter().position(|point| Some(point) == widest);
    let mut boxes = Vec::new();
    let mut next = 0;
    for index in kept_indices(points.len(), limit, widest) {
        if next < index {
            let more = format!("{} more", commas(index - next));
            let note = format!("Not shown: {more}.");
            boxes.push(LabelledBox::new(Role::Data, "…".into(), more, note));
        }
        boxes.push(blank_box(Role::Data, cell_label(points[index]), BLANK));
        next = index + 1;
    }
    boxes
}
