//! Runs every question of a course, to show its author the mistakes and the answers.

use super::{Answer, Course, Diagnostic, ProseRenderer, Question, Variant};
use crate::Error;
use crate::cpython::targets::Version;
use crate::output::view::Format;

/// The maximum number of variants that are run for one question.
const MAX_CHECKED_VARIANTS: usize = 30;

pub struct Review {
    /// In the order of their lines.
    pub mistakes: Vec<Diagnostic>,
    /// For each lesson, the answer to each of its questions that has one.
    pub answers: Vec<Vec<Option<Answer>>>,
}

impl Course {
    pub fn review(&self, release: Version) -> Review {
        let mut mistakes = self.mistakes.clone();
        let mut answers = Vec::new();
        let mut renderer = ProseRenderer::new(release);
        renderer.phrase(&self.title);
        renderer.paragraphs(&self.introduction);
        for lesson in &self.lessons {
            if let Some(part) = &lesson.part {
                renderer.phrase(&part.title);
                renderer.paragraphs(&part.introduction);
            }
            renderer.phrase(&lesson.title);
            renderer.paragraphs(&lesson.introduction);
            let mut lesson_answers = Vec::new();
            for question in &lesson.questions {
                renderer.phrase(&question.wording);
                renderer.paragraphs(&question.hint);
                renderer.paragraphs(&question.explanation);
                match check_question(question, release) {
                    Ok(answer) => lesson_answers.push(Some(answer)),
                    Err(mistake) => {
                        lesson_answers.push(None);
                        mistakes.push(mistake);
                    }
                }
            }
            answers.push(lesson_answers);
        }
        mistakes.append(&mut renderer.mistakes);
        mistakes.sort_by_key(|mistake| mistake.line);
        Review { mistakes, answers }
    }
}

/// Returns the question's answer. It is a mistake if the picture or any variant fails.
fn check_question(question: &Question, release: Version) -> Result<Answer, Diagnostic> {
    let original = question
        .solve(&Variant::default(), release)
        .map_err(|error| locate(question, "This question has no answer", &error))?;
    if let Err(error) = original.example.answer(Format::Html) {
        return Err(locate(question, "This question has no picture", &error));
    }
    for number in 1..question.code.variant_count().min(MAX_CHECKED_VARIANTS) {
        let variant = Variant::numbered(number);
        if let Err(error) = question.solve(&variant, release) {
            let code = question.code.text(&variant);
            let original = question.code.original();
            let changed: Vec<&str> =
                code.lines().filter(|line| !original.lines().any(|old| old == *line)).collect();
            let problem = format!("With {}, this question has no answer", changed.join(" and "));
            return Err(locate(question, &problem, &error));
        }
    }
    Ok(original.answer)
}

/// An error about one line of a snippet starts with `line 2: `, counted from the snippet's start.
fn locate(question: &Question, problem: &str, error: &Error) -> Diagnostic {
    let message = error.to_string();
    let fence = question.code.first_line - 1;
    if let Some(rest) = message.strip_prefix("line ")
        && let Some((digits, what)) = rest.split_once(": ")
        && let Ok(line) = digits.parse::<usize>()
    {
        return Diagnostic::new(fence + line, format!("{problem}: {what}"));
    }
    Diagnostic::new(fence, format!("{problem}: {message}."))
}
