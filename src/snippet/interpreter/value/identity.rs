//! Whether two references refer to one object, and whether two ids are equal.

use std::any::Any;
use std::rc::{Rc, Weak};

use super::{AliasStep, Reference, UnknownValue, Value};
use crate::cpython::memory::{Address, AllocatedBy, AllocationSite, WeakRef};
use crate::text::Span;

/// An address, as it was when `id` was called.
#[derive(Debug)]
pub struct Id {
    /// Later calls have higher numbers.
    pub order: u32,
    /// The call.
    pub span: Span,
    pub allocation_site: AllocationSite,
    pub referent: Referent,
    /// It may equal an earlier id whose object has been freed.
    pub may_repeat: bool,
}

/// The object that had an address.
#[derive(Debug)]
pub enum Referent {
    Text { object: WeakRef, alias_chain: Rc<AliasStep> },
    Container(Weak<dyn Any>),
}

/// How two addresses are related. An address identifies an object only while the object is alive,
/// because the allocator may reuse it.
pub enum AddressRelation {
    SameContainer,
    /// The same string, which has since been freed.
    SameFreedObject,
    ResizedInPlace,
    /// Both objects are still alive, so `is` can compare them.
    LiveStrings(Reference, Reference),
    /// The later object was allocated while the earlier one was alive.
    AllocatedDuringLifetime,
    /// `+` moved or copied the string while its old block was still in use.
    Relocated,
    /// Both objects were alive at the same time.
    OverlappingLifetimes,
    MayBeReused,
    /// Two tuples, which the compiler may have merged into one constant.
    MayBeMergedTuples,
}

/// The first result of `id` for each address.
#[derive(Default)]
pub struct IdHistory {
    ids: Vec<Rc<UnknownValue>>,
}

impl IdHistory {
    /// Any id after this many may be equal to an earlier one that was not recorded.
    const MAX_IDS: usize = 256;

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Sets `may_repeat` by comparing the id with the earlier ones, and records a new address.
    pub fn record(&mut self, mut id: Id) -> Rc<UnknownValue> {
        let earlier = || self.ids.iter().filter_map(|unknown| unknown.as_id());
        let address = id.allocation_site.address;
        if let Some(same) = earlier().find(|it| it.allocation_site.address == address) {
            id.may_repeat = same.may_repeat;
            return Rc::new(UnknownValue::Id(id));
        }
        let is_full = self.ids.len() == IdHistory::MAX_IDS;
        id.may_repeat =
            is_full || earlier().any(|it| AddressRelation::of(it, &id).is_same().is_none());
        let id = Rc::new(UnknownValue::Id(id));
        if !is_full {
            self.ids.push(id.clone());
        }
        id
    }
}

/// Identifies an item without holding a reference to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ItemIdentity {
    None,
    Bool(bool),
    Int(i64),
    FloatBits(u64),
    Object(Address),
}

impl ItemIdentity {
    /// Returns `None` for a type without a variant here, such as a range or a function.
    pub fn of(item: &Value) -> Option<ItemIdentity> {
        Some(match item {
            Value::None => ItemIdentity::None,
            Value::Bool(truth) => ItemIdentity::Bool(*truth),
            Value::Int(number) => ItemIdentity::Int(*number),
            Value::Float(number) => ItemIdentity::FloatBits(number.to_bits()),
            Value::Str(s) | Value::Bytes(s) => ItemIdentity::Object(s.allocation_site().address),
            Value::List(items) | Value::Tuple(items) => ItemIdentity::Object(items.address),
            Value::Dict(table) | Value::Set(table) => ItemIdentity::Object(table.address),
            _ => return None,
        })
    }
}

