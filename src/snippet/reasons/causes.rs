//! Why two references refer to one object, or to two. An answer lists every cause that it depends
//! on, and no others.

use std::ptr;

use crate::cpython::memory::AllocatedBy;
use crate::cpython::targets::Rules;
use crate::snippet::interpreter::Mode;
use crate::snippet::interpreter::event::State;
use crate::snippet::interpreter::value::{AddressRelation, AliasKind, AliasStep, Id, Reference};
use crate::text::Span;
use crate::text::words::commas;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdentityCause {
    Singleton {
        is_bytes: bool,
    },
    /// Both references come from one evaluation of this code.
    OneEvaluation(Span),
    /// Equal constants of one compilation were merged. `folded` is set if one was constant-folded.
    Merged {
        folded: Option<Span>,
        is_interned_too: bool,
    },
    /// The compiler folded this expression, and interned the result like a literal.
    Folded(Span),
    InternedLiteral,
    /// This call put the object into the intern table.
    InternKept(Span),
    /// This call found the object in the intern table.
    InternFound(Span),
    /// This operation had nothing to change, so it returned its operand.
    ReturnedOperand(Span),
    ResizedInPlace,
    CachedByInterpreter,
    SameContainer,

    DifferentText,
    CompiledSeparately,
    BuiltAtRuntime(Span),
    /// Two executions of the same code created the objects.
    BuiltEachTime(Span),
    /// The code is a constant expression, but its result is too long for the compiler to fold.
    OverFoldingLimit,
    /// This literal is not in the intern table, so `sys.intern` could not return it.
    LiteralNotInterned(Span),
    /// The interpreter created this string for itself, without interning it.
    CreatedAtStartup(Span),
    /// `+` moved or copied the string while the old block was still in use.
    Relocated,
    DifferentContainers,
    /// Both objects were alive at the same time.
    OverlappingLifetimes,

    MayBeInterned,
    MayBeReused,
    MayBeMergedTuples,
    /// The model does not know which object this library call or attribute returns.
    UnknownIdentity(Span),
}

pub fn of_references(a: &Reference, b: &Reference, rules: &Rules) -> Vec<IdentityCause> {
    match a.is_same_as(b) {
        Some(true) => why_shared(a, b, rules),
        Some(false) if a.object.has_text_of(&b.object) => why_distinct(a, b),
        Some(false) => vec![IdentityCause::DifferentText],
        None => {
            let sites = [a, b].map(Reference::allocation_site);
            match sites.iter().find(|site| site.has_unknown_identity) {
                Some(site) => vec![IdentityCause::UnknownIdentity(site.span)],
                None => vec![IdentityCause::MayBeInterned],
            }
        }
    }
}

pub fn of_ids(a: &Id, b: &Id, rules: &Rules) -> Vec<IdentityCause> {
    let [_, later] = Id::in_order(a, b);
    vec![match AddressRelation::of(a, b) {
        AddressRelation::LiveStrings(a, b) => return of_references(&a, &b, rules),
        AddressRelation::SameContainer => IdentityCause::SameContainer,
        AddressRelation::SameFreedObject => {
            IdentityCause::OneEvaluation(later.allocation_site.span)
        }
        AddressRelation::ResizedInPlace => IdentityCause::ResizedInPlace,
        AddressRelation::AllocatedDuringLifetime => {
            IdentityCause::BuiltAtRuntime(later.allocation_site.span)
        }
        AddressRelation::Relocated => IdentityCause::Relocated,
        AddressRelation::OverlappingLifetimes => IdentityCause::OverlappingLifetimes,
        AddressRelation::MayBeReused => {
            match [a, b].iter().find(|id| id.is_text_of_unknown_identity()) {
                Some(id) => IdentityCause::UnknownIdentity(id.allocation_site.span),
                None => IdentityCause::MayBeReused,
            }
        }
        AddressRelation::MayBeMergedTuples => IdentityCause::MayBeMergedTuples,
    }]
}

fn why_shared(a: &Reference, b: &Reference, rules: &Rules) -> Vec<IdentityCause> {
    // Only the steps that the two references do not share explain why they are one object.
    let own_steps = |own: &'_ Reference, other: &Reference| -> Vec<(AliasKind, Span)> {
        let is_shared = |step: &&AliasStep| other.alias_chain.steps().any(|it| ptr::eq(it, *step));
        own.alias_chain
            .steps()
            .take_while(|step| !is_shared(step))
            .map(|step| (step.kind, step.span))
            .collect()
    };
    let steps = [own_steps(a, b), own_steps(b, a)].concat();
    let (first_of_a, first_of_b) = (a.alias_chain.first(), b.alias_chain.first());
    if steps.is_empty() {
        return vec![IdentityCause::OneEvaluation(first_of_a.span)];
    }
    let object = &a.object;
    if object.is_singleton() {
        return vec![IdentityCause::Singleton { is_bytes: object.is_bytes() }];
    }

    let mut causes = if ptr::eq(first_of_a, first_of_b) {
        Vec::new()
    } else {
        why_found_twice(a, [first_of_a, first_of_b], rules)
    };
    for (kind, span) in steps.iter().rev() {
        if *kind == AliasKind::ReturnedOperand
            && !causes.contains(&IdentityCause::ReturnedOperand(*span))
        {
            causes.push(IdentityCause::ReturnedOperand(*span));
        }
    }
    // A call of `sys.intern` that returned its argument is mentioned only if there is no other
    // cause.
    if causes.is_empty() {
        causes.extend(steps.first().map(|(_, span)| IdentityCause::InternKept(*span)));
    }
    causes
}

