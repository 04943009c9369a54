//! An example: some strings or a snippet, and the options for showing them.

use crate::Error;
use crate::cpython::targets::{Platform, Target, Version};
use crate::cpython::{Origin, Step};
use crate::inspect::recipe::Recipe;
use crate::output::answer::{Document, Failure, Input, Request};
use crate::output::report::Page;
use crate::output::view::{Format, Language, Part, StepSelection, View, ViewKind};
use crate::snippet::interpreter::{Mode, Snippet, Stop};
use crate::text::Text;

#[derive(Clone, Default)]
pub struct Example {
    pub texts: Vec<String>,
    pub has_escapes: bool,
    pub repeat: Option<usize>,
    pub origin: Origin,
    /// The steps that are applied to each string, such as `hash`.
    pub steps: Vec<String>,
    /// If there is code, `texts` is ignored.
    pub code: Option<String>,
    /// If this is `None`, a pasted session runs at the prompt, and other code runs as a script.
    pub mode: Option<Mode>,
    /// The lines that the code reads with `input()`.
    pub inputs: Vec<String>,
    pub python: Version,
    pub platform: Platform,
    pub tab: Tab,
    /// The part of the string that the map enlarges.
    pub focus: Option<Part>,
    /// If this is set, the structs are shown as source code instead of a drawing.
    pub language: Option<Language>,
    /// A second release, whose structs or buffers are compared with those of the first.
    pub beside: Option<Version>,
    /// Whether the brief view also lists the steps, the map of a decoded string also draws the
    /// buffers, or the forms view also shows the bits.
    pub explains: bool,
    pub player_position: PlayerPosition,
    /// A custom title. If it is empty, the default title is used.
    pub title: String,
    /// Whether the answers are left blank.
    pub is_question: bool,
}

/// What the player shows.
#[derive(Clone, Copy)]
pub enum PlayerPosition {
    /// Counted from 1.
    Step(usize),
    Result,
}

impl Default for PlayerPosition {
    fn default() -> PlayerPosition {
        PlayerPosition::Step(1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Brief,
    Map,
    Steps,
    Forms,
    Releases,
    Structs,
    Pool,
}

impl Tab {
    pub fn named(name: &str) -> Option<Tab> {
        let all =
            [Tab::Brief, Tab::Map, Tab::Steps, Tab::Forms, Tab::Releases, Tab::Structs, Tab::Pool];
        all.into_iter().find(|tab| tab.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Tab::Brief => "brief",
            Tab::Map => "map",
            Tab::Steps => "steps",
            Tab::Forms => "forms",
            Tab::Releases => "releases",
            Tab::Structs => "structs",
            Tab::Pool => "pool",
        }
    }
}

/// Creates a snippet from `code`, and sets its mode if one was chosen.
pub fn snippet(code: &str, mode: Option<Mode>) -> Result<Snippet, Error> {
    let snippet = Snippet::new(code)?;
    Ok(match mode {
        Some(mode) => snippet.mode(mode),
        None => snippet,
    })
}

/// Renders one page. For a slide, `build` is called again with less detail until the page fits.
pub fn render_page<'a>(view: &View, build: impl Fn(&View) -> Page<'a>) -> Result<String, Error> {
    let mut text = Vec::new();
    let document = Document::new(view, &mut text);
    let page = build(&document.fitting_view(|view| vec![build(view)]));
    match document.finish(page) {
        Err(Failure::Request(error) | Failure::Stopped(Stop { error, .. })) => Err(error),
        Ok(()) | Err(Failure::Output(_)) => {
            Ok(String::from_utf8(text).expect("every format is UTF-8"))
        }
    }
}

impl Example {
    pub fn is_empty(&self) -> bool {
        self.code.is_none() && self.texts.is_empty()
    }

    /// The whole result. It is an error if the model stops.
    pub fn answer(&self, format: Format) -> Result<String, Error> {
        self.request(format)?.text()
    }

    /// The result up to the point where the model stopped, which may be empty, and the cause.
    pub fn attempt(&self, format: Format) -> Result<(String, Option<Stop>), Error> {
        let mut text = Vec::new();
        let stop = match self.request(format)?.answer(&mut text) {
            Err(Failure::Request(error)) => return Err(error),
            Err(Failure::Stopped(stop)) => Some(stop),
            Ok(_) | Err(Failure::Output(_)) => None,
        };
        Ok((String::from_utf8(text).expect("every format is UTF-8"), stop))
    }

    /// The contents of a saved file. A stop is an error only if there is no partial result.
    pub fn file(&self, format: Format) -> Result<String, Error> {
        match self.attempt(format)? {
            (text, Some(stop)) if text.is_empty() => Err(stop.error),
            (text, _) => Ok(text),
        }
    }

    /// The code with its input, if there is code.
    pub fn snippet(&self) -> Option<Result<Snippet, Error>> {
        let with_input = |bare| self.inputs.iter().fold(bare, |it: Snippet, line| it.input(line));
        Some(snippet(self.code.as_ref()?, self.mode).map(with_input))
    }

