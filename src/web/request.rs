//! The requests that the page's script sends, and their replies.

use serde::{Deserialize, Serialize};

use super::command::command;
use super::course::{self, Course, Progress};
use super::example::Example;
use super::headline::headline;
use super::link::{Link, Place};
use super::next_step::NextStep;
use super::offers::{self, Offers};
use super::pages;
use super::slide::slide;
use super::suggestion::Suggestion;
use crate::Error;
use crate::output::view::Format;

#[derive(Deserialize)]
struct Message {
    wanted: RequestKind,
    /// The part of the URL after `#`.
    link: String,
    /// The Markdown of a teacher's course, in place of the built-in one.
    course: Option<String>,
    #[serde(default)]
    progress: Progress,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum RequestKind {
    /// The newest release, which is the default when the URL has nothing after `#`.
    Newest,
    /// Everything that the screen shows for the link.
    Page,
    /// The student's progress after the link's guess is recorded.
    Progress,
    Command,
    Json,
    Slide,
    /// The answers to a worksheet, as JSON.
    AnswerKey,
    /// The Markdown of the built-in course.
    BuiltInCourse,
    /// The Markdown of the teacher's course, without the text of its comments.
    HandoutCourse,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    /// The requested text. For a page, it is the markup of the example's result.
    answer: Option<String>,
    /// If the model stopped partway, there is both an error and a partial answer.
    error: Option<String>,
    next_step: Option<NextStep>,
    /// The keys of the link that were ignored because they are invalid.
    damaged_keys: Vec<String>,
    /// The markup of the link's place in the course.
    lesson: Option<String>,
    /// The progress to store, if a guess or a migration has changed it.
    progress: Option<Progress>,
    /// Whether the course that is being written has no mistakes.
    is_valid: bool,
    offers: Option<Offers>,
    /// The mode of the example's code, which was either chosen or inferred from the code.
    mode: Option<&'static str>,
    suggestion: Option<Suggestion>,
}

impl From<Result<String, Error>> for Reply {
    fn from(result: Result<String, Error>) -> Reply {
        match result {
            Ok(text) => Reply { answer: Some(text), ..Reply::default() },
            Err(error) => Reply { error: Some(error.to_string()), ..Reply::default() },
        }
    }
}

fn result(example: &Example) -> Reply {
    match example.attempt(Format::Html) {
        Ok((markup, Some(stop))) => Reply {
            answer: Some(markup),
            error: Some(stop.error.to_string()),
            next_step: NextStep::after(stop.cause, example),
            ..Reply::default()
        },
        whole => whole.map(|(markup, _)| markup).into(),
    }
}

pub fn reply(request: &[u8]) -> Vec<u8> {
    let reply = match serde_json::from_slice::<Message>(request) {
        Ok(request) => request.reply(),
        Err(error) => Err(Error::Input(format!("the request can't be read: {error}"))).into(),
    };
    serde_json::to_vec(&reply).expect("every key of a reply is a string")
}

impl Message {
    fn reply(&self) -> Reply {
        let link = Link::read(&self.link);
        let text = match self.wanted {
            RequestKind::Page => return self.page(link),
            RequestKind::Progress => return self.progress(&link),
            RequestKind::Newest => Ok(offers::newest().to_string()),
            RequestKind::Command => command(&link.example),
            RequestKind::Json => link.example.file(Format::Json),
            RequestKind::Slide => slide(&link.example, link.panel),
            RequestKind::AnswerKey => Ok(pages::answer_key(&self.course(), &link)),
            RequestKind::BuiltInCourse => Ok(course::BUILT_IN.into()),
            RequestKind::HandoutCourse => Ok(course::with_empty_comments(self.markdown())),
        };
        text.into()
    }

    fn markdown(&self) -> &str {
        self.course.as_deref().unwrap_or(course::BUILT_IN)
    }

    fn course(&self) -> Course {
        Course::parse(self.markdown())
    }

    /// The stored progress, with every entry under the current id of its question.
    fn migrated_progress(&self, course: &Course, link: &Link) -> Progress {
        let mut progress = self.progress.clone();
        match self.course {
            Some(_) => progress.migrate(course, link.course_release()),
            None => progress.migrate_built_in(course),
        }
        progress
    }

    fn progress(&self, link: &Link) -> Reply {
        let course = self.course();
        let progress = self.migrated_progress(&course, link);
        let context = pages::Context::new(&course, link, &progress);
        Reply { progress: pages::progress_after_guess(&context), ..Reply::default() }
    }

    fn page(&self, link: Link) -> Reply {
        let mut reply = Reply::default();
        if !link.example.is_empty() {
            reply = result(&link.example);
            if let Some(answer) = &mut reply.answer
                && let Some(headline) = headline(&link.example)
            {
                answer.insert_str(0, &headline.into_string());
            }
            reply.mode = link.example.mode_name();
            reply.suggestion = Suggestion::of(&link.example);
        }
        if let Some(place) = link.place {
            self.add_lesson(place, &link, &mut reply);
        }
        if let Some(damaged) = link.damaged_keys.first() {
            reply.error = Some(damaged.error.to_string());
        }
        reply.offers = Some(Offers::of(&link));
        reply.damaged_keys = link.damaged_keys.into_iter().map(|damaged| damaged.key).collect();
        reply
    }

    fn add_lesson(&self, place: Place, link: &Link, reply: &mut Reply) {
        let course = self.course();
        let progress = self.migrated_progress(&course, link);
        let context = pages::Context::new(&course, link, &progress);
        let markup = match place {
            Place::Contents => pages::contents(&context),
            Place::End => pages::end(&context),
            Place::Worksheet => pages::worksheet(&context),
            Place::Editor => {
                let review = course.review(context.release);
                reply.is_valid = review.mistakes.is_empty();
                pages::review(&course, &review, context.release)
            }
            Place::Lesson(number) => {
                pages::lesson(&context, number).unwrap_or_else(|| pages::no_such_lesson(&context))
            }
            Place::Unknown => pages::no_such_lesson(&context),
        };
        reply.lesson = Some(markup.into_string());
        if progress != self.progress {
            reply.progress = Some(progress);
        }
    }
}
