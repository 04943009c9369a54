//! Whether two references lead to one object, and everything that this depends on.

use std::ptr;

use crate::layout::Field;
use crate::memory::{Maker, Provenance, WeakRef};
use crate::snippet::value::{Id, Reference, Route, Way};
use crate::target::Rules;
use crate::text::Span;

/// What one `is`, or one comparison of two ids, found.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    /// None where it depends on the process.
    pub is_same: Option<bool>,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Singleton {
        is_bytes: bool,
    },
    /// Both go back to one evaluation of this code.
    OneEvaluation(Span),
    /// Equal constants of one compilation. One of them may have been worked out from others.
    Merged {
        folded: Option<Span>,
        is_interned_too: bool,
    },
    /// The compiler worked this out, and interned the result like a literal.
    Folded(Span),
    InternedLiteral,
    /// This call put the object into the intern table.
    InternKept(Span),
    /// This call found it there.
    InternFound(Span),
    /// This code had nothing to change.
    GaveBack(Span),
    ResizedInPlace,
    KeptByInterpreter,
    OneContainer,

    OtherText,
    CompiledApart,
    MadeAtRuntime(Span),
    /// Two runs of the same code made them.
    MadeEachTime(Span),
    /// The intern table doesn't have this literal, so `sys.intern` couldn't give it.
    LiteralNotInterned(Span),
    /// `+` moved or copied the string while the old block was still in use.
    Relocated,
    TwoContainers,
    /// Both objects were alive at one moment.
    BothAlive,

    MayBeInterned,
    MayBeReused,
}

impl Identity {
    pub fn of(a: &Reference, b: &Reference, rules: &Rules) -> Identity {
        if a.is(b) {
            return Identity { is_same: Some(true), causes: why_shared(a, b, rules) };
        }
        if !a.object.get().has_text_of(&b.object.get()) {
            return Identity::because(Some(false), Cause::OtherText);
        }
        if may_really_be(a, b) || may_really_be(b, a) {
            return Identity::because(None, Cause::MayBeInterned);
        }
        Identity { is_same: Some(false), causes: why_apart(a, b) }
    }

    /// An address tells objects apart only while they live: the next object may get a freed one.
    pub fn of_ids(left: &Id, right: &Id, rules: &Rules) -> Identity {
        let (first, last) = if left.order <= right.order { (left, right) } else { (right, left) };
        let (earlier, later) = (first.provenance, last.provenance);
        let has_one_address = earlier.address == later.address;
        if has_one_address && first.object.is_none() {
            return Identity::because(Some(true), Cause::OneContainer);
        }
        match (first.unmoved(), last.unmoved()) {
            (Some(_), Some(_)) | (None, _) if has_one_address && earlier.span != later.span => {
                Identity::because(Some(true), Cause::ResizedInPlace)
            }
            (Some(a), Some(b)) => Identity::of(&a, &b, rules),
            (None, _) if has_one_address => {
                Identity::because(Some(true), Cause::OneEvaluation(later.span))
            }
            (Some(_), None) if later.maker == Maker::Runtime => {
                Identity::because(Some(false), Cause::MadeAtRuntime(later.span))
            }
            (None, _) if later.moved_from == Some(earlier.address) => {
                Identity::because(Some(false), Cause::Relocated)
            }
            // The later object was there already, so the earlier one can't have had its address.
            (None, _) if later.address.0 < first.order => {
                Identity::because(Some(false), Cause::BothAlive)
            }
            _ => Identity::because(None, Cause::MayBeReused),
        }
    }

    pub fn because(is_same: Option<bool>, cause: Cause) -> Identity {
        Identity { is_same, causes: vec![cause] }
    }
}

impl Id {
    /// The object, if it is still alive and still at this address.
    fn unmoved(&self) -> Option<Reference> {
        let (object, route) = self.object.as_ref()?;
        let reference = Reference { object: WeakRef::upgrade(object)?, route: route.clone() };
        (reference.provenance().address == self.provenance.address).then_some(reference)
    }
}

/// Whether `a` stands for a string of the interpreter's own, which `b` could be.
fn may_really_be(a: &Reference, b: &Reference) -> bool {
    let Provenance { stands_in_for, maker, .. } = a.provenance();
    let is_twin = stands_in_for
        .is_some_and(|it| it == b.provenance().address || b.object.get().meta.is_singleton);
    is_twin || maker == Maker::Interpreter && b.object.get().is_set(Field::Interned)
}

