//! Whether two references lead to one object, and why.

use super::source::Place;
use super::value::{Arrival, Id, Route, birth};
use crate::layout::Field;
use crate::memory::{Maker, Provenance, Ref};

/// What one `is`, or one comparison of two ids, found.
#[derive(Clone, Debug)]
pub struct Answer {
    pub code: Place,
    pub is_negated: bool,
    /// None where it depends on the process.
    pub is_same: Option<bool>,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    Singleton,
    /// Both go back to one evaluation of this code.
    Assigned(Place),
    Merged {
        folded: Option<Place>,
    },
    InternedConstant,
    Interned,
    /// This code gave back its operand.
    Unchanged(Place),
    ResizedInPlace,

    OtherText,
    CompiledApart,
    MadeAtRuntime(Place),
    /// `+` moved or copied the string while the old block was still in use.
    Relocated,

    MayBeInterned,
    MayBeReused,
}

pub fn is(left: (&Ref, &Arrival), right: (&Ref, &Arrival)) -> (Option<bool>, Reason) {
    let ((a, first), (b, last)) =
        if left.1.order <= right.1.order { (left, right) } else { (right, left) };
    if a.is(b) {
        return (Some(true), why_shared(a, first, last));
    }
    let [one, other] = [a, b].map(birth);
    let may_be = |stand_in: &Provenance, s: &Ref| {
        stand_in.or_else.is_some_and(|it| it == birth(s).place || s.get().meta.is_singleton)
    };
    if (may_be(&one, b) || may_be(&other, a)) && a.get().has_text_of(&b.get()) {
        return (None, Reason::MayBeInterned);
    }
    let at_runtime = [b, a].into_iter().filter(|s| birth(s).by == Maker::Runtime);
    let at_runtime =
        at_runtime.min_by_key(|s| s.get().is_set(Field::Interned) || s.get().meta.is_singleton);
    let reason = match at_runtime {
        _ if !a.get().has_text_of(&b.get()) => Reason::OtherText,
        Some(s) => Reason::MadeAtRuntime(birth(s).code),
        None => Reason::CompiledApart,
    };
    (Some(false), reason)
}

fn why_shared(s: &Ref, first: &Arrival, last: &Arrival) -> Reason {
    let folded = [first, last].into_iter().find_map(|it| match it.route {
        Route::Constant { is_folded: true, .. } => Some(it.code.clone()),
        _ => None,
    });
    match (first.route, last.route) {
        _ if first.order == last.order => Reason::Assigned(first.code.clone()),
        _ if s.get().meta.is_singleton => Reason::Singleton,
        (Route::Constant { compilation: one, .. }, Route::Constant { compilation: other, .. })
            if one == other =>
        {
            Reason::Merged { folded }
        }
        (_, Route::Constant { .. }) => Reason::InternedConstant,
        (_, Route::Intern) => Reason::Interned,
        (_, Route::Operation) => Reason::Unchanged(last.code.clone()),
    }
}

/// An address tells objects apart only while they live: the next object may get a freed one.
pub fn same_id(left: &Id, right: &Id) -> (Option<bool>, Reason) {
    let (first, last) = if left.order <= right.order { (left, right) } else { (right, left) };
    let unmoved = |id: &Id| id.object.upgrade().filter(|s| birth(s).place == id.birth.place);
    let (Provenance { place, .. }, later) = (&first.birth, &last.birth);
    match (unmoved(first), unmoved(last)) {
        _ if *place == later.place && first.birth.code != later.code => {
            (Some(true), Reason::ResizedInPlace)
        }
        (Some(a), Some(b)) => is((&a, &first.arrival), (&b, &last.arrival)),
        _ if *place == later.place => (Some(true), Reason::Assigned(later.code.clone())),
        (Some(_), None) if later.by == Maker::Runtime => {
            (Some(false), Reason::MadeAtRuntime(later.code.clone()))
        }
        _ if later.came_from == Some(*place) => (Some(false), Reason::Relocated),
        _ => (None, Reason::MayBeReused),
    }
}
