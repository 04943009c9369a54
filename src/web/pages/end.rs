//! Where a course ends: a record of each first try, to hand in. The script fills in name and date.

use maud::{Markup, html};

use super::score::Score;
use super::{Context, letter};
use crate::text::words::count;
use crate::web::course::{Lesson, Outcome, Question, Writer};

pub fn end(context: &Context) -> Markup {
    let score = Score::of(context);
    html! {
        div.contents {
            div.farewell {
                h2 tabindex="-1" {
                    @if score.open.is_empty() { "You have finished the course" }
                    @else { "You have " (count(score.open.len(), "question")) " left" }
                }
                p.line {
                    @if let Some(href) = score.open.first() {
                        a.button.main href=(href) { "Go on →" }
                    } @else if let Some(href) = &score.first_missed {
                        a.button href=(href) { "Try one that you missed" }
                    }
                    button #print.main[score.open.is_empty()] type="button" { "Print" }
                    button #save-record type="button" { "Save to hand in" }
                }
            }
            (record(context, &score))
            p.line.farewell {
                a.button href={ "#text=hello&python=" (context.release) } { "Explore strings of your own" }
                @if score.tried > 0 { button #forget type="button" { "Forget my answers" } }
            }
        }
    }
}

fn record(context: &Context, score: &Score) -> Markup {
    html! {
        section #record {
            h3 { (Writer::new(context.release).phrase(&context.course.title)) }
            p.lead { (score.right) " of " (count(score.marked, "question")) " right" }
            p {
                "Right at the first try: " b { (score.right_at_first) } "."
                @if score.unrecorded > 0 {
                    " Right before first tries were recorded: " b { (score.unrecorded) } "."
                }
                @if score.has_guesses { " A question that asks for a guess is not counted." }
            }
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
                @for lesson in &context.course.lessons { (rows(context, lesson)) }
            }
        }
    }
}

fn rows(context: &Context, lesson: &Lesson) -> Markup {
    let mut writer = Writer::new(context.release);
    html! {
        tbody {
            tr { th colspan="2" scope="rowgroup" { (lesson.number) ". " (writer.phrase(&lesson.title)) } }
            @for (exercise, question) in lesson.questions.iter().enumerate() {
                tr {
                    td {
                        a href=(context.question_href(lesson, exercise)) { (lesson.number) (letter(exercise)) }
                        " " (writer.phrase(&question.wording))
                    }
                    td.outcome { (first_try(context, question)) }
                }
            }
        }
    }
}

fn first_try(context: &Context, question: &Question) -> Markup {
    let Some(standing) = context.progress.standing(question) else {
        let words = if context.can_ask(question) { "Not tried" } else { "Has no answer" };
        return html! { span.aside { (words) } };
    };
    if question.settings.is_guess {
        return html! { span.aside { "A guess, not marked" } };
    }
    html! {
        @match standing.first.outcome {
            Outcome::Right => span.right { "✓ Right" },
            Outcome::Unrecorded => { span.right { "✓ Right" } span.aside { ", at some try" } }
            Outcome::Wrong => { span.wrong { "✗ Wrong" } ": " code dir="auto" { (standing.first.guess) } }
            Outcome::Shown => "Asked to be shown",
            Outcome::Missed => "Wrong or shown",
        }
        @if standing.is_right && standing.was_missed_at_first() { span.aside { ", right later" } }
    }
}
