//! What the reader can do once the model has stopped.

use serde::Serialize;

use super::command::live_command;
use super::example::{Example, Tab};
use crate::snippet::interpreter::Cause;

#[derive(Serialize)]
pub struct NextStep {
    remark: &'static str,
    #[serde(flatten)]
    action: Option<Action>,
}

#[derive(Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    Copy { command: String },
    ShowSteps,
    TypeInput,
}

impl NextStep {
    pub fn after(cause: Cause, example: &Example) -> Option<NextStep> {
        let live = Some(Action::Copy { command: live_command(&example.snippet()?.ok()?) });
        let (remark, action) = match cause {
            Cause::Unmodelled => {
                ("With pystr-inspect installed, this runs it in your own Python:", live)
            }
            Cause::Limit => {
                ("Try smaller numbers. Or, with pystr-inspect installed, run it for real:", live)
            }
            Cause::Loop if example.tab == Tab::Steps => {
                ("Step through its first turns, and watch the names in its test.", None)
            }
            Cause::Loop => ("Its first turns may show why.", Some(Action::ShowSteps)),
            Cause::NoInput => ("The program is waiting for you.", Some(Action::TypeInput)),
        };
        Some(NextStep { remark, action })
    }
}
