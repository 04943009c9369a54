//! The page of one question. After an answer, it also has the picture and the explanation.

use maud::{Markup, html};

use super::picture::picture;
use super::{Context, answer, code, letter};
use crate::text::{printable, shorten};
use crate::web::course::{
    Answer, Ask, Attempt, Judgement, Lesson, Outcome, Progress, ProseRenderer, Question, Solution,
};
use crate::web::link::{Href, Place};

enum State {
    /// The question is not answered yet. If the last guess was not counted, the message says why.
    Asking(Solution, Option<&'static str>),
    /// The student asked to see the answer.
    Shown(Solution),
    Right(Solution),
    Wrong(Solution),
    /// The model has no answer on this release, or for this variant.
    Unanswerable(String),
}

struct Screen<'a> {
    context: &'a Context<'a>,
    lesson: &'a Lesson,
    exercise: usize,
    question: &'a Question,
}

/// Returns `None` if the course has no lesson with this number.
pub fn lesson(context: &Context, number: usize) -> Option<Markup> {
    let screen = Screen::find(context, number)?;
    Some(screen.markup(&state(context, screen.question)))
}

/// The progress after the link's guess is recorded. Returns `None` if the guess does not count.
pub fn progress_after_guess(context: &Context) -> Option<Progress> {
    let Some(Place::Lesson(number)) = context.link.place else { return None };
    let question = Screen::find(context, number)?.question;
    let outcome = match state(context, question) {
        State::Right(_) => Outcome::Right,
        State::Wrong(_) => Outcome::Wrong,
        State::Shown(_) => Outcome::Shown,
        State::Asking(..) | State::Unanswerable(_) => return None,
    };
    let mut progress = context.progress.clone();
    progress.record(question, Attempt::new(outcome, context.link.guess.as_deref()?));
    Some(progress)
}

fn state(context: &Context, question: &Question) -> State {
    let link = context.link;
    let solution = match question.solve(&link.variant, context.release) {
        Ok(solution) => solution,
        Err(error) => return State::Unanswerable(error.to_string()),
    };
    let Some(guess) = link.guess.as_deref().map(str::trim) else {
        // For compatibility with saved links, a lesson with an example shows its answer.
        return if link.example.is_empty() {
            State::Asking(solution, None)
        } else {
            State::Shown(solution)
        };
    };
    if guess.is_empty() {
        return State::Shown(solution);
    }
    match question.judge(&solution.answer, guess) {
        Judgement::Right => State::Right(solution),
        Judgement::Wrong => State::Wrong(solution),
        Judgement::Unclear(advice) => State::Asking(solution, Some(advice)),
    }
}