fn why_shared(a: &Reference, b: &Reference, rules: &Rules) -> Vec<Cause> {
    // Only the steps since the two routes parted say anything about this question.
    let own_steps = |own: &'_ Reference, other: &Reference| -> Vec<(Way, Span)> {
        let is_shared = |step: &&Route| other.route.steps().any(|it| ptr::eq(it, *step));
        own.route
            .steps()
            .take_while(|step| !is_shared(step))
            .map(|step| (step.way, step.span))
            .collect()
    };
    let steps = [own_steps(a, b), own_steps(b, a)].concat();
    let (first_of_a, first_of_b) = (a.route.first(), b.route.first());
    if steps.is_empty() {
        return vec![Cause::OneEvaluation(first_of_a.span)];
    }
    let object = a.object.get();
    if object.meta.is_singleton {
        return vec![Cause::Singleton { is_bytes: object.is_bytes() }];
    }

    let mut causes = if ptr::eq(first_of_a, first_of_b) {
        Vec::new()
    } else {
        why_found_twice(a, [first_of_a, first_of_b], rules)
    };
    for (way, span) in steps.iter().rev() {
        if *way == Way::GaveBack && !causes.contains(&Cause::GaveBack(*span)) {
            causes.push(Cause::GaveBack(*span));
        }
    }
    // A call of `sys.intern` that gave back its argument matters only if nothing else does.
    if causes.is_empty() {
        causes.extend(steps.first().map(|(_, span)| Cause::InternKept(*span)));
    }
    causes
}

/// Why two expressions that have nothing to do with each other gave one object.
fn why_found_twice(reference: &Reference, origins: [&Route; 2], rules: &Rules) -> Vec<Cause> {
    let provenance = reference.provenance();
    let folded = origins
        .iter()
        .find(|it| matches!(it.way, Way::Constant { is_folded: true, .. }))
        .map(|it| it.span);
    if provenance.maker == Maker::Interpreter {
        return vec![Cause::KeptByInterpreter];
    }
    if let [Way::Constant { unit: one, .. }, Way::Constant { unit: other, .. }] =
        origins.map(|it| it.way)
        && one == other
    {
        let is_interned =
            reference.object.get().is_set(Field::Interned) || provenance.stands_in_for.is_some();
        let is_interned_too = is_interned && provenance.interned_by.is_none()
            || rules.interns_every_literal_of_a_snippet();
        return vec![Cause::Merged {
            folded,
            is_interned_too: is_interned_too && !reference.object.get().is_bytes(),
        }];
    }
    let mut causes = Vec::from_iter(folded.map(Cause::Folded));
    let is_interned_literal = |origin: &&Route| match (origin.way, provenance.interned_by) {
        (Way::Constant { .. }, Some(_)) => origin.span != provenance.span,
        (way, _) => matches!(way, Way::Constant { .. }),
    };
    causes.extend(provenance.interned_by.map(Cause::InternKept));
    if origins.iter().any(is_interned_literal) {
        causes.push(Cause::InternedLiteral);
    }
    let found = origins.iter().filter(|origin| origin.way == Way::InternFound);
    causes.extend(found.map(|origin| Cause::InternFound(origin.span)));
    if let [.., Cause::InternKept(kept), Cause::InternFound(found)] = causes[..]
        && kept == found
    {
        causes.remove(causes.len() - 2);
    }
    causes.dedup();
    causes
}

/// Why two equal texts are two objects.
fn why_apart(a: &Reference, b: &Reference) -> Vec<Cause> {
    let is_shared = |it: &Reference| {
        let object = it.object.get();
        object.meta.is_singleton
            || object.is_set(Field::Interned)
            || it.provenance().stands_in_for.is_some()
    };
    let is_literal =
        |it: &Reference| matches!(it.provenance().maker, Maker::Literal | Maker::Folding);
    let was_interned_by_call = |it: &Reference| {
        it.route.steps().any(|step| matches!(step.way, Way::InternKept | Way::InternFound))
    };
    let mut causes = Vec::new();
    for (own, other) in [(a, b), (b, a)] {
        let span = own.provenance().span;
        if is_shared(own) {
            continue;
        } else if own.provenance().maker == Maker::Runtime {
            causes.push(Cause::MadeAtRuntime(span));
        } else if is_literal(own) && was_interned_by_call(other) {
            causes.push(Cause::LiteralNotInterned(span));
        }
    }
    match causes[..] {
        [] => vec![Cause::CompiledApart],
        [Cause::MadeAtRuntime(one), Cause::MadeAtRuntime(other)] if one == other => {
            vec![Cause::MadeEachTime(one)]
        }
        _ => causes,
    }
}
