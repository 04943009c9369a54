//! The command: it parses the arguments, runs one job and returns an exit code.

mod args;
mod hints;
mod jobs;
mod output;
mod player;
mod progress;
mod settings;
mod targets;
mod values;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap::error::ErrorKind as ClapError;

use args::Args;
use output::Output;
use settings::Settings;

use crate::Error;
use crate::output::answer::{Failure, Status};
use crate::output::render::json;
use crate::snippet::interpreter::StopCause;
use crate::text::printable;

const DASH_TIP: &str =
    "if that is text to inspect, it goes after --, as in: pystr-inspect -- -text";

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    let result = match Args::read() {
        Ok(args) if args.serve => crate::python::serve().map(|()| Status::Success),
        Ok(args) => run(&args),
        Err(version) if version.kind() == ClapError::DisplayVersion => {
            version.print().map(|()| Status::Success).map_err(Failure::Output)
        }
        // clap's message quotes the argument without escaping control characters.
        Err(error) => {
            return fail(&error.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"));
        }
    };
    match result {
        Ok(Status::Success) => ExitCode::SUCCESS,
        Ok(Status::CheckFailed) => ExitCode::from(1),
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Failure::Output(error)) => fail(&format!("error: cannot write the output: {error}")),
        Err(Failure::Request(Error::TooLong)) => fail(&format!(
            "error: {} for a map. --summary gives the size of one text of any length",
            Error::TooLong
        )),
        Err(Failure::Stopped(stop)) => {
            let next_step = match stop.cause {
                StopCause::Unmodelled => "\nAdd --live to run it in your own Python interpreter",
                StopCause::Limit => {
                    "\nUse smaller numbers, or add --live to run it in your own Python interpreter"
                }
                StopCause::Loop => "\nAdd --step to watch the first steps of the run",
                StopCause::NoInput => "\nAdd --input TEXT for each line that it reads",
            };
            fail(&format!("error: {}{next_step}", stop.error))
        }
        Err(Failure::Request(error)) => fail(&format!("error: {error}")),
    }
}

fn fail(message: &str) -> ExitCode {
    print_to_stderr(message);
    if has_dashed_word() {
        print_to_stderr(&format!("note: {DASH_TIP}"));
    }
    ExitCode::from(2)
}

/// Prints the help or runs the job, and flushes the output.
fn run(args: &Args) -> Result<Status, Failure> {
    let mut output = Output::new(args.color);
    let status = match about(args, &output)? {
        Some(text) => output.write_all(&text).map(|()| Status::Success)?,
        None => {
            let settings = Settings::resolve(args, &output)?;
            settings.notes.iter().for_each(|note| print_to_stderr(&format!("note: {note}")));
            let result = jobs::run(args, &settings, &mut output);
            output.flush()?;
            result?
        }
    };
    output.flush()?;
    Ok(status)
}

/// The help, completions, manual page or JSON Schema, if one of them was requested.
fn about(args: &Args, output: &Output) -> Result<Option<Vec<u8>>, Failure> {
    let has_input =
        !args.text.is_empty() || args.file.is_some() || args.new.is_some() || args.code.is_some();
    let needs_input = args.glossary.is_none() && args.structs.is_none();
    let lacks_input = !has_input && needs_input && io::stdin().is_terminal();
    if lacks_input {
        Settings::resolve(args, output)?;
    }
    let mut text = Vec::new();
    if let Some(shell) = args.completions {
        clap_complete::generate(shell, &mut Args::command(), "pystr-inspect", &mut text);
    } else if args.man {
        clap_mangen::Man::new(Args::command()).render(&mut text)?;
    } else if args.json_schema {
        writeln!(text, "{:#}", json::schema().as_value())?;
    } else if args.help || args.short_help || lacks_input {
        let help = if args.help {
            Args::command().help_template(args::LONG_HELP).render_long_help()
        } else {
            Args::command().help_template(args::SHORT_HELP).render_help()
        };
        if output.terminal.has_colour {
            write!(text, "{}", help.ansi())?;
        } else {
            write!(text, "{help}")?;
        }
    } else {
        return Ok(None);
    }
    Ok(Some(text))
}

/// Whether an argument starts with a dash but is not an option, such as `-5` or `-foo`.
fn has_dashed_word() -> bool {
    let arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let arguments: Vec<_> = arguments.take_while(|argument| argument != "--").collect();
    let command = Args::command();
    let option =
        |argument: &str| command.get_arguments().find(|option| matches_option(argument, option));
    let is_unknown_option = |argument: &str| {
        argument.len() > 1 && argument.starts_with('-') && option(argument).is_none()
    };
    let takes_value =
        |argument: &str| option(argument).is_some_and(|it| it.get_action().takes_values());
    arguments.windows(2).any(|pair| is_unknown_option(&pair[1]) && !takes_value(&pair[0]))
}

/// `--python`, `--python=3.9`, `-p` and `-p3.9` all match the same option, but `-python` does not.
fn matches_option(argument: &str, option: &clap::Arg) -> bool {
    let long = option.get_long().and_then(|long| argument.strip_prefix("--")?.strip_prefix(long));
    let short =
        option.get_short().and_then(|short| argument.strip_prefix('-')?.strip_prefix(short));
    long.or(short).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// A failed write is ignored, because there is no other stream to report it on.
fn print_to_stderr(message: &str) {
    writeln!(io::stderr(), "{message}").ok();
}