impl<'a> Screen<'a> {
    fn find(context: &'a Context<'a>, number: usize) -> Option<Screen<'a>> {
        let lesson = context.course.lesson(number)?;
        let exercise = context.link.exercise.min(lesson.questions.len().checked_sub(1)?);
        Some(Screen { context, lesson, exercise, question: &lesson.questions[exercise] })
    }

    fn markup(&self, state: &State) -> Markup {
        let Screen { context, lesson, question, .. } = self;
        let mut headings = ProseRenderer::new(context.release);
        let mut renderer = ProseRenderer::with_terms(context.release);
        html! {
            div.lesson-head {
                h2 tabindex="-1" { (lesson.number) ". " (headings.phrase(&lesson.title)) }
                nav aria-label="The course" {
                    (context.dots(lesson, Some(self.exercise)))
                    a href=(context.href(Place::Contents)) { "All lessons" }
                }
            }
            div.sides {
                div.asking {
                    div.introduction { (renderer.paragraphs(&lesson.introduction)) }
                    div.question {
                        h3 { span.visually-hidden { (lesson.number) (letter(self.exercise)) ". " } (headings.phrase(&question.wording)) }
                        (renderer.paragraphs(&question.hint))
                        (code(question, &context.link.variant))
                    }
                    (self.response(state))
                }
                @match state {
                    State::Shown(solution) | State::Right(solution) | State::Wrong(solution) => {
                        div.solution {
                            div.picture.of-later-release[solution.example.beside.is_some_and(|other| other < solution.example.python)] { (picture(question, solution)) }
                            div.reason { (renderer.paragraphs(&question.explanation)) }
                        }
                        (self.next_actions(Some(solution)))
                    }
                    State::Unanswerable(_) => (self.next_actions(None)),
                    State::Asking(..) => p.placeholder { "The picture appears after you answer." },
                }
            }
        }
    }

    /// The text box for the answer, or the verdict.
    fn response(&self, state: &State) -> Markup {
        let guess = self.context.link.guess.as_deref().unwrap_or_default();
        let is_unscored = self.question.settings.is_unscored;
        html! {
            @match state {
                State::Asking(solution, advice) => {
                    div.line.guess {
                        input #guess dir="auto" value=(guess) placeholder="Your answer" aria-label="Your answer"
                            aria-describedby="advice" autocomplete="off" autocapitalize="off"
                            spellcheck="false" enterkeyhint="done" data-enter="check"
                            data-if-empty=[solution.answer.is_blank().then_some("''")];
                        button #check.main type="button" { "Check" }
                        button #reveal type="button" { "Show me" }
                    }
                    p #advice.alert role="alert" { (advice.unwrap_or_default()) }
                }
                State::Right(solution) => p #verdict.right tabindex="-1" {
                    b { "✓ Right." } " " (self.statement(solution))
                },
                // A link may hold someone else's guess, so this doesn't say whose it is.
                State::Wrong(solution) => p #verdict.wrong[!is_unscored] tabindex="-1" {
                    b { @if is_unscored { "This question isn't marked." } @else { "Not quite." } }
                    " The answer given was " code { (shorten(&printable(guess.trim()), 40)) } ". "
                    (self.statement(solution))
                },
                State::Shown(solution) => p #verdict tabindex="-1" { (self.statement(solution)) },
                State::Unanswerable(cause) => p #verdict.wrong tabindex="-1" {
                    "This question has no answer on Python " (self.question.release(self.context.release))
                    ": " (cause)
                },
            }
        }
    }

    fn statement(&self, solution: &Solution) -> Markup {
        let release = self.question.release(self.context.release);
        html! {
            @match (&solution.answer, self.question.settings.ask) {
                (Answer::Raises(_), _) => { "Python " (release) " raises " (answer(&solution.answer)) "." }
                (Answer::Value(_), _) => { "On Python " (release) " its value is " (answer(&solution.answer)) }
                (_, Ask::Size) => { "On Python " (release) " it takes " (answer(&solution.answer)) " bytes." }
                _ => { "Python " (release) " prints " (answer(&solution.answer)) }
            }
        }
    }

    fn next_actions(&self, solution: Option<&Solution>) -> Markup {
        let variant = &self.context.link.variant;
        let here = self.context.question_href(self.lesson, self.exercise);
        let (next, next_label) = self.next();
        html! {
            div.next-actions {
                p.line {
                    a #next.button.main href=(next) { (next_label) }
                    @if self.question.code.variant_count() > 1 {
                        a.button href=(here.with("variant", variant.number.wrapping_add(1))) { "Another like this" }
                    }
                    @if let Some(solution) = solution {
                        a #explore href=(self.explore(solution)) { "Change it yourself" }
                    }
                }
                @if self.question.code.takes_name() {
                    p.line {
                        input #name dir="auto" placeholder="Your name" aria-label="Your name" autocomplete="off"
                            spellcheck="false" enterkeyhint="go" data-enter="with-name";
                        button #with-name type="button" { "One with my name" }
                    }
                }
            }
        }
    }

    fn next(&self) -> (Href, &'static str) {
        let context = self.context;
        if self.exercise + 1 < self.lesson.questions.len() {
            return (context.question_href(self.lesson, self.exercise + 1), "Next →");
        }
        for (index, lessons) in context.course.parts().into_iter().enumerate() {
            let mut rest = lessons.iter().skip_while(|lesson| lesson.number != self.lesson.number);
            if rest.next().is_some() {
                return match rest.next() {
                    Some(lesson) => (context.question_href(lesson, 0), "Next lesson →"),
                    None => (context.end_href(index), "Finish →"),
                };
            }
        }
        (context.href(Place::End), "Finish →")
    }

    /// A link to this screen with the example in the form below it, on the question's release.
    fn explore(&self, solution: &Solution) -> Href {
        let link = self.context.link;
        let mut href = Href::to(Place::Lesson(self.lesson.number)).with("exercise", self.exercise);
        if solution.example.python != self.context.release {
            href = href.with("course-python", self.context.release);
        }
        if link.variant.number > 0 {
            href = href.with("variant", link.variant.number);
        }
        if let Some(name) = &link.variant.name {
            href = href.with("name", name);
        }
        href.with("guess", link.guess.as_deref().unwrap_or_default())
            .with_example(&solution.example)
    }
}