/// Why two independent expressions evaluated to one object.
fn why_found_twice(
    reference: &Reference,
    origins: [&AliasStep; 2],
    rules: &Rules,
) -> Vec<IdentityCause> {
    let allocation_site = reference.allocation_site();
    let folded = origins
        .iter()
        .find(|it| matches!(it.kind, AliasKind::Constant { is_folded: true, .. }))
        .map(|it| it.span);
    if allocation_site.allocated_by == AllocatedBy::Interpreter {
        return vec![IdentityCause::CachedByInterpreter];
    }
    if let [AliasKind::Constant { unit: one, .. }, AliasKind::Constant { unit: other, .. }] =
        origins.map(|it| it.kind)
        && one == other
    {
        let is_interned = reference.object.is_interned() || allocation_site.proxy_for.is_some();
        let is_interned_too = is_interned && allocation_site.interned_by.is_none()
            || rules.interns_every_literal_of_a_snippet();
        return vec![IdentityCause::Merged {
            folded,
            is_interned_too: is_interned_too && !reference.object.is_bytes(),
        }];
    }
    let mut causes = Vec::from_iter(folded.map(IdentityCause::Folded));
    let is_interned_literal = |origin: &&AliasStep| match (origin.kind, allocation_site.interned_by)
    {
        (AliasKind::Constant { .. }, Some(_)) => origin.span != allocation_site.span,
        (kind, _) => matches!(kind, AliasKind::Constant { .. }),
    };
    causes.extend(allocation_site.interned_by.map(IdentityCause::InternKept));
    if origins.iter().any(is_interned_literal) {
        causes.push(IdentityCause::InternedLiteral);
    }
    let found = origins.iter().filter(|origin| origin.kind == AliasKind::InternFound);
    causes.extend(found.map(|origin| IdentityCause::InternFound(origin.span)));
    if let [.., IdentityCause::InternKept(kept), IdentityCause::InternFound(found)] = causes[..]
        && kept == found
    {
        causes.remove(causes.len() - 2);
    }
    causes.dedup();
    causes
}

/// Why two equal texts are two objects.
fn why_distinct(a: &Reference, b: &Reference) -> Vec<IdentityCause> {
    let is_shared = |it: &Reference| {
        it.object.is_singleton()
            || it.object.is_interned()
            || it.allocation_site().proxy_for.is_some()
    };
    let is_literal = |it: &Reference| {
        matches!(it.allocation_site().allocated_by, AllocatedBy::Literal | AllocatedBy::Folding)
    };
    let was_interned_by_call = |it: &Reference| {
        it.alias_chain
            .steps()
            .any(|step| matches!(step.kind, AliasKind::InternKept | AliasKind::InternFound))
    };
    let mut causes = Vec::new();
    for (own, other) in [(a, b), (b, a)] {
        let span = own.allocation_site().span;
        if is_shared(own) {
            continue;
        } else if own.allocation_site().allocated_by == AllocatedBy::Runtime {
            causes.push(IdentityCause::BuiltAtRuntime(span));
        } else if own.allocation_site().allocated_by == AllocatedBy::Interpreter {
            causes.push(IdentityCause::CreatedAtStartup(own.alias_chain.first().span));
        } else if is_literal(own) && was_interned_by_call(other) {
            causes.push(IdentityCause::LiteralNotInterned(span));
        }
    }
    match causes[..] {
        [] => vec![IdentityCause::CompiledSeparately],
        [IdentityCause::BuiltAtRuntime(one), IdentityCause::BuiltAtRuntime(other)]
            if one == other =>
        {
            vec![IdentityCause::BuiltEachTime(one)]
        }
        _ => causes,
    }
}

/// Returns one sentence, which starts with a lower-case letter.
pub fn describe(state: &State, causes: &[IdentityCause]) -> String {
    let source = &state.snippet.source;
    let mut clauses = Vec::new();
    let mut remaining = causes;
    if let [IdentityCause::BuiltAtRuntime(one), IdentityCause::BuiltAtRuntime(other), rest @ ..] =
        causes
    {
        let (one, other) = (source.locate(*one), source.locate(*other));
        clauses.push(format!(
            "{one} and {other} each build a new object at run time, without looking for an equal one"
        ));
        remaining = rest;
    }
    clauses.extend(remaining.iter().map(|it| cause(state, *it)));
    clauses.join("; and ") + "."
}

