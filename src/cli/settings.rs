//! The command line resolved: every value parsed, every default settled, before any output.

use std::env;
use std::ffi::{OsStr, OsString};
use std::str::FromStr;

use super::args::{Args, Format};
use crate::Error;
use crate::cpython::{Origin, Step};
use crate::input::{Encoding, Lines, Source};
use crate::map::Fold;
use crate::recipe::{Birth, Recipe};
use crate::target::{Platform, Target, Version};
use crate::text::{Text, check_length, quote};

pub struct Settings {
    pub input: Input,
    pub repeat: usize,
    pub origin: Origin,
    /// Everything in a recipe but its birth.
    template: Recipe,
    /// Empty where a dump or an interpreter is to say.
    pub targets: Vec<Target>,
    pub format: Format,
    pub fold: Fold,
    /// Several results are shown as maps, and not compared.
    pub shows_maps: bool,
    /// For standard error, without stopping.
    pub notes: Vec<String>,
}

pub enum Input {
    Texts(Vec<Text>),
    Whole(Source, Encoding),
    Lines(Source, Encoding),
    New { size: i128, maxchar: u32 },
    Hex(String),
    Dump(Source),
}

pub type Births<'a> = Box<dyn Iterator<Item = Result<Birth, Error>> + 'a>;

impl Settings {
    pub fn resolve(args: &Args) -> Result<Settings, Error> {
        let steps = args
            .then
            .iter()
            .map(|step| self::step(step, args.escapes))
            .collect::<Result<Vec<_>, _>>()?;
        if args.escapes
            && args.text.is_empty()
            && !steps.iter().any(|step| matches!(step, Step::Append(_)))
        {
            return Err(usage(
                "--escapes applies to TEXT and append=, and there is neither. Drop it",
            ));
        }
        let format = format(args)?;
        let origin = args.origin.as_deref().map_or(Ok(Origin::Runtime), str::parse)?;
        let template = Recipe {
            steps,
            hash_seed: args.hash_seed.unwrap_or(0),
            explains: args.explain,
            keeps_frames: args.step || format == Format::Html,
            ..Recipe::with_origin(Text::default(), origin)
        };
        let mut settings = Settings {
            input: input(args)?,
            repeat: args.repeat.as_deref().map_or(Ok(1), repeat)?,
            origin,
            template,
            targets: Vec::new(),
            format,
            fold: if args.full { Fold::Nothing } else { Fold::Middle },
            shows_maps: args.maps || args.full || args.explain || args.live.is_some(),
            notes: hints(args),
        };
        settings.choose_targets(args)?;
        if let Input::Texts(texts) = &settings.input {
            let longest = texts.iter().map(|text| text.code_points().len()).max().unwrap_or(0);
            check_length(longest.saturating_mul(settings.repeat))?;
            if args.step && texts.len() > 1 {
                return Err(usage("--step plays one string. Give one, or use --explain"));
            }
        }
        if args.step && settings.targets.len() > 1 {
            return Err(usage("--step plays one target. Name one, or use --explain"));
        }
        Ok(settings)
    }

