//! Surprises that come from which names share an object: printed ids, and a change to a container.

use std::rc::Rc;

use super::{Cause, Finding, Identity};
use crate::memory::Address;
use crate::snippet::value::{Id, Unknown, Value};
use crate::snippet::vm::Vm;

impl Vm<'_> {
    /// An id that is turned into text is held against the one before it, as its reader will do.
    pub fn observe_shown_id(&mut self, shown: &Rc<Unknown>) {
        let Unknown::Id(later) = &**shown else { return };
        let previous = self.trace.last_shown_id.replace(shown.clone());
        let Some(Unknown::Id(earlier)) = previous.as_deref() else { return };
        if earlier.object.is_none() || later.object.is_none() || earlier.order == later.order {
            return;
        }
        let span = std::mem::replace(&mut self.span, later.span);
        if self.may_look() {
            let identity = Identity::of_ids(earlier, later, self.rules());
            let is_asked_again = self.is_asked_again(earlier, later);
            let has_other_text = identity.causes == [Cause::OtherText];
            let may_be_reused = identity.causes == [Cause::MayBeReused];
            if is_asked_again && (identity.is_same == Some(false) || may_be_reused) {
                self.find(Finding::IdOfAnotherString {
                    earlier: earlier.span,
                    made_by: later.provenance.span,
                    may_be_reused,
                });
            } else if !has_other_text && identity.is_same.is_some() {
                self.find(Finding::Ids { earlier: earlier.span, identity });
            }
        }
        self.span = span;
    }

    /// `before == id(s)`. Returns whether the ids are equal, if that is known.
    pub fn observe_compared_ids(&mut self, a: &Id, b: &Id, is_negated: bool) -> Option<bool> {
        let identity = Identity::of_ids(a, b, self.rules());
        let (earlier, later) = if a.order <= b.order { (a, b) } else { (b, a) };
        if identity.causes != [Cause::OtherText] || !self.is_asked_again(earlier, later) {
            return self.observe_identity(identity, is_negated);
        }
        let span = std::mem::replace(&mut self.span, later.span);
        self.find(Finding::IdOfAnotherString {
            earlier: earlier.span,
            made_by: later.provenance.span,
            may_be_reused: false,
        });
        self.span = span;
        identity.is_same
    }

    /// The same code in two places. One `id(s)` in a loop gives many ids, which surprises nobody.
    fn is_asked_again(&self, earlier: &Id, later: &Id) -> bool {
        let source = &self.snippet.source;
        earlier.span != later.span && source.code(earlier.span) == source.code(later.span)
    }

    /// The first change to a list, a dict or a set that two names lead to.
    pub fn observe_change(&mut self, container: Address) {
        if self.trace.has_told_of_a_shared_container || !self.is_first_look() {
            return;
        }
        let type_if_held = |value: &Option<Value>| match value {
            Some(held @ Value::List(list)) if list.address == container => Some(held.type_name()),
            Some(held @ (Value::Dict(table) | Value::Set(table))) if table.address == container => {
                Some(held.type_name())
            }
            _ => None,
        };
        let mut holders = Vec::new();
        for (name, global) in &self.globals {
            holders.extend(type_if_held(&global.value).map(|it| (name.to_string(), it)));
        }
        for frame in &self.frames {
            for (name, cell) in frame.variables() {
                let name = || format!("{name} in {}()", frame.scope.name);
                let held = type_if_held(&cell.borrow()).filter(|_| frame.is_call);
                holders.extend(held.map(|it| (name(), it)));
            }
        }
        if let [(one, type_name), .., (other, _)] = &holders[..] {
            self.trace.has_told_of_a_shared_container = true;
            let (names, type_name) = ([one.clone(), other.clone()], type_name.to_string());
            self.find(Finding::SharedContainerChanged { type_name, names });
        }
    }
}
