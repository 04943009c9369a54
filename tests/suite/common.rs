//! Running the command, and the generators that several tests share.

use std::ffi::OsStr;

use assert_cmd::Command;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pystr_inspect::{Origin, Platform, Target, Version};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_pystr-inspect");

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let (out, err) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Run { code: output.status.code().unwrap(), out, err }
    }

    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn record(&self) -> Value {
        let [record] =
            self.records().try_into().unwrap_or_else(|_| panic!("not one record: {}", self.err));
        record
    }

    /// Asserts exit code 2, no standard output, and an error message that contains `cause`.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!((self.code, self.out.as_str()), (2, ""), "{}", self.err);
        assert!(self.err.contains(cause), "no {cause:?} in {:?}", self.err);
    }

    /// Asserts exit code 2 and an error message that contains `cause`, after a partial answer.
    #[track_caller]
    pub fn assert_stopped(&self, cause: &str) {
        assert!(self.code == 2 && self.err.contains(cause), "no {cause:?} in {:?}", self.err);
    }

    /// Asserts that standard output contains `words`, ignoring line breaks.
    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        let flowing = self.out.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(flowing.contains(words), "no {words:?} in\n{}{}", self.out, self.err);
    }
}

/// What a slide shows.
pub struct Slide {
    /// All of its text, with single spaces between the words.
    pub text: String,
    /// The fill colour and the outline of each box.
    pub fills: Vec<String>,
    pub has_figure: bool,
}

impl Slide {
    /// `case` names the command in the message of a failure.
    #[track_caller]
    pub fn of(run: &Run, case: &str) -> Slide {
        let Ok(svg) = roxmltree::Document::parse(&run.out) else { panic!("{case}: {}", run.err) };
        let lines = svg.descendants().filter(|node| node.has_tag_name("text"));
        let words = lines.filter_map(|node| node.text()).flat_map(str::split_whitespace);
        // The first rectangle is the background.
        let shapes = svg.root_element().children().filter(|node| node.has_tag_name("rect")).skip(1);
        let paint = |shape: roxmltree::Node| {
            ["fill", "stroke", "stroke-width"].map(|it| shape.attribute(it).unwrap_or("")).join(" ")
        };
        let fills: Vec<_> = shapes.map(paint).collect();
        // A table has lines and no boxes.
        let has_lines = svg.root_element().children().any(|node| node.has_tag_name("path"));
        let has_figure = has_lines || !fills.is_empty();
        Slide { text: words.collect::<Vec<_>>().join(" "), fills, has_figure }
    }
}

/// The command, isolated from the environment of the user who runs the tests.
pub fn command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(BINARY);
    for name in
        ["PYSTR_INSPECT_PYTHON", "PYSTR_INSPECT_PLATFORM", "COLUMNS", "NO_COLOR", "CLICOLOR_FORCE"]
    {
        command.env_remove(name);
    }
    command.args(words);
    command
}

/// A command line, split as a shell would.
pub fn line(words: &str) -> Command {
    command(shlex::split(words).unwrap())
}

pub fn run(words: &str) -> Run {
    Run::of(&mut line(words))
}

pub fn run_with(words: &str, input: impl Into<Vec<u8>>) -> Run {
    Run::of(line(words).write_stdin(input))
}

#[track_caller]
pub fn json(words: &str) -> Value {
    run(&format!("--json {words}")).record()
}

/// Runs `-c` with this code.
pub fn code(code: &str, words: &str) -> Run {
    Run::of(line(words).args(["-c", code]))
}

/// The JSON of `-c` with this code.
#[track_caller]
pub fn record(source: &str, words: &str) -> Value {
    code(source, &format!("--json {words}")).record()
}

/// A field of the object block, or a bit-field of `state`.
#[track_caller]
pub fn field<'a>(record: &'a Value, name: &str) -> &'a Value {
    let fields = items(&record["blocks"][0]["fields"]).iter();
    let mut all =
        fields.flat_map(|field| field["bits"].as_array().into_iter().flatten().chain([field]));
    all.find(|field| field["name"] == name).unwrap_or_else(|| panic!("no field {name}"))
}

#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

#[track_caller]
pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

#[track_caller]
pub fn unhex(digits: &Value) -> Vec<u8> {
    hex::decode(digits.as_str().unwrap()).unwrap()
}

pub fn escaped(points: &[u32]) -> String {
    points.iter().map(|point| format!("\\U{point:08x}")).collect()
}

pub fn target(python: &str, platform: &str) -> Target {
    Target::new(python.parse().unwrap(), platform.parse().unwrap()).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    let seed = std::env::var("SEED").map_or(393, |seed| seed.parse().expect("SEED is a number"));
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

pub fn all_targets() -> Vec<Target> {
    let patches = ["3.5.1", "3.7.3", "3.12.0", "3.12.6"].map(|patch| patch.parse().unwrap());
    let versions: Vec<Version> = Version::all().into_iter().chain(patches).collect();
    let on =
        |platform| versions.iter().filter_map(move |version| Target::new(*version, platform).ok());
    Platform::all()
        .into_iter()
        .flat_map(on)
        .flat_map(|target| [target, target.with_debug(true)])
        .collect()
}

pub fn any_target() -> impl Strategy<Value = Target> {
    prop::sample::select(all_targets())
}

pub fn any_origin() -> impl Strategy<Value = Origin> {
    use Origin::{Decoded, Legacy, Literal, Runtime, Subclass};
    prop::sample::select(vec![Runtime, Literal, Decoded, Subclass, Legacy])
}

/// Text of every class, often very short, with the boundaries and surrogates well represented.
pub fn any_points() -> impl Strategy<Value = Vec<u32>> {
    let edges = vec![0, 0x7f, 0x80, 0xff, 0x100, 0xd83d, 0xde00, 0xffff, 0x1_0000, 0x10_ffff];
    let point = prop_oneof![3 => 0x61..0x7bu32, 2 => 0..0x100u32, 1 => 0..0x11_0000u32, 1 => prop::sample::select(edges)];
    let length = prop_oneof![0..3usize, 2..24usize];
    let most = prop::sample::select(vec![0x7f, 0xff, 0xffff, 0x10_ffff]);
    (length, most).prop_flat_map(move |(length, most): (usize, u32)| {
        prop::collection::vec(point.clone().prop_map(move |point| point % (most + 1)), length)
    })
}
