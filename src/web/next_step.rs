//! The next step that the page suggests after the model has stopped.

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
            StopCause::Unmodelled => ("This command runs the code in your own Python:", live),
            StopCause::Limit => {
                ("Try smaller numbers, or run the code in your own Python with this command:", live)
            }
            StopCause::Loop if example.tab == Tab::Steps => {
                ("Go through the first steps, and watch how the variables change.", None)
            }
            StopCause::Loop => {
                ("The first steps of the run may show why.", Some(Action::ShowSteps))
            }
            StopCause::NoInput => ("The program is waiting for input.", Some(Action::TypeInput)),
        };
        Some(NextStep { remark, action })
    }
}
