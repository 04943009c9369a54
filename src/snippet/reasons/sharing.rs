//! One container that several names or several slots refer to.

use super::{About, Detector, DetectorInput, Reason, location, name};
use crate::snippet::interpreter::event::{Event, State};
use crate::snippet::interpreter::syntax::Operator;
use crate::snippet::interpreter::value::Value;

pub const SHARED_LIST: Detector =
    Detector { id: "shared-list", about: About::Is, input: DetectorInput::Events(shared_list) };

/// A change to a list, a dict or a set that two names refer to.
fn shared_list(event: &Event, state: &State) -> Option<Reason> {
    let Event::Changed(address) = *event else { return None };
    let mut variables = state.top_level_variables();
    for call in state.calls() {
        let locals = call.bound_variables().into_iter();
        variables.extend(
            locals.map(|(name, value)| (format!("{name} in {}()", call.scope.name), value)),
        );
    }
    variables.retain(|(_, value)| match value {
        Value::List(list) => list.address == address,
        Value::Dict(table) | Value::Set(table) => table.address == address,
        _ => false,
    });
    let [(one, container), .., (other, _)] = &variables[..] else { return None };
    let type_name = container.type_name();
    let sentences = [
        format!(
            "{} changes the one {type_name} that both {} and {} refer to.",
            location(state),
            name(one),
            name(other)
        ),
        format!(
            "Unlike a string, a {type_name} can change, and assigning or passing it does not copy it."
        ),
    ];
    Some(Reason::new(state.span, sentences))
}

pub const REPEATED_REFERENCES: Detector = Detector {
    id: "repeated-references",
    about: About::Is,
    input: DetectorInput::Events(repeated_references),
};

/// `[[]] * 3`. It is ignored if no item is mutable.
fn repeated_references(event: &Event, state: &State) -> Option<Reason> {
    let Event::Operating { operator: Operator::Multiply, left, right } = *event else {
        return None;
    };
    let ((Value::List(items) | Value::Tuple(items), Value::Int(2..))
    | (Value::Int(2..), Value::List(items) | Value::Tuple(items))) = (left, right)
    else {
        return None;
    };
    let can_change = |item: &Value| matches!(item, Value::List(_) | Value::Dict(_) | Value::Set(_));
    items.get().iter().take(64).find(|item| can_change(item))?;
    let sentences = [
        format!(
            "{} repeats references and copies no object, so several slots refer to one container.",
            location(state)
        ),
        "A comprehension builds a new container for each slot.".into(),
    ];
    Some(Reason::new(state.span, sentences))
}
