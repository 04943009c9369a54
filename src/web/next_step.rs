//! What the reader can do once the model has stopped.

use serde::Serialize;

use super::command::live_command;
use super::example::{Example, Tab};
use crate::snippet::interpreter::StopCause;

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
    pub fn after(cause: StopCause, example: &Example) -> Option<NextStep> {
        let live = Some(Action::Copy { command: live_command(&example.snippet()?.ok()?) });
        let (remark, action) = match cause {
            StopCause::Unmodelled => {
                ("With pystr-inspect installed, this runs it in your own Python:", live)
            }
            StopCause::Limit => {
                ("Try smaller numbers. Or, with pystr-inspect installed, run it for real:", live)
            }
            StopCause::Loop if example.tab == Tab::Steps => {
                ("Step through its first turns, and watch the names in its test.", None)
            }
            StopCause::Loop => ("Its first turns may show why.", Some(Action::ShowSteps)),
            StopCause::NoInput => ("The program is waiting for you.", Some(Action::TypeInput)),
        };
        Some(NextStep { remark, action })
    }
}
