//! A reference to a str or a bytes, which remembers how it came by its object. That is what
//! explains an `is`.

use std::rc::Rc;

use crate::cpython::memory::{AllocationSite, Ref};
use crate::text::Span;

/// A route keeps no more hops than this, however long a loop passes its object on.
const LONGEST_ROUTE: usize = 8;

#[derive(Clone, Debug)]
pub struct Reference {
    pub object: Ref,
    /// The latest hop, which leads back to the others.
    pub route: Rc<AliasStep>,
}

/// The expression that last gave the object, and those before it. Assignment is no hop.
#[derive(Debug)]
pub struct AliasStep {
    pub span: Span,
    pub kind: AliasKind,
    pub previous: Option<Rc<AliasStep>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasKind {
    /// `unit` counts the compilations: one for a file, and many at the prompt.
    Constant { unit: usize, is_folded: bool },
    /// An operation built it, or took a singleton.
    Made,
    /// An operation had nothing to change, and gave back its operand.
    GaveBack,
    /// `sys.intern` gave back its argument.
    InternKept,
    /// `sys.intern` found an equal string in its table.
    InternFound,
}

impl Reference {
    pub fn new(object: Ref, span: Span, kind: AliasKind) -> Reference {
        Reference { object, route: Rc::new(AliasStep { span, kind, previous: None }) }
    }

    /// The same object, one hop further on.
    pub fn passed_through(&self, span: Span, kind: AliasKind) -> Reference {
        let is_known = self.route.hops().any(|hop| hop.span == span && hop.kind == kind);
        if is_known || self.route.hops().count() == LONGEST_ROUTE {
            return self.clone();
        }
        let route = AliasStep { span, kind, previous: Some(self.route.clone()) };
        Reference { object: self.object.clone(), route: Rc::new(route) }
    }

    pub fn is(&self, other: &Reference) -> bool {
        self.object.is(&other.object)
    }

    pub fn length(&self) -> usize {
        self.object.length()
    }

    pub fn allocation_site(&self) -> AllocationSite {
        self.object.allocation_site().unwrap_or_default()
    }
}

impl AliasStep {
    /// From this hop back to the first.
    pub fn hops(&self) -> impl Iterator<Item = &AliasStep> {
        std::iter::successors(Some(self), |hop| hop.previous.as_deref())
    }

    pub fn first(&self) -> &AliasStep {
        self.hops().last().unwrap_or(self)
    }
}
