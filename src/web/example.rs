//! The whole question, as a link holds it. Links are kept, so no key may change its meaning.

use percent_encoding::percent_decode_str;

use super::lessons::Lessons;
use crate::Error;
use crate::cpython::{Origin, Step};
use crate::recipe::Recipe;
use crate::snippet::{Mode, Snippet};
use crate::target::{Platform, Target, Version};
use crate::text::{Text, printable, quote, shorten};
use crate::view::{Format, View};

#[derive(Default)]
pub struct Question {
    texts: Vec<String>,
    has_escapes: bool,
    repeat: Option<usize>,
    origin: Origin,
    steps: Vec<String>,
    code: Option<String>,
    mode: Mode,
    python: Version,
    platform: Platform,
    tab: Tab,
    pub lesson: Option<Lessons>,
    pub wants_answers: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Brief,
    Map,
    Steps,
    Forms,
    Releases,
}

const TABS: [(&str, Tab); 5] = [
    ("brief", Tab::Brief),
    ("map", Tab::Map),
    ("steps", Tab::Steps),
    ("forms", Tab::Forms),
    ("releases", Tab::Releases),
];

impl Question {
    /// What is damaged is left out, and the first such part is named.
    pub fn read(link: &str) -> (Question, Option<Error>) {
        let mut question = Question::default();
        let pairs = link.split('&').filter(|pair| !pair.is_empty());
        // A forum may have turned each `&` into `&amp;`.
        let damage: Vec<_> =
            pairs.filter_map(|pair| question.set(pair.trim_start_matches("amp;")).err()).collect();
        (question, damage.into_iter().next())
    }

    fn set(&mut self, pair: &str) -> Result<(), Error> {
        let damaged = |what| {
            Error::Input(format!(
                "this link is damaged: '{}' {what}",
                shorten(&printable(pair), 40)
            ))
        };
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let value = decode(value).ok_or_else(|| damaged("is cut off or garbled"))?;
        let no_number = || {
            Error::Input(format!("repeat takes a whole number from 0 up, not {}", quote(&value)))
        };
        match key {
            "text" => self.texts.push(value),
            "escapes" => self.has_escapes = true,
            "repeat" => self.repeat = Some(value.parse().map_err(|_| no_number())?),
            "origin" => self.origin = value.parse()?,
            "then" => self.steps.push(value),
            "code" => self.code = Some(value),
            "as" => self.mode = value.parse()?,
            "python" => self.python = value.parse()?,
            "platform" => self.platform = value.parse()?,
            "view" => {
                let tab = TABS.iter().find(|(name, _)| *name == value);
                self.tab = tab.ok_or_else(|| damaged("names no view"))?.1;
            }
            "lesson" => {
                self.lesson =
                    Some(Lessons::named(&value).ok_or_else(|| damaged("names no lesson"))?)
            }
            "answers" => self.wants_answers = true,
            _ => return Err(damaged("means nothing here")),
        }
        Ok(())
    }

    /// False for a lesson whose answer is not yet revealed.
    pub fn is_asked(&self) -> bool {
        self.code.is_some() || !self.texts.is_empty()
    }

    pub fn view(&self, format: Format) -> View {
        let (tab, is_code) = (self.tab, self.code.is_some());
        View {
            is_brief: tab == Tab::Brief,
            shows_forms: tab == Tab::Forms && !is_code,
            shows_maps: tab == Tab::Map && is_code,
            plays: tab == Tab::Steps,
            is_embedded: true,
            ..View::new(format)
        }
    }

    pub fn answer(&self, view: View) -> Result<String, Error> {
        if let Some(code) = &self.code {
            let explains = self.tab == Tab::Steps && !view.is_slide();
            let snippet = Snippet { mode: self.mode, explains, ..Snippet::new(code)? };
            return view.snippet(&snippet, &self.targets(Snippet::check_target)?);
        }
        let step = |typed: &String| Step::read(typed, self.has_escapes);
        let steps: Vec<Step> = self.steps.iter().map(step).collect::<Result<_, _>>()?;
        // On the page, the player takes the place of the list.
        let explains = self.tab == Tab::Steps && view.format == Format::Json;
        let recipe = |text| Recipe {
            steps: steps.clone(),
            explains,
            ..Recipe::with_origin(text, self.origin)
        };
        let recipes = self.texts.iter().map(|text| {
            Ok(recipe(Text::read(text, self.has_escapes)?.repeat(self.repeat.unwrap_or(1))?))
        });
        let targets = self.targets(|target| recipe(Text::default()).check_target(target))?;
        crate::answer::to_string(|out| crate::answer::strings(recipes, &targets, view, out))
    }

    fn targets(&self, check: impl Fn(Target) -> Result<(), Error>) -> Result<Vec<Target>, Error> {
        let on =
            |version| Target::new(version, self.platform).and_then(|it| check(it).map(|()| it));
        match self.tab {
            Tab::Releases => Ok(Version::all().into_iter().flat_map(on).collect()),
            _ => Ok(vec![on(self.python)?]),
        }
    }

    /// The same question for a POSIX shell.
    pub fn command(&self) -> String {
        // A control character is not safe to paste, so it goes as an escape.
        let is_plain = self.texts.iter().chain(&self.steps).all(|text| printable(text) == *text);
        let safe = |text: &String| match (is_plain, self.has_escapes) {
            (true, _) => text.clone(),
            (_, true) => printable(text),
            _ => printable(&text.replace('\\', r"\\")),
        };
        let mut options: Vec<String> = Vec::new();
        let mut add = |is_wanted: bool, words: &[&str]| {
            options.extend(words.iter().filter(|_| is_wanted).map(|it| it.to_string()))
        };
        let is_text = self.code.is_none();
        add(!is_text, &["-c", self.code.as_deref().unwrap_or_default()]);
        add(!is_text && self.mode != Mode::Script, &["--as", self.mode.name()]);
        add(is_text && (self.has_escapes || !is_plain), &["--escapes"]);
        add(is_text && self.repeat.is_some(), &["--repeat", &self.repeat.unwrap_or(1).to_string()]);
        add(is_text && self.origin != Origin::Runtime, &["--origin", self.origin.name()]);
        self.steps.iter().for_each(|step| add(is_text, &["--then", &safe(step)]));
        add(
            self.tab != Tab::Releases && self.python != Version::default(),
            &["--python", &self.python.to_string()],
        );
        add(self.platform != Platform::default(), &["--platform", &self.platform.to_string()]);
        match self.tab {
            Tab::Brief => add(true, &["--brief"]),
            Tab::Map => add(!is_text, &["--maps"]),
            Tab::Steps => add(true, &["--explain"]),
            Tab::Forms => add(is_text, &["--forms"]),
            Tab::Releases => add(true, &["--python", "all"]),
        }
        let texts: Vec<String> = self.texts.iter().filter(|_| is_text).map(safe).collect();
        let words = match texts.iter().any(|text| text.starts_with('-')) {
            true => [options, vec!["--".into()], texts].concat(),
            false => [texts, options].concat(),
        };
        let quoted = shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str));
        format!("pystr-inspect {}", quoted.unwrap_or_default())
    }
}

/// None if a `%` lacks its digits, or the bytes are no UTF-8.
fn decode(value: &str) -> Option<String> {
    let has_digits =
        |rest: &str| rest.get(..2).is_some_and(|it| it.chars().all(|c| c.is_ascii_hexdigit()));
    let spaced = value.split('%').skip(1).all(has_digits).then(|| value.replace('+', " "))?;
    Some(percent_decode_str(&spaced).decode_utf8().ok()?.into())
}
