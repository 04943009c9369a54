//! The jobs: inspect strings, run a snippet, step through either, decode a dump, or add up a bill.

use super::args::Args;
use super::output::Output;
use super::settings::{Input, Settings, read_whole};
use super::{complain, player, progress};
use crate::Error;
use crate::answer::{self, Failure, Printer};
use crate::dump::Pasted;
use crate::host::dump;
use crate::host::live::{self, Interpreter};
use crate::host::survey::add_lines;
use crate::inspection::Inspection;
use crate::report::Playback;
use crate::snippet::Snippet;
use crate::summary::{Pieces, Survey};

/// Returns false if the answer is no.
pub fn run(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    if let Some(term) = &args.glossary {
        // Without its `=`, the term arrives as text.
        let typed: Vec<_> = args.text.iter().map(|word| word.to_string_lossy()).collect();
        return answer::glossary(&term.clone().unwrap_or(typed.join(" ")), settings.view, out);
    }
    match &settings.input {
        Input::Hex(hex) => decode(&Pasted::text(hex)?, args, settings, out),
        Input::Dump(source) => decode(&dump::read(source)?, args, settings, out),
        Input::Code(snippet) => run_snippet(args, snippet, settings, out),
        _ => {
            if args.summary {
                summarise(args, settings, out)
            } else if args.plays() {
                play(settings, out)
            } else {
                inspect(args, settings, out)
            }
        }
    }
}

fn play(settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    player::check(out)?;
    let Some(recipe) = settings.recipes()?.next() else { return Ok(true) };
    let inspection = recipe?.inspect(settings.targets[0])?;
    player::play(&Playback::of(&inspection, settings.view), out)?;
    Ok(inspection.is_ok())
}

fn decode(
    dump: &Pasted,
    args: &Args,
    settings: &Settings,
    out: &mut Output,
) -> Result<bool, Failure> {
    let inspection = Inspection::of_dump(dump, &settings.targets, args.hash_seed);
    let advise = |error: Error| match error {
        Error::Target(_) => error.advise("Use -p, and --platform if it isn't linux-x86_64"),
        other => other,
    };
    answer::one(inspection.map_err(advise)?, settings.view, out)
}

fn run_snippet(
    args: &Args,
    snippet: &Snippet,
    settings: &Settings,
    out: &mut Output,
) -> Result<bool, Failure> {
    if let Some(program) = &args.live {
        let mut python = Interpreter::start(program.as_deref(), args.hash_seed.unwrap_or(0), true)?;
        return answer::runs([live::run(&mut python, snippet)].into_iter(), settings.view, out);
    }
    let offer =
        |error| Error::Input(format!("{error}\nAdd --live to run it for real, in your own Python"));
    let mut runs = settings.targets.iter().map(|target| snippet.run(*target).map_err(offer));
    if !args.plays() {
        return answer::runs(runs, settings.view, out);
    }
    player::check(out)?;
    runs.try_fold(true, |_, run| {
        let run = run?;
        player::play(&Playback::of_run(&run, settings.view), out).map(|()| run.is_ok())
    })
}

fn inspect(args: &Args, settings: &Settings, out: &mut Output) -> Result<bool, Failure> {
    let start = |program: &Option<_>| {
        Interpreter::start(program.as_deref(), args.hash_seed.unwrap_or(0), false)
    };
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
            add_lines(&mut survey, source, *encoding, &progress::show(source))?;
        }
        Input::Whole(source, encoding) => {
            let mut whole = Pieces::default();
            read_whole(source, *encoding, |piece| {
                whole.push(piece.chars().map(u32::from));
                Ok(())
            })?;
            survey.add_pieces(&whole.repeat(settings.repeat)?);
        }
        _ => {
            for text in settings.texts()? {
                let mut whole = Pieces::default();
                whole.push(text?.code_points().iter().copied());
                survey.add_pieces(&whole.repeat(settings.repeat)?);
            }
        }
    }
    answer::bills(&survey, &settings.targets, settings.view, out)
}
