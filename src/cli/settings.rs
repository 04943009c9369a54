//! The settings: the arguments with every value parsed and every default applied, before any
//! output.

use super::args::{Args, FormatName};
use super::hints::hints;
use super::output::Output;
use super::{targets, values};
use crate::Error;
use crate::cpython::targets::Target;
use crate::cpython::{Origin, Step};
use crate::host::input::{Encoding, InputSource, Lines};
use crate::inspect::recipe::{Recipe, Start};
use crate::output::answer::Stream;
use crate::output::view::{Format, StepSelection, View, ViewKind};
use crate::snippet::interpreter::{MAX_SOURCE, Snippet};
use crate::text::{Text, check_length};

pub struct Settings {
    pub input_argument: InputArgument,
    pub repeat: usize,
    pub origin: Origin,
    /// A recipe with every field set except `start`.
    template: Recipe,
    /// Empty if a dump or a real interpreter determines the target.
    pub targets: Vec<Target>,
    pub view: View,
    /// Warnings to print on standard error.
    pub notes: Vec<String>,
}

/// What the command line names as the input.
pub enum InputArgument {
    Texts(Vec<Text>),
    Whole(InputSource, Encoding),
    Lines(InputSource, Encoding),
    New { size: i128, maxchar: u32, text: Option<Text> },
    Code(Snippet),
    Hex(String),
    Dump(InputSource),
}

impl Settings {
    pub fn resolve(args: &Args, out: &Output) -> Result<Settings, Error> {
        let steps = args
            .then
            .iter()
            .map(|step| Step::read(values::unicode(step)?, args.escapes))
            .collect::<Result<Vec<_>, _>>()?;
        if args.escapes
            && args.text.is_empty()
            && !steps.iter().any(|step| matches!(step, Step::Append(_)))
        {
            return Err(usage(
                "--escapes applies to TEXT and append=, but neither was given. Remove --escapes",
            ));
        }
        if args.summary && !steps.is_empty() {
            return Err(usage(
                "--summary cannot be used with --then. Its last table has a row for filled UTF-8 caches and, \
                 with --duplicates, rows for interning",
            ));
        }
        let view = View {
            columns: out.terminal.columns,
            height: out.height,
            has_colour: out.terminal.has_colour,
            is_indented: out.is_terminal,
            is_full: args.full,
            kind: view_kind(args),
            is_question: args.question,
            step_selection: match args.step {
                None => StepSelection::End,
                Some(None) => StepSelection::Every,
                Some(Some(number)) => StepSelection::Step(number),
            },
            names_platform: !args.platform.is_empty(),
            ..View::new(format(args)?).titled(args.title.as_deref().unwrap_or_default())?
        };
        if view.format == Format::Json
            && (args.question || args.title.is_some() || args.step.is_some())
        {
            return Err(usage(
                "--title, --question and --step do not apply to JSON. Choose another format",
            ));
        }
        let origin = args.origin.as_deref().map_or(Ok(Origin::Runtime), str::parse)?;
        let template = Recipe {
            steps,
            hash_seed: args.hash_seed.unwrap_or(0),
            explains: args.explain,
            ..Recipe::with_origin(Text::default(), origin)
        };
        let (targets, skipped) = targets::choose(args, |target| match args.code {
            Some(_) => Snippet::check_target(target)
                .map_err(|why| why.advise("--live runs a snippet on any release")),
            None => template.check_target(target),
        })?;
        let settings = Settings {
            input_argument: input_argument(args, targets.len())?,
            repeat: args.repeat.as_deref().map_or(Ok(1), values::repeat)?,
            origin,
            template,
            targets,
            view,
            notes: hints(args).into_iter().chain(skipped).collect(),
        };
        if let InputArgument::Texts(texts) = &settings.input_argument {
            let longest = texts.iter().map(|text| text.code_points().len()).max().unwrap_or(0);
            if !args.summary {
                check_length(longest.saturating_mul(settings.repeat))?;
            }
            if args.step.is_some() && texts.len() > 1 {
                return Err(usage("--step shows one string. Give only one, or use --explain"));
            }
        }
        if args.step.is_some() && settings.targets.len() > 1 {
            return Err(usage("--step shows one target. Name only one, or use --explain"));
        }
        Ok(settings)
    }

    /// The texts of the input, read lazily. `--repeat` is not applied yet.
    pub fn texts(&self) -> Result<Stream<'_, Text>, Error> {
        Ok(match &self.input_argument {
            InputArgument::Texts(texts) => Box::new(texts.iter().cloned().map(Ok)),
            InputArgument::Whole(source, encoding) => {
                let mut text = Text::default();
                read_whole(source, *encoding, |chunk| text.push_str(chunk))?;
                Box::new([Ok(text)].into_iter())
            }
            InputArgument::Lines(source, encoding) => {
                Box::new(Lines::new(source.decoder(*encoding)?).texts())
            }
            _ => Box::new(std::iter::empty()),
        })
    }

    pub fn recipes(&self) -> Result<Stream<'_, Recipe>, Error> {
        let is_by_line = matches!(self.input_argument, InputArgument::Lines(..));
        let recipe = move |start, line| Recipe {
            start,
            line: is_by_line.then_some(line),
            ..self.template.clone()
        };
        Ok(match self.input_argument {
            InputArgument::New { size, maxchar, ref text } => Box::new(
                [Ok(recipe(Start::New { size, maxchar, text: text.clone() }, 0))].into_iter(),
            ),
            _ => Box::new((1..).zip(self.texts()?).map(move |(line, text)| {
                Ok(recipe(Start::Text(text?.repeat(self.repeat)?, self.origin), line))
            })),
        })
    }
}

