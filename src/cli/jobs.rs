//! The four jobs: inspect strings, step through one, decode a dump, or add up a bill.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::args::{Args, Format};
use super::output::{Document, Output};
use super::printer::Printer;
use super::settings::{Input, Settings};
use super::{Failure, player};
use crate::dump::{MAX_DUMP, decode_among, from_file, from_hex};
use crate::host::input::Source;
use crate::host::live::{self, Interpreter};
use crate::memory::StrObject;
use crate::recipe::Birth;
use crate::render::json::Record;
use crate::report;
use crate::summary::{Bill, Progress, Survey};

/// Returns false if the answer is no.
pub fn run(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    let dump = match &settings.input {
        Input::Hex(hex) => from_hex(hex)?,
        Input::Dump(source) => {
            let mut bytes = Vec::new();
            let read = source.open()?.take(MAX_DUMP as u64 + 1).read_to_end(&mut bytes);
            read.map_err(|error| source.unreadable(error))?;
            from_file(bytes)?
        }
        _ if args.summary => return summarise(args, settings, out).map(|()| true),
        _ if args.step => return player::play(settings, out),
        _ => return inspect(args, settings, out),
    };
    let inspection = decode_among(&dump, &settings.targets, args.hash_seed)?;
    settings.check_drawable(inspection.sound().map_or(dump.len(), StrObject::length))?;
    let mut printer = Printer::new(settings, out);
    printer.next_string();
    printer.print(inspection)?;
    printer.finish()
}

fn inspect(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    let start =
        |program: &Option<_>| Interpreter::start(program.as_deref(), args.hash_seed.unwrap_or(0));
    let mut python = args.live.as_ref().map(start).transpose()?;
    let mut printer = Printer::new(settings, out);
    for birth in settings.births()? {
        let recipe = settings.recipe(birth?)?;
        if !printer.next_string() {
            break;
        }
        if let Some(python) = &mut python {
            printer.print(live::inspect(python, &recipe)?)?;
        }
        for target in &settings.targets {
            printer.print(recipe.inspect(*target)?)?;
        }
    }
    printer.finish()
}

fn summarise(args: &Args, settings: &Settings, out: &mut Output) -> Result<(), Failure> {
    let mut survey = Survey::new(args.duplicates);
    match &settings.input {
        Input::Lines(source, encoding) if settings.repeat == 1 => {
            survey.add_lines(source, *encoding, &progress_bar(source))?;
        }
        _ => {
            for birth in settings.births()? {
                if let Birth::Text(text, _) = birth? {
                    survey.add(&text);
                }
            }
        }
    }
    let bills: Vec<_> =
        settings.targets.iter().map(|target| (*target, Bill::of(&survey, *target))).collect();
    if settings.format == Format::Json {
        bills.iter().try_for_each(|(target, bill)| out.record(&Record::of_bill(*target, bill)))?;
    } else {
        Document::new(settings.format).finish(out, report::bills(&bills))?;
    }
    Ok(())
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