    /// What is on the screen, as a request for that format.
    pub fn request(&self, format: Format) -> Result<Request<'static>, Error> {
        let view = self.view(format)?;
        let explains = self.lists_steps(&view) || self.has_explanation();
        let input = match self.snippet() {
            Some(snippet) => {
                let explains = explains || view.step_selection != StepSelection::End;
                Input::Snippet(Snippet { explains, ..snippet? })
            }
            None => {
                let recipe = Recipe { explains, ..self.recipe(Text::default())? };
                let repeat = self.repeat.unwrap_or(1);
                let with_text = move |text: Text| Ok(recipe.with_text(text.repeat(repeat)?));
                Input::Recipes(Box::new(self.parsed_texts()?.into_iter().map(with_text)))
            }
        };
        Ok(Request { input, targets: self.targets()?, view })
    }

    /// The strings, with their escapes interpreted if the user asked for that.
    pub fn parsed_texts(&self) -> Result<Vec<Text>, Error> {
        self.texts.iter().map(|typed| Text::read(typed, self.has_escapes)).collect()
    }

    /// Whether the result lists every step. A player, or a single step, replaces that list.
    pub fn lists_steps(&self, view: &View) -> bool {
        let is_slide_of_result = view.is_slide() && !self.is_question;
        self.tab == Tab::Steps && view.step_selection == StepSelection::End && !is_slide_of_result
    }

    /// Whether a step frees each string.
    pub fn frees(&self) -> bool {
        self.steps.iter().any(|step| step == Step::Free.name())
    }

    /// The name of the snippet's mode. Returns `None` if there is no valid snippet.
    pub fn mode_name(&self) -> Option<&'static str> {
        Some(self.snippet()?.ok()?.mode.name())
    }

    /// The target for this release and platform. It is an error if it doesn't support the example.
    pub fn target(&self, python: Version, platform: Platform) -> Result<Target, Error> {
        let target = Target::new(python, platform)?;
        if self.code.is_some() {
            Snippet::check_target(target)?;
        } else {
            self.recipe(Text::default())?.check_target(target)?;
        }
        Ok(target)
    }

    pub fn recipe(&self, text: Text) -> Result<Recipe, Error> {
        let mut recipe = Recipe::with_origin(text, self.origin);
        for step in &self.steps {
            recipe = recipe.then(Step::read(step, self.has_escapes)?);
        }
        Ok(recipe)
    }

    fn view(&self, format: Format) -> Result<View, Error> {
        let kind = match (self.tab, self.code.is_some()) {
            (Tab::Forms, false) => ViewKind::Forms,
            (Tab::Map, false) if self.draws_buffers() => ViewKind::Maps,
            (Tab::Map, false) => self.focus.map_or(ViewKind::Map, ViewKind::Focus),
            (Tab::Structs, false) => {
                self.language.map_or(ViewKind::Structs, ViewKind::Declarations)
            }
            (Tab::Pool, false) => ViewKind::Pool,
            (Tab::Brief, _) => ViewKind::Brief,
            (Tab::Map, true) => ViewKind::Maps,
            _ => ViewKind::Map,
        };
        let step_selection = match (self.tab, format, self.player_position) {
            _ if self.is_question => StepSelection::End,
            (Tab::Steps, Format::Html, _) => StepSelection::Every,
            (Tab::Steps, Format::Table | Format::Slide, PlayerPosition::Step(number))
                if self.code.is_some() || self.texts.len() == 1 =>
            {
                StepSelection::Step(number)
            }
            _ => StepSelection::End,
        };
        Ok(View {
            kind,
            step_selection,
            is_question: self.is_question,
            is_embedded: matches!(format, Format::Html | Format::Slide),
            ..View::new(format).titled(&self.title)?
        })
    }

    /// Whether the user asked for an explanation, in a tab that has one.
    pub fn has_explanation(&self) -> bool {
        match self.tab {
            Tab::Brief => self.explains,
            Tab::Forms => self.explains && self.code.is_none(),
            Tab::Map => self.draws_buffers(),
            Tab::Steps | Tab::Releases | Tab::Structs | Tab::Pool => false,
        }
    }

    /// Whether the decoder's buffers and its steps are shown with the map.
    pub fn draws_buffers(&self) -> bool {
        let is_whole_map = self.tab == Tab::Map && self.code.is_none() && self.focus.is_none();
        is_whole_map && self.explains && self.origin == Origin::Decoded
    }

    pub fn targets(&self) -> Result<Vec<Target>, Error> {
        if self.tab == Tab::Releases {
            let releases = Version::all().into_iter();
            let targets: Vec<_> =
                releases.filter_map(|python| self.target(python, self.platform).ok()).collect();
            if !targets.is_empty() {
                return Ok(targets);
            }
        }
        let draws_structs =
            self.tab == Tab::Structs && self.code.is_none() && self.language.is_none();
        let compares = draws_structs || self.draws_buffers();
        let beside = self.beside.filter(|other| compares && *other != self.python);
        let mut releases: Vec<Version> = [self.python].into_iter().chain(beside).collect();
        // The result lists what the second release adds and removes, so it must be the later one.
        releases.sort();
        releases.into_iter().map(|python| self.target(python, self.platform)).collect()
    }
}
