//! The reasons of a run as elements of a page.

use super::{codecs, container_size, omitted};
use crate::cpython::memory::{BitRange, BlockName, bits_of};
use crate::output::report::{Element, Map, Page, mojibake, rows};
use crate::snippet::reasons::{About, Figure, Reason};
use crate::snippet::run::Run;

pub const IDENTITY_ADVICE: &str = "Python guarantees that a is b after b = a, but not that equal strings are one object. To compare texts, use ==.";

/// All reasons except those about cost, which are shown beside the cost tables.
pub fn page(run: &Run, limit: usize) -> Page<'static> {
    let reasons: Vec<&Reason> = run.reasons.iter().filter(|it| it.about != About::Cost).collect();
    let mut page = Vec::new();
    for (position, reason) in reasons.iter().enumerate().take(limit) {
        page.extend(elements(&without_repeats(reason, &reasons[..position])));
        page.extend(figure(reason));
    }
    page.extend(omitted(reasons.len(), limit, "reason"));
    if reasons.iter().any(|reason| causes(reason).is_some()) {
        page.push(Element::Aside(IDENTITY_ADVICE.into()));
    }
    page
}

pub fn elements(reason: &Reason) -> Page<'static> {
    let mut page = vec![Element::Text(reason.sentences.join(" "))];
    page.extend(reason.advice.clone().map(Element::Code));
    page
}

/// A slide has two paragraphs: the first sentence, and all the others with the fix.
pub fn on_slide(reason: &Reason) -> Page<'static> {
    let (first, rest) = reason.sentences.split_at(1);
    let paragraphs = [first, rest].into_iter().filter(|sentences| !sentences.is_empty());
    let paragraphs = paragraphs.map(|sentences| Element::Text(sentences.join(" ")));
    paragraphs.chain(reason.advice.clone().map(Element::Code)).collect()
}

/// Removes the sentences that an earlier reason already has. The first sentence is kept, because it
/// names the code.
fn without_repeats(reason: &Reason, earlier: &[&Reason]) -> Reason {
    let mut shortened = reason.clone();
    let rest = shortened.sentences.split_off(1);
    let is_new = |sentence: &String| !earlier.iter().any(|it| it.sentences.contains(sentence));
    shortened.sentences.extend(rest.into_iter().filter(is_new));
    if let Some(Figure::Identity { result, .. }) = &reason.figure
        && earlier.last().is_some_and(|last| causes(last) == causes(reason))
    {
        shortened.sentences[0] = format!("{result}, for the same reason.");
    }
    shortened
}

/// The causes of the result of an `is`, or `None` for any other reason.
pub fn causes(reason: &Reason) -> Option<&str> {
    let Some(Figure::Identity { causes, .. }) = &reason.figure else { return None };
    Some(causes)
}

pub fn figure(reason: &Reason) -> Option<Element<'static>> {
    Some(match reason.figure.as_ref()? {
        Figure::Codec(failure) => Element::BoxRow(codecs::figure(failure)),
        Figure::Mojibake(found) => Element::BoxRow(mojibake::figure(found)),
        Figure::ContainerSize(list) => Element::ScaleDiagram(container_size::figure(list)),
        Figure::Memory { object, bytes } => {
            let read = BitRange { block: BlockName::Object, bits: bits_of(bytes.clone()) };
            Element::Map(Map::of_rows(
                rows::rows(object, vec![read], rows::Folding::DEFAULT).collect(),
                object.target.word(),
            ))
        }
        Figure::Identity { .. } => return None,
    })
}
