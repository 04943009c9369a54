//! The lessons, read from the manual's own page.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::Parser;

use super::example::Question;

#[derive(Clone, Copy)]
pub enum Lessons {
    /// Counted from 1.
    One(usize),
    Worksheet,
}

/// The parts of one lesson, in their order. All but the link are Markdown.
struct Lesson {
    title: &'static str,
    question: &'static str,
    link: &'static str,
    answer: &'static str,
    exercises: &'static str,
    solutions: &'static str,
}

fn all() -> Vec<Lesson> {
    let lessons = include_str!("../../docs/lessons.md").split("\n## ").skip(1).filter_map(|text| {
        let (title, rest) = text.split_once('\n')?;
        let (question, rest) = rest.split_once("<!-- ")?;
        let (link, rest) = rest.split_once(" -->")?;
        let (answer, rest) = rest.split_once("**Answer:**")?.1.split_once("**Exercises**")?;
        let (exercises, rest) = rest.split_once("<details>")?;
        let solutions = rest.split_once("</summary>")?.1.split_once("</details>")?.0;
        Some(Lesson { title, question, link, answer, exercises, solutions })
    });
    lessons.collect()
}

impl Lessons {
    pub fn named(name: &str) -> Option<Lessons> {
        let number = name.parse().ok().filter(|number| (1..=all().len()).contains(number));
        number.map(Lessons::One).or((name == "all").then_some(Lessons::Worksheet))
    }
}

/// What goes above the example, and what goes below it.
pub fn show(which: Lessons, question: &Question) -> [String; 2] {
    let lessons = all();
    let shown = html! {
        nav.numbers aria-label="Lessons" {
            @for (number, lesson) in (1..).zip(&lessons) {
                @let is_current = matches!(which, Lessons::One(it) if it == number);
                a href={ "#lesson=" (number) } title=(lesson.title.replace('`', "")) aria-current=[is_current.then_some("page")] { (number) }
            }
            a href="#lesson=all" aria-current=[matches!(which, Lessons::Worksheet).then_some("page")] { "Worksheet" }
        }
        @match which {
            Lessons::One(number) => (one(&lessons, number, question.is_asked())),
            Lessons::Worksheet => (worksheet(&lessons, question.wants_answers)),
        }
    };
    let below = match which {
        Lessons::One(number) if question.is_asked() => closing(&lessons, number),
        _ => html! {},
    };
    [shown, below].map(Markup::into_string)
}

fn one(lessons: &[Lesson], number: usize, is_revealed: bool) -> Markup {
    let lesson = &lessons[number - 1];
    html! {
        (opening(lesson))
        @if is_revealed {
            div #revealed tabindex="-1" { (answer(lesson)) }
        } @else {
            a.button.main href={ "#lesson=" (number) "&" (lesson.link) } { "I have a guess: show me" }
        }
    }
}

fn closing(lessons: &[Lesson], number: usize) -> Markup {
    let lesson = &lessons[number - 1];
    html! {
        p { b { "Exercises." } " Change the example above to find out." }
        (markdown(lesson.exercises))
        details { summary { "Their answers" } (markdown(lesson.solutions)) }
        @if number < lessons.len() { a.button.main href={ "#lesson=" (number + 1) } { "Next lesson →" } }
    }
}

fn worksheet(lessons: &[Lesson], has_answers: bool) -> Markup {
    let (other, offer) =
        if has_answers { ("", "Hide the answers") } else { ("&answers=yes", "Show the answers") };
    html! {
        p.tools { button #print type="button" { "Print" } " " a.button href={ "#lesson=all" (other) } { (offer) } }
        p { "Name: ______________________ (Assume Python 3.11, 64 bits and " code { "import sys" } ".)" }
        @for lesson in lessons {
            article {
                (opening(lesson))
                @if has_answers { (answer(lesson)) } @else { div.blank {} }
                p { b { "Exercises" } }
                (markdown(lesson.exercises))
                @if has_answers { (markdown(lesson.solutions)) } @else { div.blank {} }
            }
        }
    }
}

fn opening(lesson: &Lesson) -> Markup {
    markdown(&format!("## {}\n{}", lesson.title, lesson.question))
}

fn answer(lesson: &Lesson) -> Markup {
    markdown(&format!("**Answer:**{}", lesson.answer))
}

fn markdown(text: &str) -> Markup {
    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, Parser::new(text));
    PreEscaped(markup)
}
