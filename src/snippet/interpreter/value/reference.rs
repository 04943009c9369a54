//! A reference to a str or a bytes, which remembers how it came by its object. That is what
//! explains an `is`.

use std::rc::Rc;

use crate::cpython::memory::{AllocationSite, Ref};
use crate::text::Span;

/// A route keeps no more hops than this, however long a loop passes its object on.
const MAX_ALIAS_STEPS: usize = 8;

#[derive(Clone, Debug)]
pub struct Reference {
    pub object: Ref,
    /// The latest hop, which leads back to the others.
    pub alias_chain: Rc<AliasStep>,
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
    Created,
    /// An operation had nothing to change, and gave back its operand.
    ReturnedOperand,
    /// `sys.intern` gave back its argument.
    InternKept,
    /// `sys.intern` found an equal string in its table.
    InternFound,
}

impl Reference {
    pub fn new(object: Ref, span: Span, kind: AliasKind) -> Reference {
        Reference { object, alias_chain: Rc::new(AliasStep { span, kind, previous: None }) }
    }

    /// The same object, one hop further on.
    pub fn passed_through(&self, span: Span, kind: AliasKind) -> Reference {
        let is_known = self.alias_chain.steps().any(|step| step.span == span && step.kind == kind);
        if is_known || self.alias_chain.steps().count() == MAX_ALIAS_STEPS {
            return self.clone();
        }
        let alias_chain = AliasStep { span, kind, previous: Some(self.alias_chain.clone()) };
        Reference { object: self.object.clone(), alias_chain: Rc::new(alias_chain) }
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
    pub fn steps(&self) -> impl Iterator<Item = &AliasStep> {
        std::iter::successors(Some(self), |step| step.previous.as_deref())
    }

    pub fn first(&self) -> &AliasStep {
        self.steps().last().unwrap_or(self)
    }
}
