//! The four jobs: inspect strings, step through one, decode a dump, or add up a bill.

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::args::Args;
use super::output::Output;
use super::settings::{Input, Settings};
use super::{complain, player};
use crate::answer::{self, Failure, Printer};
use crate::dump::Pasted;
use crate::host::dump;
use crate::host::input::Source;
use crate::host::live::{self, Interpreter};
use crate::host::survey::{Progress, add_lines};
use crate::inspection::Inspection;
use crate::recipe::Birth;
use crate::summary::Survey;

/// Returns false if the answer is no.
pub fn run(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    let dump = match &settings.input {
        Input::Hex(hex) => Pasted::text(hex)?,
        Input::Dump(source) => dump::read(source)?,
        _ if args.summary => return summarise(args, settings, out),
        _ if args.step => return player::play(settings, out),
        _ => return inspect(args, settings, out),
    };
    answer::one(Inspection::of_dump(&dump, &settings.targets, args.hash_seed)?, settings.view, out)
}

fn inspect(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    let start =
        |program: &Option<_>| Interpreter::start(program.as_deref(), args.hash_seed.unwrap_or(0));
    let python = args.live.as_ref().map(start).transpose()?;
    let mut recipes = settings.recipes()?.peekable();
    if recipes.peek().is_none() {
        complain("note: the input has no lines, so there are no strings to show");
    }
    let Some(mut python) = python else {
        return answer::strings(recipes, &settings.targets, settings.view, out);
    };
    let mut printer = Printer::new(settings.view, &[], out);
    for recipe in recipes {
        let recipe = recipe?;
        if !printer.next_string(recipe.length())? {
            break;
        }
        printer.print(live::inspect(&mut python, &recipe)?)?;
    }
    printer.finish()
}

fn summarise(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    let mut survey = Survey::new(args.duplicates);
    match &settings.input {
        Input::Lines(source, encoding) if settings.repeat == 1 => {
            add_lines(&mut survey, source, *encoding, &progress_bar(source))?;
        }
        _ => {
            for birth in settings.births()? {
                if let Birth::Text(text, _) = birth? {
                    survey.add(&text);
                }
            }
        }
    }
    answer::bills(&survey, &settings.targets, settings.view, out)
}

/// A bar on a terminal's standard error, which appears only once the work has proved long.
fn progress_bar(source: &Source) -> Progress {
    const QUIET: Duration = Duration::from_millis(300);
    let size = match source {
        Source::File(path) if path.is_file() => path.metadata().ok().map(|metadata| metadata.len()),
        _ => None,
    };
    let template = if size.is_some() {
        "{wide_bar} {decimal_bytes} of {decimal_total_bytes}"
    } else {
        "{spinner} {decimal_bytes}"
    };
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::with_draw_target(size, ProgressDrawTarget::hidden());
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    let shown = std::sync::Once::new();
    Arc::new(move |bytes| {
        if bar.elapsed() > QUIET {
            shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(bytes);
    })
}
