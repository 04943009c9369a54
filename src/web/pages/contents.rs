//! The contents page of a course: its lessons, and the student's progress.

use maud::{Markup, html};

use super::Context;
use super::score::Score;
use crate::web::course::ProseRenderer;
use crate::web::link::Place;

/// The page for a link to a lesson that the course doesn't have, or no longer has.
pub fn no_such_lesson(context: &Context) -> Markup {
    html! {
        p.contents.aside { "This course has no such lesson. Its lessons are listed below." }
        (contents(context))
    }
}

pub fn contents(context: &Context) -> Markup {
    let mut headings = ProseRenderer::new(context.release);
    let mut renderer = ProseRenderer::with_terms(context.release);
    let score = Score::of(context, &context.course.lessons);
    html! {
        div.contents {
            h2 tabindex="-1" { (headings.phrase(&context.course.title)) }
            (renderer.paragraphs(&context.course.introduction))
            p.line {
                @if let Some(href) = score.open.first() {
                    a.button.main href=(href) { @if score.tried == 0 { "Start →" } @else { "Continue →" } }
                }
                @if score.tried > 0 {
                    a.button.main[score.open.is_empty()] href=(context.href(Place::End)) { "See your results" }
                }
                a.button href=(context.href(Place::Worksheet)) { "Worksheet" }
            }
            @for (index, lessons) in context.course.parts().into_iter().enumerate() {
                @if let Some(part) = &lessons[0].part {
                    h3.course-part { (headings.phrase(&part.title)) }
                    (renderer.paragraphs(&part.introduction))
                }
                @let score = Score::of(context, lessons);
                @if score.tried > 0 {
                    p.part-score {
                        a href=(context.end_href(index)) { (score.right) " of " (score.scored) " right" }
                        @if !score.open.is_empty() { " so far" } "."
                    }
                }
                ul.lessons {
                    @for lesson in lessons {
                        li {
                            a href=(context.question_href(lesson, 0)) {
                                span.ordinal { (lesson.number) ". " } span { (headings.phrase(&lesson.title)) }
                            }
                            (context.dots(lesson, None))
                        }
                    }
                }
            }
        }
    }
}
