//! The picture of the buffers in which the UTF-8 decoder builds an example's strings.

use super::example::{Example, render_page};
use crate::Error;
use crate::output::answer::{Input, Request};
use crate::output::report::BufferComparison;
use crate::output::view::Format;

/// Only the buffers, without the steps and the maps. If no string needs a buffer, this is the
/// example's whole result, whose steps say why.
pub fn buffers(example: &Example, format: Format) -> Result<String, Error> {
    let Request { input, targets, view } = example.request(format)?;
    let mut comparison = BufferComparison::default();
    if let Input::Recipes(recipes) = input {
        for recipe in recipes {
            let recipe = recipe?;
            for target in &targets {
                comparison.add(&recipe.inspect(*target)?);
            }
        }
    }
    if comparison.is_empty() {
        return example.answer(format);
    }
    render_page(&view, |view| comparison.page(view))
}
