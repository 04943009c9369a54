//! The printable worksheet for the chosen lessons, and its self-contained answer sheet.

use maud::{Markup, html};
use serde_json::json;

use super::picture::picture;
use super::{Context, answer, code, letter};
use crate::snippet::interpreter::Mode;
use crate::web::course::{Ask, Course, Lesson, ProseRenderer, Question};
use crate::web::link::Link;

pub fn worksheet(context: &Context) -> Markup {
    let link = context.link;
    let mut renderer = ProseRenderer::new(context.release);
    html! {
        (tools(context))
        div.sheet {
            h2 tabindex="-1" {
                @if link.wants_answers { "Answers: " }
                (renderer.phrase(&context.course.title))
            }
            p {
                "For Python " (context.release) " on a 64-bit computer."
                @if link.variant.number > 0 { " Version " (link.variant.number.saturating_add(1)) "." }
                @if !link.wants_answers { " Name: " span.blank.long {} }
            }
            @for lesson in picked(context.course, link) {
                article {
                    h3 { (lesson.number) ". " (renderer.phrase(&lesson.title)) }
                    @if !link.wants_answers { (renderer.paragraphs(&lesson.introduction)) }
                    div.questions {
                        @for (exercise, question) in lesson.questions.iter().enumerate() {
                            section {
                                h4 { (lesson.number) (letter(exercise)) ". " (renderer.phrase(&question.wording)) }
                                (renderer.paragraphs(&question.hint))
                                (code(question, &link.variant))
                                @if link.wants_answers { (solved(context, question, &mut renderer)) }
                                @else { p { "Answer: " span.blank {} } }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn picked<'a>(course: &'a Course, link: &'a Link) -> impl Iterator<Item = &'a Lesson> {
    course.lessons.iter().filter(|lesson| is_picked(lesson, link))
}

fn is_picked(lesson: &Lesson, link: &Link) -> bool {
    link.picked.as_ref().is_none_or(|numbers| numbers.contains(&lesson.number))
}

fn tools(context: &Context) -> Markup {
    let link = context.link;
    let mut renderer = ProseRenderer::new(context.release);
    html! {
        div.tools {
            fieldset #picks {
                legend { "Lessons to print" }
                @for lesson in &context.course.lessons {
                    label {
                        input type="checkbox" value=(lesson.number) checked[is_picked(lesson, link)];
                        " " (lesson.number) ". " (renderer.phrase(&lesson.title))
                    }
                }
            }
            p.line {
                button #print.main type="button" { "Print" }
                button #toggle-answers type="button" {
                    @if link.wants_answers { "Show the questions" } @else { "Show the answers" }
                }
                button #next-version type="button" { "Another version" }
                button #toggle-picks type="button" {
                    @if picked(context.course, link).next().is_some() { "Choose none" } @else { "Choose all" }
                }
                button #save-key type="button" { "Save answers as JSON" }
            }
        }
    }
}

/// The answer and the author's explanation. If there is no explanation, the picture replaces it.
fn solved(context: &Context, question: &Question, renderer: &mut ProseRenderer) -> Markup {
    match question.solve(&context.link.variant, context.release) {
        Ok(solution) => html! {
            p.solved {
                b { "Answer: " } (answer(&solution.answer))
                @if question.settings.ask == Ask::Size { " bytes" }
            }
            @if question.explanation.is_empty() { div.picture { (picture(question, &solution)) } }
            @else { (renderer.paragraphs(&question.explanation)) }
        },
        Err(error) => html! { p.alert { "This question has no answer: " (error) } },
    }
}

/// One line of JSON for each question of the worksheet.
pub fn answer_key(course: &Course, link: &Link) -> String {
    let release = link.course_release();
    let mut lines = String::new();
    for lesson in picked(course, link) {
        for (exercise, question) in lesson.questions.iter().enumerate() {
            let solution = question.solve(&link.variant, release).ok();
            let record = json!({
                "question": format!("{}{}", lesson.number, letter(exercise)),
                "wording": question.wording.markdown,
                "python": question.release(release).to_string(),
                "as": question.settings.mode.unwrap_or(Mode::Script).name(),
                "code": question.code.text(&link.variant),
                "answer": solution.map(|solution| solution.answer.to_string()),
            });
            lines += &format!("{record}\n");
        }
    }
    lines
}