    /// Each string of the input, read when it is asked for.
    pub fn births(&self) -> Result<Births<'_>, Error> {
        let texts: Box<dyn Iterator<Item = Result<Text, Error>>> = match &self.input {
            &Input::New { size, maxchar } => {
                return Ok(Box::new([Ok(Birth::New { size, maxchar })].into_iter()));
            }
            Input::Texts(texts) => Box::new(texts.iter().cloned().map(Ok)),
            Input::Whole(source, encoding) => Box::new([source.text(*encoding)].into_iter()),
            Input::Lines(source, encoding) => {
                Box::new(Lines::new(source.decoder(*encoding)?).texts())
            }
            Input::Hex(_) | Input::Dump(_) => Box::new(std::iter::empty()),
        };
        Ok(Box::new(texts.map(|text| Ok(Birth::Text(text?.repeat(self.repeat)?, self.origin)))))
    }

    pub fn recipe(&self, birth: Birth) -> Recipe {
        Recipe { birth, ..self.template.clone() }
    }

    /// Every release on every platform. What doesn't exist is an error, unless `all` asked for it.
    fn choose_targets(&mut self, args: &Args) -> Result<(), Error> {
        let is_named = !args.python.is_empty() || !args.platform.is_empty() || args.debug_build;
        if args.live.is_some() || args.decode && !is_named {
            return Ok(());
        }
        let variable = |name| (!args.decode).then_some(name);
        let versions = choices(&args.python, variable("PYSTR_INSPECT_PYTHON"), Version::all)?;
        let platforms = choices(&args.platform, variable("PYSTR_INSPECT_PLATFORM"), Platform::all)?;

        let (mut left_out, mut refusal) = (Vec::new(), None);
        for &(platform, is_any_platform) in &platforms {
            for &(version, is_any_version) in &versions {
                let target = match Target::new(version, platform) {
                    Err(_) if is_any_version || is_any_platform => continue,
                    target => target?.with_debug(args.debug_build),
                };
                match self.template.check_target(target) {
                    Ok(()) => self.targets.push(target),
                    Err(error) if is_any_version => {
                        left_out.extend((!left_out.contains(&version)).then_some(version));
                        refusal.get_or_insert(error);
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        self.notes
            .extend(refusal.map(|why| format!("left out {}: {why}", Version::ranges(&left_out))));
        Ok(())
    }
}

/// The values of a list option, each once, with whether `all` stood for it.
fn choices<T>(
    given: &[String],
    variable: Option<&str>,
    all: fn() -> Vec<T>,
) -> Result<Vec<(T, bool)>, Error>
where
    T: FromStr<Err = Error> + Default + PartialEq,
{
    let inherited =
        variable.filter(|_| given.is_empty()).and_then(|name| Some((name, env::var_os(name)?)));
    let (list, blame) = match inherited.filter(|(_, value)| !value.is_empty()) {
        Some((name, value)) => (value.to_string_lossy().into_owned(), format!("{name}: ")),
        None if given.is_empty() => return Ok(vec![(T::default(), false)]),
        None => (given.join(","), String::new()),
    };
    let mut chosen: Vec<(T, bool)> = Vec::new();
    for word in list.split(',') {
        let is_all = word.trim().eq_ignore_ascii_case("all");
        let parse = || word.parse().map_err(|error| Error::Target(format!("{blame}{error}")));
        for value in if is_all { all() } else { vec![parse()?] } {
            if !chosen.iter().any(|(known, _)| *known == value) {
                chosen.push((value, is_all));
            }
        }
    }
    Ok(chosen)
}

fn input(args: &Args) -> Result<Input, Error> {
    let source = match &args.file {
        Some(path) if path.as_os_str() != "-" => Source::File(path.clone()),
        _ => Source::Stdin,
    };
    let encoding = args.encoding.as_deref().map_or(Ok(Encoding::Unnamed), str::parse)?;
    let words = args.text.iter().map(|word| unicode(word)).collect::<Result<Vec<_>, _>>()?;
    Ok(match (&args.new, &words[..]) {
        (Some(call), _) => new(call)?,
        (_, []) if args.decode => Input::Dump(source),
        (_, []) if args.lines => Input::Lines(source, encoding),
        (_, []) => Input::Whole(source, encoding),
        _ if args.decode => Input::Hex(words.join(" ")),
        _ => Input::Texts(
            words.iter().map(|word| text(word, args.escapes)).collect::<Result<_, _>>()?,
        ),
    })
}

fn format(args: &Args) -> Result<Format, Error> {
    match args.format {
        Some(Format::Json) | None if args.json => Ok(Format::Json),
        Some(_) if args.json => Err(usage("--json and --format name two formats. Drop one")),
        Some(other) if args.step && other != Format::Table => {
            Err(usage("--step draws in the terminal, so it takes no --format. Use --explain"))
        }
        format => Ok(format.unwrap_or(Format::Table)),
    }
}

fn hints(args: &Args) -> Vec<String> {
    let is_python = |word: &&OsString| {
        let name = std::path::Path::new(word).file_name().and_then(OsStr::to_str);
        name.is_some_and(|name| name.starts_with("python") || name.starts_with("pypy"))
    };
    let mut hints = Vec::new();
    if let (Some(None), Some(word)) = (&args.live, args.text.iter().find(is_python)) {
        let word = quote(&word.to_string_lossy());
        hints.push(format!(
            "{word} is taken as a string. To name the interpreter, write --live={word}, with the ="
        ));
    }
    if args.summary && args.text.is_empty() && !args.lines {
        hints.push("the whole input is one string. Add --lines for a string on each line".into());
    }
    hints
}

fn text(word: &str, has_escapes: bool) -> Result<Text, Error> {
    if has_escapes { Text::from_escapes(word) } else { Text::new(word) }
}

fn step(word: &OsStr, has_escapes: bool) -> Result<Step, Error> {
    let word = unicode(word)?;
    Ok(match (word.parse()?, word.split_once('=')) {
        (Step::Append(_), Some((_, tail))) => Step::Append(text(tail, has_escapes)?),
        (step, _) => step,
    })
}

fn unicode(word: &OsStr) -> Result<&str, Error> {
    str::from_utf8(word.as_encoded_bytes()).map_err(|error| {
        usage(&format!(
            "an argument is not valid UTF-8 at byte offset {}. Write the character with --escapes, \
             as in \\xe9, or pipe the text in with --encoding",
            error.valid_up_to()
        ))
    })
}

fn repeat(typed: &str) -> Result<usize, Error> {
    match integer(&typed.replace(',', "")) {
        Some(times @ 0..) => Ok(usize::try_from(times).unwrap_or(usize::MAX)),
        _ => Err(usage(&format!("--repeat takes a whole number from 0 up, not {}", quote(typed)))),
    }
}

fn new(call: &str) -> Result<Input, Error> {
    let numbers =
        call.split_once(',').and_then(|(size, maxchar)| Some((integer(size)?, integer(maxchar)?)));
    let call = quote(call);
    let (size, maxchar) = numbers.ok_or_else(|| {
        usage(&format!("--new takes two numbers, as in 5,233 or 5,U+00E9, not {call}"))
    })?;
    let maxchar = u32::try_from(maxchar).map_err(|_| {
        usage(&format!("MAXCHAR is a Py_UCS4, from 0 to 0xffffffff, but --new has {call}"))
    })?;
    Ok(Input::New { size, maxchar })
}

/// Decimal, `0x…` or `U+…`, with Python's underscores. What is too large to hold saturates.
fn integer(typed: &str) -> Option<i128> {
    let typed = typed.trim().to_ascii_lowercase().replace('_', "");
    let (sign, unsigned) = typed.strip_prefix('-').map_or((1, typed.as_str()), |rest| (-1, rest));
    let hex = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("u+"));
    let (digits, radix) = hex.map_or((unsigned, 10), |digits| (digits, 16));
    let is_number = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    is_number.then(|| sign * i128::from_str_radix(digits, radix).unwrap_or(i128::MAX))
}

fn usage(message: &str) -> Error {
    Error::Input(message.into())
}
