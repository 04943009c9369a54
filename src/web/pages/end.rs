//! The last page of a course or of one part. It lists the student's first attempt at each
//! question, and can be printed or saved for the teacher.
//!
//! The script fills in the name and the date.

use maud::{Markup, html};

use super::score::Score;
use super::{Context, letter};
use crate::text::words::{and, count};
use crate::web::course::{Lesson, Outcome, ProseRenderer, Question};

/// A part of the course, with the student's score in it.
struct ScoredPart<'a> {
    /// Counted from 1.
    number: usize,
    lessons: &'a [Lesson],
    score: Score,
}

/// The part that the link names, or else each part that the student has started, or else the first.
fn shown_parts<'a>(context: &Context<'a>) -> Vec<ScoredPart<'a>> {
    let mut parts = Vec::new();
    for (number, lessons) in (1..).zip(context.course.parts()) {
        parts.push(ScoredPart { number, lessons, score: Score::of(context, lessons) });
    }
    if let Some(number) = context.link.part.filter(|number| (1..=parts.len()).contains(number)) {
        parts.retain(|part| part.number == number);
    } else if parts.iter().any(|part| part.score.tried > 0) {
        parts.retain(|part| part.score.tried > 0);
    } else {
        parts.truncate(1);
    }
    parts
}

pub fn end(context: &Context) -> Markup {
    let all_parts = context.course.parts();
    let parts = shown_parts(context);
    let open: Vec<_> = parts.iter().flat_map(|part| &part.score.open).collect();
    let first_missed = parts.iter().find_map(|part| part.score.first_missed.as_ref());
    let next_part = parts.last().and_then(|last| all_parts.get(last.number));
    let scope = if parts.len() == all_parts.len() {
        "the course".to_string()
    } else {
        and(parts.iter().map(|part| format!("part {}", part.number)))
    };
    html! {
        div.contents {
            div.end-actions {
                h2 tabindex="-1" {
                    @if open.is_empty() { "You have finished " (scope) }
                    @else { "You have " (count(open.len(), "question")) " left in " (scope) }
                }
                p.line {
                    @if let Some(href) = open.first() {
                        a.button.main href=(href) { "Continue →" }
                    } @else if let Some(href) = first_missed {
                        a.button href=(href) { "Try one that you missed" }
                    }
                    button #print.main[open.is_empty()] type="button" { "Print" }
                    button #save-record type="button" { "Save to hand in" }
                    @if let Some(lessons) = next_part.filter(|_| open.is_empty()) {
                        a.button href=(context.question_href(&lessons[0], 0)) { "Next part →" }
                    }
                }
            }
            (record(context, &parts))
            p.line.end-actions {
                a.button href={ "#text=hello&python=" (context.release) } { "Explore strings of your own" }
                @if parts.iter().any(|part| part.score.tried > 0) { button #forget type="button" { "Forget my answers" } }
            }
        }
    }
}

fn record(context: &Context, parts: &[ScoredPart]) -> Markup {
    html! {
        section #record {
            h3 { (ProseRenderer::new(context.release).phrase(&context.course.title)) }
            @for part in parts { (part_score(context, part)) }
            p.line.signature {
                label {
                    "Name: " input #student dir="auto" autocomplete="name";
                    // A text box cuts off a long name, so this copy is printed and saved.
                    bdi #full-name {}
                }
                span { "Date: " time #today {} }
            }
            table {
                thead { tr { th { "Question" } th { "First try" } } }
                @for lesson in parts.iter().flat_map(|part| part.lessons) { (rows(context, lesson)) }
            }
        }
    }
}

fn part_score(context: &Context, part: &ScoredPart) -> Markup {
    let score = &part.score;
    html! {
        @if let Some(heading) = &part.lessons[0].part {
            h4 { (ProseRenderer::new(context.release).phrase(&heading.title)) }
        } @else if context.course.parts().len() > 1 {
            h4 { "Part " (part.number) }
        }
        p.lead { (score.right) " of " (count(score.scored, "question")) " right" }
        p {
            b { (count(score.right_at_first, "answer")) }
            @if score.right_at_first == 1 { " was" } @else { " were" } " right at the first try."
            @if score.unrecorded > 0 {
                " Right, but with no record of the first try: " b { (score.unrecorded) } "."
            }
            @if score.has_unscored { " The score leaves out the questions that are not marked." }
        }
    }
}

fn rows(context: &Context, lesson: &Lesson) -> Markup {
    let mut renderer = ProseRenderer::new(context.release);
    html! {
        tbody {
            tr { th colspan="2" scope="rowgroup" { (lesson.number) ". " (renderer.phrase(&lesson.title)) } }
            @for (exercise, question) in lesson.questions.iter().enumerate() {
                tr {
                    td {
                        a href=(context.question_href(lesson, exercise)) { (lesson.number) (letter(exercise)) }
                        " " (renderer.phrase(&question.wording))
                    }
                    td.outcome { (first_try(context, question)) }
                }
            }
        }
    }
}

fn first_try(context: &Context, question: &Question) -> Markup {
    let Some(status) = context.progress.status(question) else {
        let words = if context.can_ask(question) { "Not tried" } else { "Has no answer" };
        return html! { span.aside { (words) } };
    };
    if question.settings.is_unscored {
        return html! { span.aside { "A guess, not marked" } };
    }
    html! {
        @match status.first.outcome {
            Outcome::Right => span.right { "✓ Right" },
            Outcome::Unrecorded => { span.right { "✓ Right" } span.aside { ", first try not recorded" } }
            Outcome::Wrong => { span.wrong { "✗ Wrong" } ": " code dir="auto" { (status.first.guess) } }
            Outcome::Shown => "Asked to see the answer",
            Outcome::Missed => "Wrong or shown",
        }
        @if status.is_right && status.was_missed_at_first() { span.aside { ", right later" } }
    }
}