impl Reference {
    /// Python's `is`. Returns `None` if one is a proxy or has an unknown identity, and the texts
    /// are equal.
    pub fn is_same_as(&self, other: &Reference) -> Option<bool> {
        if self.is(other) {
            // An empty bytes that is not the singleton: an operation may return either object.
            let is_second_empty = self.length() == 0 && self.allocation_site().has_unknown_identity;
            return (!is_second_empty).then_some(true);
        }
        let is_uncertain = self.may_really_be(other) || other.may_really_be(self);
        if is_uncertain && self.object.has_text_of(&other.object) { None } else { Some(false) }
    }

    fn may_really_be(&self, other: &Reference) -> bool {
        let AllocationSite { proxy_for, has_unknown_identity, .. } = self.allocation_site();
        let is_proxy = proxy_for
            .is_some_and(|it| it == other.allocation_site().address || other.object.is_singleton());
        is_proxy || has_unknown_identity
    }
}

impl Id {
    /// Sorts two ids by the time of their calls.
    pub fn in_order<'a>(a: &'a Id, b: &'a Id) -> [&'a Id; 2] {
        if a.order <= b.order { [a, b] } else { [b, a] }
    }

    /// The string, if it is still alive and still at this address.
    fn unmoved(&self) -> Option<Reference> {
        let Referent::Text { object, alias_chain } = &self.referent else { return None };
        let reference = Reference { object: object.upgrade()?, alias_chain: alias_chain.clone() };
        (reference.allocation_site().address == self.allocation_site.address).then_some(reference)
    }

    pub fn is_text_of_unknown_identity(&self) -> bool {
        matches!(self.referent, Referent::Text { .. }) && self.allocation_site.has_unknown_identity
    }

    fn may_be_constant_tuple(&self) -> bool {
        matches!(self.referent, Referent::Container(_)) && self.allocation_site.has_unknown_identity
    }

    fn is_in_use(&self) -> bool {
        match &self.referent {
            Referent::Text { .. } => self.unmoved().is_some(),
            Referent::Container(container) => container.strong_count() > 0,
        }
    }
}

impl AddressRelation {
    pub fn of(a: &Id, b: &Id) -> AddressRelation {
        let [first, last] = Id::in_order(a, b);
        let has_same_address = first.allocation_site.address == last.allocation_site.address;
        if has_same_address && matches!(first.referent, Referent::Container(_)) {
            AddressRelation::SameContainer
        } else if has_same_address && first.allocation_site.span != last.allocation_site.span {
            AddressRelation::ResizedInPlace
        } else if let (Some(a), Some(b)) = (first.unmoved(), last.unmoved()) {
            AddressRelation::LiveStrings(a, b)
        } else if has_same_address {
            AddressRelation::SameFreedObject
        } else if first.may_be_constant_tuple() && last.may_be_constant_tuple() {
            AddressRelation::MayBeMergedTuples
        } else if first.is_text_of_unknown_identity() || last.is_text_of_unknown_identity() {
            AddressRelation::MayBeReused
        } else if first.unmoved().is_some()
            && last.allocation_site.allocated_by == AllocatedBy::Runtime
            && matches!(last.referent, Referent::Text { .. })
        {
            AddressRelation::AllocatedDuringLifetime
        } else if last.allocation_site.moved_from == Some(first.allocation_site.address) {
            AddressRelation::Relocated
        } else if first.is_in_use() || last.allocation_site.address.0 < first.order {
            AddressRelation::OverlappingLifetimes
        } else {
            AddressRelation::MayBeReused
        }
    }

    pub fn is_same(&self) -> Option<bool> {
        match self {
            AddressRelation::SameContainer
            | AddressRelation::SameFreedObject
            | AddressRelation::ResizedInPlace => Some(true),
            AddressRelation::LiveStrings(a, b) => a.is_same_as(b),
            AddressRelation::AllocatedDuringLifetime
            | AddressRelation::Relocated
            | AddressRelation::OverlappingLifetimes => Some(false),
            AddressRelation::MayBeReused | AddressRelation::MayBeMergedTuples => None,
        }
    }
}