fn cause(state: &State, cause: IdentityCause) -> String {
    let source = &state.snippet.source;
    let interns_all = state.target.rules.interns_every_literal_of_a_snippet();
    let locate = |span| source.locate(span);
    let unit = unit(state);
    match cause {
        IdentityCause::Singleton { is_bytes: false } => {
            "CPython keeps one shared object for '' and for each character below U+0100, and both are that object".into()
        }
        IdentityCause::Singleton { is_bytes: true } => {
            "CPython keeps one shared object for b'' and for each single byte, and both are that object".into()
        }
        IdentityCause::OneEvaluation(span) => {
            format!("both are the object from {}, because assigning, passing and storing an object never copy it", locate(span))
        }
        IdentityCause::Merged { folded, is_interned_too } => {
            let merged = match folded {
                Some(span) => format!("the compiler computes {} in advance, and lets equal constants in one {unit} share one object", source.quote(span)),
                None => format!("the compiler lets equal literals in one {unit} share one object"),
            };
            match (is_interned_too, interns_all) {
                (false, _) => merged,
                (true, true) => merged + ", and this build also interns every literal",
                (true, false) => merged + ", and it also interns a string that contains only ASCII letters, digits and _",
            }
        }
        IdentityCause::Folded(span) => format!("the compiler computes {} in advance, and treats it as a literal", source.quote(span)),
        IdentityCause::InternedLiteral if interns_all => "this build interns every literal, so equal literals share one object".into(),
        IdentityCause::InternedLiteral => {
            "a literal that contains only ASCII letters, digits and _ is interned, so equal literals share one object".into()
        }
        IdentityCause::InternKept(span) => format!("{} makes its argument the interned object for this text, and returns it", locate(span)),
        IdentityCause::InternFound(span) => format!("{} returns the object that was already interned for this text", locate(span)),
        IdentityCause::ReturnedOperand(span) => format!("{} has nothing to change, so it returns the same object, which is safe because that object is immutable", locate(span)),
        IdentityCause::ResizedInPlace => "the string was resized within its memory block".into(),
        IdentityCause::CachedByInterpreter => "the interpreter keeps one string for this value, and both are that object".into(),
        IdentityCause::SameContainer => "both refer to one container, because assigning and passing a container never copy it".into(),
        IdentityCause::DifferentText => "their contents differ, so they cannot be one object".into(),
        IdentityCause::CompiledSeparately if matches!(state.snippet.mode, Mode::Repl | Mode::Cell) => {
            format!("each {unit} is compiled separately, and this literal is not interned, because it is not a str that contains only ASCII letters, digits and _")
        }
        IdentityCause::CompiledSeparately => "they are constants that were compiled separately".into(),
        IdentityCause::BuiltAtRuntime(span) => format!("{} builds a new object at run time, without looking for an equal one", locate(span)),
        IdentityCause::BuiltEachTime(span) => format!("{} builds a new object each time, without looking for an equal one", locate(span)),
        IdentityCause::OverFoldingLimit => {
            format!("the compiler computes a repetition with * in advance only if the length of the result is at most {}", commas(state.target.rules.max_folded_length))
        }
        IdentityCause::LiteralNotInterned(span) => format!("the literal {} was never interned, so sys.intern returned a different object", locate(span)),
        IdentityCause::CreatedAtStartup(span) => format!("{} is a string that the interpreter created at startup and did not intern", locate(span)),
        IdentityCause::UnknownIdentity(span) => format!("the model does not know whether {} gives a new object or an existing one", locate(span)),
        IdentityCause::Relocated => "+ put the result in another memory block while the old block was still in use".into(),
        IdentityCause::DifferentContainers => "they are two containers, even if their contents are equal".into(),
        IdentityCause::OverlappingLifetimes => "two objects that are alive at the same time never share an address".into(),
        IdentityCause::MayBeInterned => "it depends on whether the interpreter has already interned this text for its own use".into(),
        IdentityCause::MayBeMergedTuples => "CPython may use one object for equal tuples of constants, and the model does not track that".into(),
        IdentityCause::MayBeReused => "after an object is freed or moved, another object may reuse its address".into(),
    }
}

/// The name of the unit of code that is compiled at once.
fn unit(state: &State) -> &'static str {
    match state.snippet.mode {
        Mode::Script => "file",
        Mode::Function => "function",
        _ if state.snippet.is_in_ipython() => "statement in IPython",
        _ if state.target.rules.has_new_prompt => "statement at the prompt",
        _ => "line at the prompt",
    }
}
