//! A reference to a str or a bytes, which remembers how it came by its object. That is what
//! explains an `is`.

use std::rc::Rc;

use crate::memory::{Provenance, Ref};
use crate::text::Span;

/// A route keeps no more steps than this, however long a loop passes its object on.
const LONGEST_ROUTE: usize = 8;

#[derive(Clone, Debug)]
pub struct Reference {
    pub object: Ref,
    pub route: Rc<Route>,
}

/// The expression that last gave the object, and those before it. Assignment is no step.
#[derive(Debug)]
pub struct Route {
    pub span: Span,
    pub way: Way,
    pub previous: Option<Rc<Route>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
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
    pub fn new(object: Ref, span: Span, way: Way) -> Reference {
        Reference { object, route: Rc::new(Route { span, way, previous: None }) }
    }

    /// The same object, one step further on.
    pub fn passed_through(&self, span: Span, way: Way) -> Reference {
        let is_known = self.route.steps().any(|step| step.span == span && step.way == way);
        if is_known || self.route.steps().count() == LONGEST_ROUTE {
            return self.clone();
        }
        let route = Route { span, way, previous: Some(self.route.clone()) };
        Reference { object: self.object.clone(), route: Rc::new(route) }
    }

    pub fn is(&self, other: &Reference) -> bool {
        self.object.is(&other.object)
    }

    pub fn length(&self) -> usize {
        self.object.length()
    }

    pub fn provenance(&self) -> Provenance {
        self.object.provenance().unwrap_or_default()
    }
}

impl Route {
    /// From this step back to the first.
    pub fn steps(&self) -> impl Iterator<Item = &Route> {
        std::iter::successors(Some(self), |step| step.previous.as_deref())
    }

    pub fn first(&self) -> &Route {
        self.steps().last().unwrap_or(self)
    }
}
