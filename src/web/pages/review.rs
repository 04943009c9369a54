//! The mistakes, warnings and answers that are shown beside the course editor.

use maud::{Markup, html};

use super::{answer, letter};
use crate::cpython::targets::Version;
use crate::text::words::count;
use crate::web::course::{Course, Diagnostic, ProseRenderer, Review};

/// The maximum number of mistakes that are listed. All are counted.
const MAX_MISTAKES: usize = 50;

pub fn review(course: &Course, review: &Review, release: Version) -> Markup {
    let mut renderer = ProseRenderer::new(release);
    let questions: usize = course.lessons.iter().map(|lesson| lesson.questions.len()).sum();
    let size =
        format!("{}, {}", count(course.lessons.len(), "lesson"), count(questions, "question"));
    html! {
        @if !review.mistakes.is_empty() {
            h2.alert { (count(review.mistakes.len(), "mistake")) }
            ul.mistakes { (items(&review.mistakes)) }
        } @else if course.warnings.is_empty() {
            h2.right { "✓ " (size) " and no mistakes" }
        } @else {
            h2.warning { (size) " and " (count(course.warnings.len(), "warning")) }
        }
        @if !course.warnings.is_empty() {
            @if !review.mistakes.is_empty() { h3.warning { (count(course.warnings.len(), "warning")) } }
            ul.warnings { (items(&course.warnings)) }
        }
        @if questions > 0 {
            p.aside {
                "The computed answers to " b #course-title { (renderer.phrase(&course.title)) }
                ", on Python " (release) ":"
            }
        }
        @for (lesson, answers) in course.lessons.iter().zip(&review.answers) {
            h3 { (lesson.number) ". " (renderer.phrase(&lesson.title)) }
            @for (exercise, (question, found)) in lesson.questions.iter().zip(answers).enumerate() {
                p.reviewed {
                    (letter(exercise)) ". " (renderer.phrase(&question.wording)) " "
                    @match found {
                        Some(found) => b { (answer(found)) },
                        None => span.aside { "(no answer)" },
                    }
                }
            }
        }
    }
}

/// The list items, each with a button that selects the mistake's line.
fn items(mistakes: &[Diagnostic]) -> Markup {
    html! {
        @for mistake in mistakes.iter().take(MAX_MISTAKES) {
            li {
                button type="button" data-line=(mistake.line) { "Line " (mistake.line) }
                @match mistake.message.split_once('\n') {
                    Some((sentence, caret)) => { p { (sentence) } pre { (caret) } }
                    None => p { (mistake.message) },
                }
            }
        }
    }
}