/// Passes a file's text to `on_chunk`. Prints a note if it skipped a byte order mark that Python
/// would keep.
pub fn read_whole(
    source: &InputSource,
    encoding: Encoding,
    on_chunk: impl FnMut(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    if source.for_each_chunk(encoding, on_chunk)? {
        super::print_to_stderr(
            "note: the byte order mark is skipped, as with encoding='utf-8-sig'. With \
             encoding='utf-8', Python keeps it as U+FEFF, \
             so every character takes at least 2 bytes",
        );
    }
    Ok(())
}

fn input_argument(args: &Args, target_count: usize) -> Result<InputArgument, Error> {
    let source = match &args.file {
        Some(path) if path.as_os_str() != "-" => InputSource::File(path.clone()),
        _ => InputSource::Stdin,
    };
    let encoding = args.encoding.as_deref().map_or(Ok(Encoding::Unnamed), str::parse)?;
    if let Some(code) = &args.code {
        let snippet = snippet(args, values::unicode(code)?, encoding)?;
        let is_last_run = target_count == 1 && args.live.is_none();
        return Ok(InputArgument::Code(Snippet { is_last_run, ..snippet }));
    }
    let arguments = args
        .text
        .iter()
        .map(|argument| values::unicode(argument))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(match (&args.new, &arguments[..]) {
        (Some(_), [_, _, ..]) => {
            return Err(usage("--new writes one TEXT. Put quotes around a text that has spaces"));
        }
        (Some(call), _) => {
            let (size, maxchar) = values::size_and_maxchar(call)?;
            let text =
                arguments.first().map(|argument| Text::read(argument, args.escapes)).transpose()?;
            InputArgument::New { size, maxchar, text }
        }
        (_, []) if args.decode => InputArgument::Dump(source),
        (_, [_, ..]) if args.decode => InputArgument::Hex(arguments.join(" ")),
        (_, []) if args.structs.is_some() && args.file.is_none() && !args.lines => {
            // The interpreter's target is known only from the inspection of a string.
            InputArgument::Texts(Vec::from_iter(args.live.as_ref().map(|_| Text::default())))
        }
        (_, []) if args.lines => InputArgument::Lines(source, encoding),
        (_, []) => InputArgument::Whole(source, encoding),
        _ => InputArgument::Texts(
            arguments
                .iter()
                .map(|argument| Text::read(argument, args.escapes))
                .collect::<Result<_, _>>()?,
        ),
    })
}

fn snippet(args: &Args, code: &str, encoding: Encoding) -> Result<Snippet, Error> {
    let mut piped = String::new();
    if code == "-" {
        InputSource::Stdin.for_each_chunk(encoding, |chunk| {
            piped.push_str(chunk);
            if piped.len() > MAX_SOURCE { Snippet::new(&piped).map(drop) } else { Ok(()) }
        })?;
    }
    let snippet = Snippet::new(if code == "-" { &piped } else { code })?;
    let snippet = args.input.iter().fold(snippet, |snippet, line| snippet.input(line));
    let mode = args.mode.as_deref().map_or(Ok(snippet.mode), str::parse)?;
    Ok(Snippet {
        mode,
        hash_seed: args.hash_seed,
        explains: args.explain || args.step.is_some(),
        ..snippet
    })
}

fn view_kind(args: &Args) -> ViewKind {
    let needs_a_map = args.code.is_none() && (args.full || args.explain);
    if let Some(language) = args.structs {
        language.map_or(ViewKind::Structs, ViewKind::Declarations)
    } else if let Some(part) = args.focus {
        ViewKind::Focus(part)
    } else if args.pool {
        ViewKind::Pool
    } else if args.forms {
        ViewKind::Forms
    } else if args.brief {
        ViewKind::Brief
    } else if args.maps || needs_a_map {
        ViewKind::Maps
    } else {
        ViewKind::Map
    }
}

fn format(args: &Args) -> Result<Format, Error> {
    match args.format {
        Some(FormatName::Json) | None if args.json => Ok(Format::Json),
        Some(_) if args.json => {
            Err(usage("--json and --format name different formats. Remove one"))
        }
        Some(other) if args.plays() && other != FormatName::Table => Err(usage(
            "--step draws in the terminal, so it cannot be used with --format. Use --explain, or --step=N for one step",
        )),
        None | Some(FormatName::Table) => Ok(Format::Table),
        Some(FormatName::Json) => Ok(Format::Json),
        Some(FormatName::Markdown) => Ok(Format::Markdown),
        Some(FormatName::Slide) => Ok(Format::Slide),
        Some(FormatName::Svg) if args.brief => Ok(Format::Slide),
        Some(FormatName::Svg) => Ok(Format::Svg),
        Some(FormatName::Html) => Ok(Format::Html),
    }
}

fn usage(message: &str) -> Error {
    Error::Input(message.into())
}
