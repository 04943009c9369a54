//! A reference to a str or a bytes object. It records the expressions through which it obtained the
//! object, and these explain the result of an `is`.

use std::rc::Rc;

use crate::cpython::memory::{AllocationSite, Ref};
use crate::text::Span;

/// The maximum length of an alias chain, however often a loop passes the object on.
const MAX_ALIAS_STEPS: usize = 8;

#[derive(Clone, Debug)]
pub struct Reference {
    pub object: Ref,
    /// The latest step, which links to the earlier ones.
    pub alias_chain: Rc<AliasStep>,
}

/// One expression that returned the object. An assignment is not a step.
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
    /// An operation created it, or returned a singleton.
    Created,
    /// An operation had nothing to change, and returned its operand.
    ReturnedOperand,
    /// `sys.intern` returned its argument.
    InternKept,
    /// `sys.intern` found an equal string in its table.
    InternFound,
}

impl Reference {
    pub fn new(object: Ref, span: Span, kind: AliasKind) -> Reference {
        Reference { object, alias_chain: Rc::new(AliasStep { span, kind, previous: None }) }
    }

    /// A reference to the same object, with one more step in its chain.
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
    /// The steps from this one back to the first.
    pub fn steps(&self) -> impl Iterator<Item = &AliasStep> {
        std::iter::successors(Some(self), |step| step.previous.as_deref())
    }

    pub fn first(&self) -> &AliasStep {
        self.steps().last().unwrap_or(self)
    }
}
