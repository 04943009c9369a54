//! Why two references lead to one object, or to two. An answer names all that it depends on, and
//! nothing else.

use std::ptr;

use crate::cpython::layout::Field;
use crate::cpython::memory::{AllocatedBy, AllocationSite};
use crate::cpython::targets::Rules;
use crate::snippet::interpreter::Mode;
use crate::snippet::interpreter::event::State;
use crate::snippet::interpreter::value::{AliasKind, AliasStep, Id, Placement, Reference};
use crate::text::Span;
use crate::text::words::commas;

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
    /// The code is a constant expression, but its result is too long for the compiler to fold.
    OverFoldingLimit,
    /// The intern table doesn't have this literal, so `sys.intern` couldn't give it.
    LiteralNotInterned(Span),
    /// The interpreter created this string for itself, without interning it.
    CreatedAtStartup(Span),
    /// `+` moved or copied the string while the old block was still in use.
    Relocated,
    TwoContainers,
    /// Both objects were alive at one moment.
    BothAlive,

    MayBeInterned,
    MayBeReused,
    /// The model does not know which object this library call or attribute returns.
    UnknownIdentity(Span),
}

pub fn of_references(a: &Reference, b: &Reference, rules: &Rules) -> Vec<Cause> {
    match a.is_same_as(b) {
        Some(true) => why_shared(a, b, rules),
        Some(false) if a.object.get().has_text_of(&b.object.get()) => why_apart(a, b),
        Some(false) => vec![Cause::OtherText],
        None => {
            let sites = [a, b].map(Reference::allocation_site);
            vec![unknown_identity(sites).unwrap_or(Cause::MayBeInterned)]
        }
    }
}

pub fn of_ids(a: &Id, b: &Id, rules: &Rules) -> Vec<Cause> {
    let [_, later] = Id::in_order(a, b);
    vec![match Placement::of(a, b) {
        Placement::Living(a, b) => return of_references(&a, &b, rules),
        Placement::OneContainer => Cause::OneContainer,
        Placement::OneObject => Cause::OneEvaluation(later.allocation_site.span),
        Placement::ResizedInPlace => Cause::ResizedInPlace,
        Placement::BuiltBeside => Cause::MadeAtRuntime(later.allocation_site.span),
        Placement::Relocated => Cause::Relocated,
        Placement::BothAlive => Cause::BothAlive,
        Placement::MayBeReused => {
            unknown_identity([a.allocation_site, b.allocation_site]).unwrap_or(Cause::MayBeReused)
        }
    }]
}

fn unknown_identity(sites: [AllocationSite; 2]) -> Option<Cause> {
    let site = sites.iter().find(|site| site.has_unknown_identity)?;
    Some(Cause::UnknownIdentity(site.span))
}

fn why_shared(a: &Reference, b: &Reference, rules: &Rules) -> Vec<Cause> {
    // Only the hops since the two routes parted say anything about this question.
    let own_hops = |own: &'_ Reference, other: &Reference| -> Vec<(AliasKind, Span)> {
        let is_shared = |hop: &&AliasStep| other.route.hops().any(|it| ptr::eq(it, *hop));
        own.route.hops().take_while(|hop| !is_shared(hop)).map(|hop| (hop.kind, hop.span)).collect()
    };
    let hops = [own_hops(a, b), own_hops(b, a)].concat();
    let (first_of_a, first_of_b) = (a.route.first(), b.route.first());
    if hops.is_empty() {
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
    for (kind, span) in hops.iter().rev() {
        if *kind == AliasKind::GaveBack && !causes.contains(&Cause::GaveBack(*span)) {
            causes.push(Cause::GaveBack(*span));
        }
    }
    // A call of `sys.intern` that gave back its argument matters only if nothing else does.
    if causes.is_empty() {
        causes.extend(hops.first().map(|(_, span)| Cause::InternKept(*span)));
    }
    causes
}

