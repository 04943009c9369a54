//! Where a course starts and where it ends. Both show how far the student has come.

use maud::{Markup, html};

use super::Context;
use crate::web::course::{Mark, Writer};
use crate::web::link::{Href, Place};
use crate::words::count;

pub fn contents(context: &Context) -> Markup {
    let mut writer = Writer::with_terms(context.release);
    let score = Score::of(context);
    html! {
        div.contents {
            h2 tabindex="-1" { (Writer::new(context.release).phrase(&context.course.title)) }
            (writer.paragraphs(&context.course.introduction))
            p.line {
                @match &score.first_open {
                    Some(href) => a.button.main href=(href) {
                        @if score.answered == 0 { "Start →" } @else { "Continue →" }
                    },
                    None => a.button.main href=(context.href(Place::End)) { "See how you did →" },
                }
                a.button href=(context.href(Place::Worksheet)) { "Worksheet" }
                @if score.answered > 0 { span.aside { (score.right) " of " (score.total) " right so far." } }
            }
            (list(context))
        }
    }
}

pub fn end(context: &Context) -> Markup {
    let score = Score::of(context);
    html! {
        div.contents {
            h2 tabindex="-1" {
                @if score.first_open.is_none() { "You have finished the course" }
                @else { "That was the last lesson" }
            }
            p {
                "You got " b { (score.right) " of " (count(score.total, "question")) } " right."
                @if score.answered < score.total { " You haven't tried " (score.total - score.answered) " yet." }
            }
            p.line {
                @if let Some(href) = &score.first_open {
                    a.button.main href=(href) { "Go to the first that is left" }
                } @else if let Some(href) = &score.first_missed {
                    a.button.main href=(href) { "Try one that you missed" }
                }
                a.button href={ "#text=hello&python=" (context.release) } { "Explore strings of your own" }
                @if score.answered > 0 { button #forget type="button" { "Forget my answers" } }
            }
            (list(context))
        }
    }
}

fn list(context: &Context) -> Markup {
    let mut writer = Writer::new(context.release);
    html! {
        ul.lessons {
            @for lesson in &context.course.lessons {
                li {
                    a href=(context.question_href(lesson, 0)) { (lesson.number) ". " (writer.phrase(&lesson.title)) }
                    (context.dots(lesson, None))
                }
            }
        }
    }
}

#[derive(Default)]
struct Score {
    total: usize,
    answered: usize,
    right: usize,
    first_open: Option<Href>,
    /// It leads to a variant, since the student has seen the original's answer.
    first_missed: Option<Href>,
}

impl Score {
    fn of(context: &Context) -> Score {
        let mut score = Score::default();
        for lesson in &context.course.lessons {
            for (exercise, question) in lesson.questions.iter().enumerate() {
                let href = context.question_href(lesson, exercise);
                score.total += 1;
                match context.mark(question) {
                    Some(Mark::Right) => {
                        score.answered += 1;
                        score.right += 1;
                    }
                    Some(Mark::Seen) => {
                        score.answered += 1;
                        score.first_missed.get_or_insert(href.with("variant", 1));
                    }
                    None => {
                        score.first_open.get_or_insert(href);
                    }
                }
            }
        }
        score
    }
}
