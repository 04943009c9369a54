//! Builds a request from the settings, reading files and starting interpreters as needed.

use super::args::Args;
use super::output::Output;
use super::settings::{InputArgument, Settings, read_whole};
use super::{player, print_to_stderr, progress, targets};
use crate::Error;
use crate::host::dump;
use crate::host::live::{self, Interpreter};
use crate::host::survey::add_lines;
use crate::inspect::dump::Pasted;
use crate::inspect::inspection::Inspection;
use crate::inspect::recipe::Recipe;
use crate::output::answer::{Failure, Input, Request, Status, Stream, check_question};
use crate::output::report::Playback;
use crate::summary::{ChunkedText, Survey};

/// Runs the job that the arguments describe, and writes its answer.
pub fn run(args: &Args, settings: &Settings, out: &mut Output) -> Result<Status, Failure> {
    if args.plays() {
        return play(settings, out);
    }
    let survey = args.summary.then(|| survey(args, settings)).transpose()?;
    let input = match &survey {
        Some(survey) => Input::Survey(survey),
        None => input(args, settings)?,
    };
    let request = Request { input, targets: settings.targets.clone(), view: settings.view.clone() };
    request.answer(out)
}

fn input<'a>(args: &Args, settings: &'a Settings) -> Result<Input<'a>, Error> {
    if let Some(term) = &args.glossary {
        // In `--glossary TERM`, without `=`, clap parses the term as TEXT.
        let typed: Vec<_> = args.text.iter().map(|word| word.to_string_lossy()).collect();
        return Ok(Input::Glossary(term.clone().unwrap_or(typed.join(" "))));
    }
    Ok(match (&settings.input_argument, targets::interpreter(args)?) {
        (InputArgument::Hex(hex), _) => decode(&Pasted::text(hex)?, args, settings)?,
        (InputArgument::Dump(source), _) => decode(&dump::read(source)?, args, settings)?,
        (InputArgument::Code(snippet), None) => Input::Snippet(snippet.clone()),
        (InputArgument::Code(snippet), Some(options)) => {
            Input::Run(Box::new(live::run(&options, snippet)?))
        }
        (_, None) => Input::Recipes(recipes(settings)?),
        (_, Some(options)) => {
            let mut python = Interpreter::start(&options)?;
            let reads_pool = args.pool;
            let inspect =
                move |recipe: Result<_, _>| live::inspect(&mut python, &recipe?, reads_pool);
            Input::Inspections(Box::new(recipes(settings)?.map(inspect)))
        }
    })
}

fn recipes(settings: &Settings) -> Result<Stream<'_, Recipe>, Error> {
    let mut recipes = settings.recipes()?.peekable();
    if recipes.peek().is_none() && matches!(settings.input_argument, InputArgument::Lines(..)) {
        print_to_stderr("note: the input has no lines, so there are no strings to show");
    }
    Ok(Box::new(recipes))
}

fn decode(dump: &Pasted, args: &Args, settings: &Settings) -> Result<Input<'static>, Error> {
    match Inspection::of_dump(dump, &settings.targets, args.hash_seed) {
        Ok(inspection) => Ok(Input::of_inspection(inspection)),
        Err(error @ Error::Target(_)) => {
            Err(error.advise("Use -p, and --platform if it isn't linux-x86_64"))
        }
        Err(other) => Err(other),
    }
}

/// Runs the interactive player of `--step`, for one string or snippet on one target.
fn play(settings: &Settings, out: &mut Output) -> Result<Status, Failure> {
    check_question(&settings.view)?;
    player::check(out)?;
    let target = settings.targets[0];
    if let InputArgument::Code(snippet) = &settings.input_argument {
        let run = snippet.attempt(target)?;
        if run.stop.is_none() || !run.lines.steps.is_empty() {
            player::play(&Playback::of_run(&run, &settings.view), out)?;
        }
        return run
            .stop
            .clone()
            .map_or(Ok(Status::of_check(run.is_ok())), |stop| Err(Failure::Stopped(stop)));
    }
    let Some(recipe) = settings.recipes()?.next() else { return Ok(Status::Success) };
    let inspection = recipe?.inspect(target)?;
    player::play(&Playback::of(&inspection, &settings.view), out)?;
    Ok(Status::of_check(inspection.is_ok()))
}

fn survey(args: &Args, settings: &Settings) -> Result<Survey, Error> {
    let mut survey = Survey::new(args.duplicates);
    match &settings.input_argument {
        InputArgument::Lines(source, encoding) if settings.repeat == 1 => {
            add_lines(&mut survey, source, *encoding, &progress::show(source))?;
        }
        InputArgument::Whole(source, encoding) => {
            let mut whole = ChunkedText::default();
            read_whole(source, *encoding, |chunk| {
                whole.push(chunk.chars().map(u32::from));
                Ok(())
            })?;
            survey.add_chunked(&whole.repeat(settings.repeat)?);
        }
        _ => {
            for text in settings.texts()? {
                let mut whole = ChunkedText::default();
                whole.push(text?.code_points().iter().copied());
                survey.add_chunked(&whole.repeat(settings.repeat)?);
            }
        }
    }
    Ok(survey)
}
