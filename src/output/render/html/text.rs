//! Text in HTML: each term links to its definition, and right-to-left text is isolated.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::output::render::bidi;
use crate::output::report::code_in;
use crate::output::report::glossary::{TERMS, Term, terms_in};

/// The terms that a page has used.
#[derive(Default)]
pub struct UsedTerms(BTreeSet<usize>);

impl UsedTerms {
    /// A sentence, with its code in `<code>` elements and its glossary terms marked.
    pub fn mark(&mut self, text: &str) -> Markup {
        html! {
            @for (run, is_code) in code_in(text) {
                @if is_code { code { (self.mark_terms(run)) } } @else { (self.mark_terms(run)) }
            }
        }
    }

    fn mark_terms(&mut self, text: &str) -> Markup {
        html! {
            @for (run, term) in terms_in(text) {
                @match term {
                    Some(term) => span.term data-term=(self.used(term)) { (run) },
                    None => (plain(run)),
                }
            }
        }
    }

    /// Adds `word` to the definitions and returns its HTML id, if it is in the glossary.
    pub fn define(&mut self, word: &str) -> Option<String> {
        Some(self.used(Term::position(word)?))
    }

    pub fn definitions(&self) -> Markup {
        html! {
            @if !self.0.is_empty() {
                details.definitions {
                    summary { "The terms used here" }
                    dl {
                        @for term in &self.0 {
                            div id=(id(*term)) { dt { (TERMS[*term].term) } " " dd { (TERMS[*term].definition) } }
                        }
                    }
                }
            }
        }
    }

    fn used(&mut self, term: usize) -> String {
        self.0.insert(term);
        id(term)
    }
}

pub fn plain(text: &str) -> Markup {
    html! {
        @for (run, must_be_isolated) in bidi::runs(text) {
            @if must_be_isolated { bdi dir=(if bidi::starts_right_to_left(run) { "rtl" } else { "ltr" }) { (run) } } @else { (run) }
        }
    }
}

fn id(term: usize) -> String {
    format!("term-{term}")
}
