//! Explains the result of an `is`, and whether two ids are equal.

use std::rc::Rc;

use super::causes::{self, IdentityCause};
use super::folding::FoldingLimit;
use super::{About, Detector, DetectorInput, Figure, Reason, StatefulDetector, Topic};
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::syntax::Relation;
use crate::snippet::interpreter::value::{AddressRelation, Id, Referent, UnknownValue, Value};

pub const IS: Detector = Detector {
    id: "identity",
    about: About::Is,
    input: DetectorInput::EventHistory(|| Box::<Identities>::default()),
};

/// Every `is` between strings, bytes, lists, dicts or sets, and every `==` between ids. `is None`,
/// numbers and tuples are ignored.
#[derive(Default)]
struct Identities {
    folding_limit: FoldingLimit,
}

impl StatefulDetector for Identities {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        self.folding_limit.on_event(event, state);
        let Event::Compared { relation, left, right } = *event else { return None };
        let rules = &state.target.rules;
        let of_containers = |is_same: bool| {
            (
                Some(is_same),
                vec![if is_same {
                    IdentityCause::SameContainer
                } else {
                    IdentityCause::DifferentContainers
                }],
            )
        };
        let (is_same, mut causes) = match (relation, left, right) {
            (Relation::Equal | Relation::NotEqual, Value::Unknown(a), Value::Unknown(b)) => {
                let [earlier, later] = Id::in_order(a.as_id()?, b.as_id()?);
                let causes = causes::of_ids(earlier, later, rules);
                if causes == [IdentityCause::DifferentText]
                    && is_same_call_elsewhere(earlier, later, state)
                {
                    return Some(different_string_reason(earlier, later, state));
                }
                (AddressRelation::of(earlier, later).is_same(), causes)
            }
            _ if !matches!(relation, Relation::Is | Relation::IsNot) => return None,
            (_, Value::Str(a), Value::Str(b)) | (_, Value::Bytes(a), Value::Bytes(b)) => {
                (a.is_same_as(b), causes::of_references(a, b, rules))
            }
            (_, Value::List(a), Value::List(b)) => of_containers(Rc::ptr_eq(a, b)),
            (_, Value::Dict(a), Value::Dict(b)) | (_, Value::Set(a), Value::Set(b)) => {
                of_containers(Rc::ptr_eq(a, b))
            }
            _ => return None,
        };
        self.folding_limit.extend_causes(&mut causes);
        let is_negated = matches!(relation, Relation::IsNot | Relation::NotEqual);
        let answer = match is_same.map(|is_same| is_same != is_negated) {
            Some(true) => "True",
            Some(false) => "False",
            None => "Unknown",
        };
        let source = &state.snippet.source;
        let occurs_twice = source.text.matches(source.code(state.span)).count() > 1;
        let question =
            if occurs_twice { source.locate(state.span) } else { source.quote(state.span) };
        let causes = causes::describe(state, &causes);
        // `a is b is False` would read badly, so the question ends in a question mark.
        let result = format!("{question}? {answer}");
        let sentence = format!("{result}: {causes}");
        Some(Reason {
            topic: Topic::Identity { code: state.span, is_same },
            figure: Some(Figure::Identity { is_same, result, causes }),
            ..Reason::new(state.span, [sentence])
        })
    }
}

pub const PRINTED_IDS: Detector = Detector {
    id: "printed-ids",
    about: About::Is,
    input: DetectorInput::EventHistory(|| Box::<PrintedIds>::default()),
};

/// Compares each printed id of a string with the previous one, as a reader of the output would. It
/// ignores a single `id(s)` in a loop, and different texts unless identical code gave both ids.
#[derive(Default)]
struct PrintedIds {
    previous: Option<Rc<UnknownValue>>,
    folding_limit: FoldingLimit,
}

impl StatefulDetector for PrintedIds {
    fn detect(&mut self, event: &Event, state: &State) -> Option<Reason> {
        self.folding_limit.on_event(event, state);
        let Event::Formatting(shown) = *event else { return None };
        let later = shown.as_id()?;
        let previous = self.previous.replace(shown.clone())?;
        let earlier = previous.as_id()?;
        let are_strings =
            [earlier, later].iter().all(|id| matches!(id.referent, Referent::Text { .. }));
        if !are_strings || earlier.span == later.span {
            return None;
        }
        let is_same = AddressRelation::of(earlier, later).is_same();
        let mut causes = causes::of_ids(earlier, later, &state.target.rules);
        let has_changed = is_same == Some(false) || causes == [IdentityCause::MayBeReused];
        if has_changed
            && is_same_call_elsewhere(earlier, later, state)
            && earlier.order < later.allocation_site.address.0
        {
            return Some(different_string_reason(earlier, later, state));
        }
        if causes == [IdentityCause::DifferentText] {
            return None;
        }
        self.folding_limit.extend_causes(&mut causes);
        let verb = if is_same? { "equals" } else { "differs from" };
        let [first, second] = [earlier, later].map(|id| state.snippet.source.locate(id.span));
        let sentence = format!("{second} {verb} {first}: {}", causes::describe(state, &causes));
        Some(Reason { topic: Topic::Causes(causes), ..Reason::new(later.span, [sentence]) })
    }
}

/// Whether both ids come from identical code, such as `id(s)`, at two places in the source.
fn is_same_call_elsewhere(earlier: &Id, later: &Id, state: &State) -> bool {
    let source = &state.snippet.source;
    earlier.span != later.span && source.code(earlier.span) == source.code(later.span)
}

fn different_string_reason(earlier: &Id, later: &Id, state: &State) -> Reason {
    let source = &state.snippet.source;
    let mut sentences = vec![format!(
        "A string never changes, so {} is the id of a different string than on line {}: the one from {}.",
        source.locate(later.span),
        source.line(earlier.span),
        source.locate(later.allocation_site.span)
    )];
    if AddressRelation::of(earlier, later).is_same().is_none() {
        sentences
            .push("Its id may still be the same, because a freed address can be reused.".into());
    }
    Reason::new(later.span, sentences)
}