/// Why two expressions that have nothing to do with each other gave one object.
fn why_found_twice(reference: &Reference, origins: [&AliasStep; 2], rules: &Rules) -> Vec<Cause> {
    let allocation_site = reference.allocation_site();
    let folded = origins
        .iter()
        .find(|it| matches!(it.kind, AliasKind::Constant { is_folded: true, .. }))
        .map(|it| it.span);
    if allocation_site.allocated_by == AllocatedBy::Interpreter {
        return vec![Cause::KeptByInterpreter];
    }
    if let [AliasKind::Constant { unit: one, .. }, AliasKind::Constant { unit: other, .. }] =
        origins.map(|it| it.kind)
        && one == other
    {
        let is_interned = reference.object.get().is_set(Field::Interned)
            || allocation_site.stands_in_for.is_some();
        let is_interned_too = is_interned && allocation_site.interned_by.is_none()
            || rules.interns_every_literal_of_a_snippet();
        return vec![Cause::Merged {
            folded,
            is_interned_too: is_interned_too && !reference.object.get().is_bytes(),
        }];
    }
    let mut causes = Vec::from_iter(folded.map(Cause::Folded));
    let is_interned_literal = |origin: &&AliasStep| match (origin.kind, allocation_site.interned_by)
    {
        (AliasKind::Constant { .. }, Some(_)) => origin.span != allocation_site.span,
        (kind, _) => matches!(kind, AliasKind::Constant { .. }),
    };
    causes.extend(allocation_site.interned_by.map(Cause::InternKept));
    if origins.iter().any(is_interned_literal) {
        causes.push(Cause::InternedLiteral);
    }
    let found = origins.iter().filter(|origin| origin.kind == AliasKind::InternFound);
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
            || it.allocation_site().stands_in_for.is_some()
    };
    let is_literal = |it: &Reference| {
        matches!(it.allocation_site().allocated_by, AllocatedBy::Literal | AllocatedBy::Folding)
    };
    let was_interned_by_call = |it: &Reference| {
        it.route
            .hops()
            .any(|hop| matches!(hop.kind, AliasKind::InternKept | AliasKind::InternFound))
    };
    let mut causes = Vec::new();
    for (own, other) in [(a, b), (b, a)] {
        let span = own.allocation_site().span;
        if is_shared(own) {
            continue;
        } else if own.allocation_site().allocated_by == AllocatedBy::Runtime {
            causes.push(Cause::MadeAtRuntime(span));
        } else if own.allocation_site().allocated_by == AllocatedBy::Interpreter {
            causes.push(Cause::CreatedAtStartup(own.route.first().span));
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

/// One sentence, which starts with a small letter.
pub fn in_words(state: &State, causes: &[Cause]) -> String {
    let source = &state.snippet.source;
    let mut clauses = Vec::new();
    let mut remaining = causes;
    if let [Cause::MadeAtRuntime(one), Cause::MadeAtRuntime(other), rest @ ..] = causes {
        let (one, other) = (source.locate(*one), source.locate(*other));
        clauses.push(format!(
            "{one} and {other} each build a new object at run time, without looking for an equal one"
        ));
        remaining = rest;
    }
    clauses.extend(remaining.iter().map(|it| cause(state, *it)));
    clauses.join("; and ") + "."
}

fn cause(state: &State, cause: Cause) -> String {
    let source = &state.snippet.source;
    let interns_all = state.target.rules.interns_every_literal_of_a_snippet();
    let on_line = |span| source.locate(span);
    let unit = unit(state);
    match cause {
        Cause::Singleton { is_bytes: false } => {
            "CPython keeps one ready-made object for '' and for each character below U+0100, and both are that one".into()
        }
        Cause::Singleton { is_bytes: true } => {
            "CPython keeps one ready-made object for b'' and for each single byte, and both are that one".into()
        }
        Cause::OneEvaluation(span) => {
            format!("both are the object from {}, since assigning, passing and storing it never copy it", on_line(span))
        }
        Cause::Merged { folded, is_interned_too } => {
            let merged = match folded {
                Some(span) => format!("the compiler works out {} beforehand, and lets equal constants in one {unit} share one object", source.quote(span)),
                None => format!("the compiler lets equal literals in one {unit} share one object"),
            };
            match (is_interned_too, interns_all) {
                (false, _) => merged,
                (true, true) => merged + ", and this build also interns every literal",
                (true, false) => merged + ", and it also interns a text of only ASCII letters, digits and _",
            }
        }
        Cause::Folded(span) => format!("the compiler works out {} beforehand, and treats it as a literal", source.quote(span)),
        Cause::InternedLiteral if interns_all => "this build interns every literal, which keeps one object for each text".into(),
        Cause::InternedLiteral => {
            "a literal of only ASCII letters, digits and _ is interned, which keeps one object for each text".into()
        }
        Cause::InternKept(span) => format!("{} makes its argument the interned object for this text, and gives it back", on_line(span)),
        Cause::InternFound(span) => format!("{} gives the object that was already interned for this text", on_line(span)),
        Cause::GaveBack(span) => format!("{} has nothing to change, so it gives back the same object, which is safe because it never changes", on_line(span)),
        Cause::ResizedInPlace => "the string grew within the block that it had".into(),
        Cause::KeptByInterpreter => "the interpreter keeps one string for this value, and both are that object".into(),
        Cause::OneContainer => "both lead to one container, since assigning and passing it never copy it".into(),
        Cause::OtherText => "their contents differ, so they can't be one object".into(),
        Cause::CompiledApart if matches!(state.snippet.mode, Mode::Repl | Mode::Cell) => {
            format!("each {unit} is compiled by itself, and this literal is not interned, because it is not a str of only ASCII letters, digits and _")
        }
        Cause::CompiledApart => "they are constants that were compiled apart".into(),
        Cause::MadeAtRuntime(span) => format!("{} builds a new object at run time, without looking for an equal one", on_line(span)),
        Cause::MadeEachTime(span) => format!("{} builds a new object each time, without looking for an equal one", on_line(span)),
        Cause::OverFoldingLimit => {
            format!("the compiler computes a repetition with * in advance only if the length of the result is at most {}", commas(state.target.rules.longest_folded))
        }
        Cause::LiteralNotInterned(span) => format!("the literal {} was never interned, so sys.intern gave another object", on_line(span)),
        Cause::CreatedAtStartup(span) => format!("{} is a string that the interpreter created at startup and did not intern", on_line(span)),
        Cause::UnknownIdentity(span) => format!("the model does not know whether {} gives a new object or an existing one", on_line(span)),
        Cause::Relocated => "+ put the result in another block, while the old one was still in use".into(),
        Cause::TwoContainers => "they are two containers, whatever they hold".into(),
        Cause::BothAlive => "two objects that are alive at the same time never share an address".into(),
        Cause::MayBeInterned => "it depends on whether the interpreter interned this text for its own use before".into(),
        Cause::MayBeReused => "an address is free again once its object is gone or moved, and may be used again".into(),
    }
}

/// What is compiled at once.
fn unit(state: &State) -> &'static str {
    match state.snippet.mode {
        Mode::Script => "file",
        Mode::Function => "function",
        _ if state.snippet.is_in_ipython() => "statement in IPython",
        _ if state.target.rules.prompt_compiles_statements_apart => "statement at the prompt",
        _ => "line at the prompt",
    }
}
